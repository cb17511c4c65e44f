"""What a metric means, in plain words. The terminal and the report both take it from here."""

import dataclasses
import inspect
import re
from typing import NamedTuple

from factbench.plugin.contract import Metric, Plugin
from factbench.plugin.registry import Registry, installed


class Definition(NamedTuple):
    """Both are a plugin's own text, so they must be escaped like any other."""

    #: One sentence, which starts with a capital.
    summary: str
    #: Paragraphs on how to read the score.
    details: tuple[str, ...] = ()


#: The scores that no plugin computes.
OF_THE_HARNESS = {
    "human": Definition(
        "The share of outputs that people rated as supported by their source.",
        (
            "It covers only the outputs that were rated. The ratings come from `factbench rate`, or from a "
            "log's column of labels.",
        ),
    )
}
_UNDESCRIBED = "Its plugin gives no definition."
_NOT_INSTALLED = Definition("Its plugin is not installed here, so its definition is unknown.")


def definition(metric: str, registry: Registry | None = None) -> Definition:
    """`metric` is a score's "metric", not its column's name. Any name gets an answer that can be shown."""
    offers = [offer for offer in (registry or installed()).offers(Metric) if offer.plugin.name == metric]
    if not offers:
        return OF_THE_HARNESS.get(metric, _NOT_INSTALLED)
    paragraphs = re.split(r"\n\s*\n", docstring_of(offers[0].plugin) or _UNDESCRIBED)
    summary, *details = (" ".join(paragraph.split()) for paragraph in paragraphs)
    return Definition(summary, tuple(details))


def defined(metric: str) -> str:
    """Its name and summary, as they stand under a table."""
    return f"{metric}: {definition(metric).summary}"


def docstring_of(plugin: type[Plugin]) -> str:
    """Empty if its author wrote none."""
    text = inspect.cleandoc(plugin.__doc__ or "")
    is_generated = dataclasses.is_dataclass(plugin) and text.startswith(f"{plugin.__name__}(")
    return "" if is_generated else text
