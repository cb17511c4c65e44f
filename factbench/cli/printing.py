"""Printing to stdout. Every string goes through `Text`, so none is read as markup or obeyed by a terminal."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from factbench.text import one_line, printable

_UNLIMITED = 100_000
_LONGEST_TRAIT = 30
Cell = str | Text


def console() -> Console:
    """In a pipe nothing is wrapped or cut."""
    terminal = Console(highlight=False)
    return (
        terminal
        if terminal.is_terminal or terminal.is_jupyter
        else Console(highlight=False, width=_UNLIMITED)
    )


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2, allow_nan=False))


def print_line(text: str = "", style: str = "") -> None:
    console().print(Text(printable(text), style), soft_wrap=True)


def print_passage(label: str, text: str) -> None:
    """A labelled text, indented so that none of its lines can pass for a label. A terminal wraps at words."""
    terminal = console()
    lines = [one_line(line) for line in text.split("\n")]
    if len(lines) == 1 and cell_len(f"  {label}: {lines[0]}") <= terminal.width:
        print_line(f"  {label}: {lines[0]}")
        return
    print_line(f"  {label}:")
    for line in lines:
        for part in Text(line).wrap(terminal, max(terminal.width - 4, 20)):
            print_line(f"    {part.plain}".rstrip())


def make_table(header: Sequence[str], rows: Iterable[Sequence[Cell]], numbers: Iterable[int] = ()) -> Table:
    """`numbers` are the columns to align right. A narrow terminal folds cells, and never cuts them."""
    table = Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, show_header=any(header)
    )
    right = set(numbers)
    for index, name in enumerate(header):
        table.add_column(Text(one_line(name)), justify="right" if index in right else "left", overflow="fold")
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else Text(one_line(cell)) for cell in row))
    return table


def print_table(header: Sequence[str], rows: Iterable[Sequence[Cell]], numbers: Iterable[int] = ()) -> None:
    console().print(make_table(header, rows, numbers))


def fits(table: Table) -> bool:
    terminal = console()
    return (
        terminal.measure(table, options=terminal.options.update_width(_UNLIMITED)).maximum <= terminal.width
    )


def number(value: float, sign: str = "") -> str:
    """Two decimals, unless they would show a small number as zero."""
    return f"{value:{sign}.2g}" if 1e-9 < abs(value) < 0.005 else f"{value:{sign}z.2f}"


def metric_label(name: str, metrics: Mapping[str, Mapping[str, Any]]) -> str:
    """With what sets it apart from its variants, if that is short: their numbers differ between tables."""

    def parts(other: str) -> list[str]:
        return re.split(r"[|()]", metrics[other]["signature"])

    variants = [parts(other) for other in metrics if other.partition("#")[0] == name.partition("#")[0]]
    own = " ".join(part for part in parts(name) if not all(part in variant for variant in variants))
    return (
        name
        + (f" ({own})" if 0 < len(own) <= _LONGEST_TRAIT else "")
        + arrow(metrics[name]["higher_is_better"])
    )


def arrow(higher_is_better: bool | None) -> str:
    return {True: " ↑", False: " ↓", None: ""}[higher_is_better]
