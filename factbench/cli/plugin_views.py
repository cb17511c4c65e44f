"""The installed plugins, for reading."""

from collections.abc import Mapping, Sequence
from typing import cast

from rich.console import Console

import factbench
from factbench.cli.printing import print_line, print_table, print_wrapped
from factbench.plugin.catalog import Catalog, ListedDataset, ListedMetric, ListedPlugin
from factbench.plugin.contract import Metric
from factbench.plugin.definitions import OF_THE_HARNESS, defined, definition
from factbench.plugin.options import as_typed
from factbench.plugin.registry import installed
from factbench.render.kinds import is_a
from factbench.render.numbers import arrow, spelt
from factbench.render.text_table import TextTable

_BETTER = {
    True: "Higher is better.",
    False: "Lower is better.",
    None: "Neither higher nor lower is better in itself, so it ranks nothing.",
}


def print_listing(what: str | None) -> None:
    if what in OF_THE_HARNESS and what not in installed().names(Metric):
        _print_definition(what, higher_is_better=True)
    else:
        _print_plugins(factbench.list_plugins(what))


def _print_definition(metric: str, higher_is_better: bool | None) -> None:
    terminal = Console(highlight=False)
    print_wrapped(defined(metric), terminal, "bold")
    for paragraph in (*definition(metric).details, _BETTER[higher_is_better]):
        terminal.print()
        print_wrapped(paragraph, terminal)
    terminal.print()


def _print_plugins(catalog: Catalog) -> None:
    kinds = cast(Mapping[str, Sequence[ListedPlugin]], catalog)
    is_single = sum(map(len, kinds.values())) == 1
    for kind, plugins in kinds.items():
        if not is_single:
            print_line(kind.capitalize(), "bold underline")
        for plugin in plugins:
            if is_single and is_a(plugin, ListedMetric):
                _print_definition(plugin["name"], plugin["higher_is_better"])
            else:
                direction = arrow(plugin["higher_is_better"]) if is_a(plugin, ListedMetric) else ""
                print_line(f"{plugin['name']}{direction}: {plugin['description']}", "bold")
            if is_a(plugin, ListedDataset):
                print_line(f"  splits: {', '.join(plugin['splits'])}; evaluated on {plugin['default_split']}")
            if is_single:
                _print_in_full(plugin)
            elif plugin["options"]:
                print_line("  " + spelt({name: o["default"] for name, o in plugin["options"].items()}))
        if not is_single:
            print_line()
    if not is_single:
        print_line("`factbench list NAME` explains one plugin, with its options and presets.")


def _print_in_full(plugin: ListedPlugin) -> None:
    facts: dict[str, object] = {"package": plugin["package"]}
    if is_a(plugin, ListedDataset):
        facts |= {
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
