"""The installed plugins, for reading."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import cast

from rich.console import Console

import factbench
from factbench.cli.printing import make_table, print_line, print_table, print_wrapped
from factbench.plugin.catalog import ListedDataset, ListedMetric, ListedPlugin
from factbench.plugin.contract import Metric, Plugin
from factbench.plugin.definitions import OF_THE_HARNESS, defined, definition, docstring_of
from factbench.plugin.options import as_typed
from factbench.plugin.registry import KINDS, installed
from factbench.render.kinds import is_a
from factbench.render.numbers import arrow, spelt
from factbench.render.text_table import TextTable
from factbench.support.text import one_line

_BETTER = {
    True: "Higher is better.",
    False: "Lower is better.",
    None: "Neither higher nor lower is better in itself, so it ranks nothing.",
}
_HEADINGS = {
    "systems": "Systems, for --system",
    "critics": "Critics, for --judge and --rerank",
    "metrics": "Metrics, for --metric",
    "datasets": "Datasets, for --dataset",
}
_ITEM = r"- |\d\. "
_EXPLAINS = "`factbench list NAME` explains one plugin, with its options and presets."


def print_listing(what: str | None) -> None:
    terminal = Console(highlight=False)
    if what in OF_THE_HARNESS and what not in installed().names(Metric):
        _print_definition(what, True, terminal)
        return
    kinds = cast(Mapping[str, Sequence[ListedPlugin]], factbench.list_plugins(what))
    if what is None:
        _print_names(kinds, terminal)
    elif what in _HEADINGS:
        _print_summaries(what, kinds[what], terminal)
    else:
        for base, kind in KINDS.items():
            for plugin in kinds.get(f"{kind.noun}s", ()):
                _print_meaning(base, plugin, terminal)
                _print_facts(plugin)


def _print_names(kinds: Mapping[str, Sequence[ListedPlugin]], terminal: Console) -> None:
    for kind, plugins in kinds.items():
        print_line(_HEADINGS[kind], "bold")
        print_wrapped(", ".join(plugin["name"] for plugin in plugins), terminal, indent=2)
        print_line()
    print_line("`factbench list systems` says in a line what each is. So do the other kinds.")
    print_line(_EXPLAINS)


def _print_summaries(kind: str, plugins: Sequence[ListedPlugin], terminal: Console) -> None:
    rows = [
        [
            plugin["name"] + (arrow(plugin["higher_is_better"]) if is_a(plugin, ListedMetric) else ""),
            plugin["description"],
        ]
        for plugin in plugins
    ]
    print_line(_HEADINGS[kind], "bold")
    table = make_table(TextTable.of(["", ""], rows))
    table.columns[0].no_wrap = True
    terminal.print(table)
    print_line(f"\n{_EXPLAINS}")


def _print_meaning(base: type[Plugin], plugin: ListedPlugin, terminal: Console) -> None:
    if is_a(plugin, ListedMetric):
        _print_definition(plugin["name"], plugin["higher_is_better"], terminal)
        return
    offers = (offer for offer in installed().offers(base) if offer.plugin.name == plugin["name"])
    text = next(docstring_of(offer.plugin) for offer in offers if offer.package == plugin["package"])
    summary, *details = re.split(r"\n\s*\n", text)
    print_wrapped(f"{plugin['name']}: {' '.join(summary.split())}", terminal, "bold")
    _print_paragraphs(details, terminal)


def _print_definition(metric: str, higher_is_better: bool | None, terminal: Console) -> None:
    print_wrapped(defined(metric), terminal, "bold")
    _print_paragraphs([*definition(metric).details, _BETTER[higher_is_better]], terminal)


def _print_paragraphs(paragraphs: Sequence[str], terminal: Console) -> None:
    """Each item of a list keeps a line of its own."""
    for paragraph in paragraphs:
        terminal.print()
        for item in re.split(rf"\n(?={_ITEM})", paragraph):
            indent = " " * len(mark[0]) if (mark := re.match(_ITEM, item)) else ""
            text = one_line(" ".join(item.split()))
            for line in textwrap.wrap(text, terminal.width, subsequent_indent=indent, break_on_hyphens=False):
                print_line(line)
    terminal.print()


def _print_facts(plugin: ListedPlugin) -> None:
    facts: dict[str, object] = {"package": plugin["package"]}
    if is_a(plugin, ListedDataset):
        facts |= {
            "splits": plugin["splits"],
            "default split": plugin["default_split"],
            "task": plugin["task"],
            "licence": plugin["licence"],
            "citation": plugin["citation"],
            "default limit": plugin["default_limit"],
            "default samples": plugin["default_samples"],
            "default metrics": plugin["default_metrics"],
        }
    for name, fact in facts.items():
        if fact:
            print_line(f"  {name}: {as_typed(fact)}")
    if plugin["options"]:
        rows = [[name, as_typed(o["default"]), o["help"]] for name, o in plugin["options"].items()]
        print_table(TextTable.of(["option", "default", "meaning"], rows))
    for preset, values in plugin["presets"].items():
        print_line(f"Preset {preset}: {spelt(values)}")
