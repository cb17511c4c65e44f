"""What a terminal prints around its boards: short labels, what the marks mean, and what is hidden."""

from collections import Counter
from collections.abc import Sequence

from factbench.render.board_wording import Labels, has_stricter_ties, label_with
from factbench.render.numbers import listed
from factbench.results.main_boards import Overview
from factbench.results.types import Board, BoardRow
from factbench.support.text import counted

_MOST_OPTIONS = 2


def is_all_published(board: Board) -> bool:
    return all(row["published"] for row in board["rows"])


def short_labels(board: Board, all_options: bool) -> list[str]:
    """Where all rows are published, the board's title says so for them."""
    labels, with_origin = Labels(board), not is_all_published(board)
    namesakes = Counter(row["system"] for row in board["rows"])

    def label(row: BoardRow) -> str:
        is_long = len(row["options"]) > _MOST_OPTIONS and not all_options
        if row["published"] and is_long and namesakes[row["system"]] == 1:
            options = counted(len(row["options"]), "option")
            return label_with(row["system"], [options, *["published"] * with_origin])
        return labels.of(row, with_origin)

    return list(map(label, board["rows"]))


def marks_of(boards: Sequence[Board]) -> list[str]:
    """A sentence for each mark that these boards have."""
    rows = [row for board in boards for row in board["rows"]]
    directions = {column["higher_is_better"] for board in boards for column in board["metrics"].values()}
    ranks = [[row["rank"] for row in board["rows"] if row["rank"]] for board in boards]
    sentences = {
        "↑ Higher is better.": True in directions,
        "↓ Lower is better.": False in directions,
        "± spans the 95% interval.": True,
        "* is first in its column.": any(score["best"] for row in rows for score in row["scores"].values()),
        "Rows tie if the gap between them may be chance.": any(own[1:] for own in ranks),
        "With over two rows, a board's test is stricter than `compare`.": any(map(has_stricter_ties, ranks)),
        "A row of several seeds is their mean.": any(row["runs"][1:] for row in rows),
        "A ref row is an unranked yardstick.": any(row["reference_row"] for row in rows),
        "- is a score that the row lacks.": any(
            len(row["scores"]) < len(board["metrics"]) for board in boards for row in board["rows"]
        ),
    }
    return [sentence for sentence, is_there in sentences.items() if is_there]


def hidden_in(overview: Overview, command: str = "") -> str:
    """Empty if nothing is. `command` is the one that has the flags, if it is not the one that was run."""
    boards, rows = len(overview.hidden_boards), sum(one.hidden_rows for one in overview.shown)
    metrics = len({name for one in overview.shown for name in one.hidden_metrics})
    hidden = {
        flag: what
        for flag, count, what in (
            ("--all-boards", boards, f"{counted(boards, 'board')} of other splits or limits"),
            ("--all-rows", rows, counted(rows, "system variant")),
            ("--all-metrics", metrics, counted(metrics, "metric")),
        )
        if count
    }
    if not hidden:
        return ""
    parts = [
        f"{what} (`{command} {flag}`)" if command else f"{what} ({flag})" for flag, what in hidden.items()
    ]
    return f"Hidden: {listed(parts)}." + (" --all shows everything." if parts[1:] else "")
