"""All that prompts a language model, whether it is local or served."""

import factbench
from factbench_lm.chatprotect import ChatProtect
from factbench_lm.critic import Llm
from factbench_lm.generators import Hf, OpenAi

#: Hashes of code that gives the same results. `make same-code` adds to them.
EQUIVALENT_CODE = (
    "unrecorded",
    "7590e87f8f6da509bb6e21eee6540e41",
    "dc705d39e1183cbea55105dcddde01bf",
    "1136fe67d7ca8c7c704692c3873bab07",
    "719c7690b6b8c816cf81606899839a7c",
    "68f6ee81479a189510fe65f7389742fd",
    "90fdef58a9a9fd08ae2e21d95046ff8c",
    "d65366e634d0b289f2cef6866773cf4a",
    "921b72a2a173ef90435b1bdb71294d6b",
)


@factbench.hookimpl
def factbench_generators() -> list[type[factbench.Generator]]:
    return [Hf, OpenAi, ChatProtect]


@factbench.hookimpl
def factbench_critics() -> list[type[factbench.Critic]]:
    return [Llm]
