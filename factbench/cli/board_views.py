"""Leaderboards in a terminal."""

from collections.abc import Collection, Sequence

from rich.console import Console

from factbench.cli.columns import Column, fitted, print_columns, width_of
from factbench.cli.next_steps import command
from factbench.cli.printing import print_sentences, print_wrapped
from factbench.plugin.definitions import defined
from factbench.render import board_wording as wording
from factbench.render.overview_wording import hidden_in, is_all_published, marks_of, short_labels
from factbench.results.main_boards import Overview, columns_of_metrics, with_main_columns
from factbench.results.types import Board


def print_overview(overview: Overview, all_options: bool) -> None:
    """What `leaderboard` prints."""
    if boards := [one.board for one in overview.shown]:
        terminal = _print_boards(boards, all_options)
        for line in filter(None, [hidden_in(overview), "`factbench list NAME` explains a metric or system."]):
            print_wrapped(line, terminal)


def print_new_boards(boards: Sequence[Board], made: Collection[int], metrics: Collection[str] = ()) -> None:
    """Those of the runs that a command has just `made`. `metrics` are shown beside the main ones."""
    overview = Overview([with_main_columns(b, columns_of_metrics(b["metrics"], metrics)) for b in boards])
    terminal = _print_boards([one.board for one in overview.shown], all_options=True, told=made)
    if hidden := hidden_in(overview, command("leaderboard")):
        print_wrapped(hidden, terminal)


def _print_boards(boards: Sequence[Board], all_options: bool, told: Collection[int] = ()) -> Console:
    terminal = Console(highlight=False)  # in a pipe too, a board keeps to COLUMNS, or to 80
    known = set()
    for number, board in enumerate(boards):
        if number:
            terminal.print()
        print_wrapped(wording.title_of(board, boards, with_origin=True), terminal, "bold")
        if why := wording.why_apart(board, boards):
            print_wrapped(why, terminal)
        _print_rows(board, terminal, all_options, is_ruled=len(boards) == 1)
        notes = [*wording.notes_of(board), wording.where_warnings_are(board, told)]
        if board["sort"] and (metric := board["metrics"][board["sort"]]["metric"]) not in known:
            known.add(metric)
            notes.insert(0, defined(metric))
        for note in filter(None, notes):
            print_wrapped(note, terminal)
    if boards[1:]:
        terminal.print()
    print_sentences(marks_of(boards), terminal)
    return terminal


def _print_rows(board: Board, terminal: Console, all_options: bool, is_ruled: bool) -> None:
    """Metrics that do not fit the terminal's width go on in another table."""
    rows, width = board["rows"], terminal.width
    ranks = Column("#", list(map(wording.rank_of, rows)))
    labels = Column("system", short_labels(board, all_options))
    runs = Column("run id", list(map(wording.runs_of, rows))).within(max(width // 7, 8))
    figures = [_figures(board, name) for name in board["metrics"]]
    ids = [] if is_all_published(board) else [runs]
    # Long labels fold, if that keeps all the figures in one table.
    room = width - width_of([ranks, Column("", []), *ids, *figures])
    narrow = labels.within(room if room >= width // 6 else width // 3)
    tables = fitted([ranks, narrow, *ids], [ranks, narrow], figures, width)
    for number, table in enumerate(tables):
        if number:
            terminal.print()
        # Labels get the room that the figures leave.
        table[1] = labels.within(max(narrow.width + width - width_of(table), len(labels.heading)))
        print_columns(table, terminal, is_ruled or bool(tables[1:]))


def _figures(board: Board, metric: str) -> Column:
    figures = [wording.figure_of(row, metric) for row in board["rows"]]
    cells = [text + " *"[is_best] for text, is_best in figures]
    bold = [figure.bold for figure in figures]
    return Column(wording.heading_of(metric, board), cells, is_figures=True, bold=bold)
