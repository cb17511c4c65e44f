"""What the timed processes share: real texts, and a context for calling a plugin alone."""

from typing import Any

from factbench import Example
from factbench.journal import Journal
from factbench.registry import installed
from factbench.reporting import Reporter
from factbench.splits import Splits
from factbench.workbench import Device, PluginContext, Workbench


def mnli() -> Splits:
    return Splits.named("mnli", {}, installed())


def premises(count: int, hypotheses: int = 1) -> list[Example]:
    """Training premises with that many hypotheses or more, thinned evenly to keep every genre."""
    examples = [example for example in mnli().train if len(example.labelled) >= hypotheses]
    return examples[:: len(examples) // count][:count]


def context_for(plugin: Any, samples: int = 1) -> PluginContext:
    splits = mnli()
    return PluginContext(
        Workbench(installed(), Journal(Reporter()), Device("auto"), samples, lambda: splits), plugin
    )
