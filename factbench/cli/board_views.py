"""Printing leaderboards."""

from collections.abc import Sequence

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

from factbench.board_wording import (
    Json,
    figure_of,
    heading_of,
    label_of,
    legend,
    notes_of,
    rank_of,
    title_of,
    why_apart,
)
from factbench.cli.board_csv import as_csv
from factbench.cli.paper_tables import board_table
from factbench.cli.printing import Cell, make_table, print_json, print_wrapped, width_of


def print_boards(boards: Sequence[Json], form: str) -> None:
    if form == "json":
        print_json(boards)
    elif form == "csv":
        click.echo(as_csv(boards), nl=False)
    elif form == "table":
        # In a pipe too, a board keeps to COLUMNS, or to 80.
        terminal = Console(highlight=False)
        for board in boards:
            print_wrapped(title_of(board, boards), terminal, "bold")
            if why := why_apart(board, boards):
                print_wrapped(why, terminal)
            _print_board(board, terminal)
        if boards:
            print_wrapped(legend("*"), terminal)
    else:
        for board in boards:
            click.echo(board_table(board, boards).written_in(form) + "\n")


def _print_board(board: Json, terminal: Console) -> None:
    """Metrics that do not fit the terminal's width go on in another table."""
    shown: list[str] = []
    is_first = True
    for name in board["metrics"]:
        if (
            shown
            and width_of(_table(board, [*shown, name], is_first, terminal.width), terminal) > terminal.width
        ):
            terminal.print(_roomy(_table(board, shown, is_first, terminal.width), terminal), "")
            shown, is_first = [], False
        shown.append(name)
    terminal.print(_roomy(_table(board, shown, is_first, terminal.width), terminal))
    for note in notes_of(board):
        print_wrapped(note, terminal)
    if warned := [str(row["runs"][-1]) for row in board["rows"] if row["has_warnings"]]:
        runs = f"{'runs' if warned[1:] else 'run'} {', '.join(warned)}"
        print_wrapped(f"`factbench show` has warnings for {runs}.", terminal)
    terminal.print()


def _roomy(table: Table, terminal: Console) -> Table:
    """Labels get the room that the figures leave."""
    table.columns[1].max_width = terminal.width // 3 + max(terminal.width - width_of(table, terminal), 0)
    return table


def _table(board: Json, metrics: Sequence[str], with_runs: bool, width: int) -> Table:
    def cell(row: Json, metric: str) -> Text:
        figure = figure_of(row, metric)
        is_best = metric in row["scores"] and row["scores"][metric]["best"]
        # A no-break space, as rich drops a plain one and the digits would no longer line up.
        return Text(figure + "*", "bold") if is_best else Text(figure + "\xa0")

    def start(row: Json) -> list[str]:
        return [rank_of(row), label_of(row, board), ", ".join(map(str, row["runs"]))][: 2 + with_runs]

    header = ["#", "system", "runs"][: 2 + with_runs]
    rows: list[list[Cell]] = [[*start(row), *(cell(row, name) for name in metrics)] for row in board["rows"]]
    numbers = range(len(header), len(header) + len(metrics))
    table = make_table([*header, *(heading_of(name, board) for name in metrics)], rows, numbers)
    table.columns[1].max_width = width // 3
    if with_runs:
        table.columns[2].max_width = max(width // 7, 8)
    for index in numbers:  # a heading may wrap, and a figure may not
        table.columns[index].min_width = max(len(row[index]) for row in rows)
    return table
