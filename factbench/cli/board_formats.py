"""Leaderboards for programs and papers. These formats hide nothing."""

from collections.abc import Sequence

import click

from factbench.cli.printing import print_json
from factbench.render.paper_tables import board_table
from factbench.results.types import Board


def print_in_format(boards: Sequence[Board], form: str) -> None:
    if form == "json":
        print_json(boards)
    elif form == "csv":
        from factbench.render.flat_boards import as_csv  # here, as it loads the readers of files

        click.echo(as_csv(boards), nl=False)
    else:
        for board in boards:
            click.echo(board_table(board, boards).written_in(form) + "\n")
