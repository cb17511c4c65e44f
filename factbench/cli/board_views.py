"""Printing leaderboards."""

from collections.abc import Sequence

import click
from rich.table import Table
from rich.text import Text

from factbench.cli.board_exports import as_csv, as_latex, as_markdown
from factbench.cli.board_wording import (
    LEGEND,
    Json,
    figure_of,
    heading_of,
    label_of,
    notes_of,
    rank_of,
    title_of,
)
from factbench.cli.printing import Cell, console, fits, make_table, print_json, print_line


def print_boards(boards: Sequence[Json], form: str) -> None:
    if form == "json":
        print_json(boards)
    elif form == "csv":
        click.echo(as_csv(boards), nl=False)
    elif form == "table":
        for board in boards:
            _print_table(board, title_of(board, boards))
        if boards:
            print_line("\n".join(LEGEND).format("*"))
    else:
        for board in boards:
            click.echo(
                "\n".join((as_markdown if form == "markdown" else as_latex)(board, title_of(board, boards)))
                + "\n"
            )


def _print_table(board: Json, title: str) -> None:
    """Metrics that do not fit the terminal's width go on in another table."""
    print_line(title, "bold")
    shown: list[str] = []
    is_first = True
    for name in board["metrics"]:
        if shown and not fits(_table(board, [*shown, name], is_first)):
            console().print(_table(board, shown, is_first), "")
            shown, is_first = [], False
        shown.append(name)
    console().print(_table(board, shown, is_first))
    for note in notes_of(board):
        print_line(note)
    if warned := [str(row["runs"][-1]) for row in board["rows"] if row["has_warnings"]]:
        print_line(
            f"`factbench show` has warnings for {'runs' if warned[1:] else 'run'} {', '.join(warned)}."
        )
    print_line()


def _table(board: Json, metrics: Sequence[str], with_runs: bool) -> Table:
    def cell(row: Json, metric: str) -> Text:
        figure = figure_of(row, metric, "{}*")
        # A no-break space, as rich drops a plain one and the digits would no longer line up.
        return Text(figure, "bold") if figure.endswith("*") else Text(figure + "\xa0")

    def start(row: Json) -> list[str]:
        return [rank_of(row), label_of(row, board), ",".join(map(str, row["runs"]))][: 2 + with_runs]

    header = ["#", "system", "runs"][: 2 + with_runs]
    rows: list[list[Cell]] = [[*start(row), *(cell(row, name) for name in metrics)] for row in board["rows"]]
    numbers = range(len(header), len(header) + len(metrics))
    table = make_table([*header, *(heading_of(name, board) for name in metrics)], rows, numbers)
    table.columns[1].max_width = console().width // 3
    return table
