"""Printing. Every string goes through `Text`, so none is read as markup or obeyed by a terminal."""

import json
from collections.abc import Callable, Sequence
from typing import TypeVar

import click
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from factbench.render.text_table import TextTable
from factbench.support.errors import GateFailed
from factbench.support.text import one_line, printable

_UNLIMITED = 100_000
_Result = TypeVar("_Result")


def console() -> Console:
    """In a pipe nothing is wrapped or cut."""
    terminal = Console(highlight=False)
    return (
        terminal
        if terminal.is_terminal or terminal.is_jupyter
        else Console(highlight=False, width=_UNLIMITED)
    )


def print_to_stderr(message: str, is_warning: bool = False) -> None:
    from factbench.support.progress import Reporter  # here, so that --help does not wait for progress bars

    Reporter().warn(message) if is_warning else Reporter().say(message)


def printed_despite_a_gate(work: Callable[[], _Result], show: Callable[[_Result], None]) -> None:
    try:
        show(work())
    except GateFailed as failure:
        show(failure.result)
        raise


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, allow_nan=False))


def print_line(text: str = "", style: str = "") -> None:
    console().print(Text(printable(text), style), soft_wrap=True)


def print_wrapped(text: str, terminal: Console, style: str = "", indent: int = 0) -> None:
    for line in Text(one_line(text)).wrap(terminal, max(terminal.width - indent, 20)):
        terminal.print(Text((" " * indent + line.plain).rstrip(), style), soft_wrap=True)


def print_sentences(sentences: Sequence[str], terminal: Console) -> None:
    """As many on each line as fit there whole."""
    lines: list[str] = []
    for sentence in sentences:
        if lines and cell_len(joined := f"{lines[-1]} {sentence}") <= terminal.width:
            lines[-1] = joined
        else:
            lines.append(sentence)
    for line in lines:
        print_wrapped(line, terminal)


def print_passage(label: str, text: str, terminal: Console | None = None, style: str = "") -> None:
    """A labelled text, indented so that none of its lines can pass for a label. A terminal wraps at words."""
    terminal = terminal or console()
    if "\n" not in text and cell_len(line := one_line(f"  {label}: {text}")) <= terminal.width:
        terminal.print(Text(line, style), soft_wrap=True)
        return
    terminal.print(Text(f"  {label}:", style))
    for line in text.split("\n"):
        print_wrapped(line, terminal, style, indent=4)


def make_table(table: TextTable) -> Table:
    """A narrow terminal folds cells, and never cuts them."""
    made = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        show_header=any(table.header),
    )
    for index, name in enumerate(table.header):
        made.add_column(
            Text(one_line(name)), justify="right" if index in table.figures else "left", overflow="fold"
        )
    for row in table.rows:
        made.add_row(*(Text(one_line(text), "bold" if bold else "") for text, bold in row))
    return made


def print_table(table: TextTable) -> None:
    console().print(make_table(table))
