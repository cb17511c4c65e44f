"""Prompt templates, and the default one for each kind of task."""

import re
from collections.abc import Mapping
from typing import NamedTuple

SOURCE = "{source}"


class Prompt(NamedTuple):
    """The source is kept apart, so that it alone is cut where a model cannot read it all."""

    around: tuple[str, ...]
    source: str
    system: str | None = None

    @property
    def text(self) -> str:
        return self.source.join(self.around)

    @property
    def messages(self) -> list[dict[str, str]]:
        opening = [{"role": "system", "content": self.system}] if self.system else []
        return [*opening, {"role": "user", "content": self.text}]


def fill(template: str, source: str, system: str | None = None, **values: str) -> Prompt:
    """Each place is filled once, and other braces are text, in the template and in what fills it."""
    parts = (re.sub(r"\{(\w+)\}", lambda m: values.get(m[1], m[0]), part) for part in template.split(SOURCE))
    return Prompt(tuple(parts), source, system)


def check_template(template: str | None, *places: str) -> None:
    for place in places:
        if template is not None and f"{{{place}}}" not in template:
            raise ValueError(f"the prompt must hold {{{place}}} where the {place} goes.")


class Task(NamedTuple):
    template: str
    max_tokens: int


DOCUMENTS = Task(
    "Summarize the following text. State only facts that it gives.\n\nText: {source}\n\nSummary:", 256
)
TASKS: Mapping[str, Task] = {
    # Asked for a hypothesis that a premise entails, instruction-tuned models answer with a label.
    "entailment": Task(
        "Rewrite the following text as one short sentence in your own words. Add nothing to what it says."
        "\n\nText: {source}\n\nShort sentence:",
        96,
    ),
    "concepts-to-text": Task(
        "Write one sentence about an everyday scene that uses all of these words.\n\n"
        "Words: {source}\n\nSentence:",
        96,
    ),
    "data-to-text": Task(
        "Write a short report in prose from the following table. State only facts that it gives.\n\n"
        "Table:\n{source}\n\nReport:",
        512,
    ),
    "question-generation": Task(
        "Write one question that the following sentence answers.\n\nSentence: {source}\n\nQuestion:", 96
    ),
    "dialogue": Task("Write a short reply to this line of a conversation.\n\nLine: {source}\n\nReply:", 96),
}
