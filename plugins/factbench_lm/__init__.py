"""All that prompts a language model, whether it is local or served."""

import factbench
from factbench_lm.chatprotect import ChatProtect
from factbench_lm.critic import Llm
from factbench_lm.generators import Hf, OpenAi


@factbench.hookimpl
def factbench_generators() -> list[type[factbench.Generator]]:
    return [Hf, OpenAi, ChatProtect]


@factbench.hookimpl
def factbench_critics() -> list[type[factbench.Critic]]:
    return [Llm]
