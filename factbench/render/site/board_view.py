"""A board as a page shows it: all of it on its own page, or its main rows and columns on the first."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from factbench.render.board_wording import Labels, has_stricter_ties, is_shared, title_of
from factbench.render.site.answers import Answer, answer_of
from factbench.render.site.glossary import INTERVAL, system_meaning, trait_meanings
from factbench.render.site.scale import Scale
from factbench.results.seed_rows import SeedRow
from factbench.results.types import Board, BoardRow, ScoreValue
from factbench.support.digest import digest


class Line(NamedTuple):
    """A row, with what is said under its name."""

    row: BoardRow
    label: str
    #: Such as why it has no rank.
    remark: str
    #: How many of its outputs failed. None if that is not known.
    failed: int | None


class WholeBoard:
    """With all its rows and columns."""

    def __init__(self, board: Board, rows: Sequence[SeedRow], boards: Sequence[Board]) -> None:
        self.board = board
        #: By the id of their first run.
        self.seeds = {row.runs[0].id: row for row in rows}
        self.title = title_of({**board, "sort": None}, boards)
        self.is_shared = is_shared(board)
        # An imported run may hold any text as its hash. Two logs may have the same shared questions.
        self.key = digest([board["examples_hash"], min(self.seeds) if self.is_shared else None])
        self.anchor = f"board-{self.key if self.is_shared else board['examples_hash']}"
        self.page = f"board-{self.key}.html"
        self.labels = Labels(board)
        #: By run and column.
        self.scores: dict[int, dict[str, ScoreValue]] = defaultdict(dict)
        for name, score in ((name, one) for row in rows for name, own in row.scores.items() for one in own):
            self.scores[score.run_id][name] = ScoreValue(
                value=score.value, low=score.low, high=score.high, n=score.n
            )


class BoardView:
    def __init__(self, board: Board, whole: WholeBoard) -> None:
        self.board, self.whole = board, whole
        labels = Labels(board)
        self.labels = [labels.of(row) for row in board["rows"]]

    @cached_property
    def lines(self) -> list[Line]:
        each = zip(self.board["rows"], self.labels, strict=True)
        return [Line(row, label, self._remark(row), self._failed(row)) for row, label in each]

    @cached_property
    def answer(self) -> Answer:
        return answer_of(self.board, self.whole.board, self.labels, self.whole.seeds)

    @cached_property
    def scale(self) -> Scale | None:
        return Scale.of(self.board, self.board["sort"]) if self.board["sort"] else None

    @property
    def runs(self) -> list[int]:
        return [run for row in self.board["rows"] for run in row["runs"]]

    @property
    def whole_rows(self) -> list[BoardRow]:
        """Its rows with all their scores."""
        by_first_run = {row["runs"][0]: row for row in self.whole.board["rows"]}
        return [by_first_run[row["runs"][0]] for row in self.board["rows"]]

    @cached_property
    def names(self) -> Mapping[str, str]:
        """The meaning of each part of its labels."""
        rows = self.board["rows"]
        runs = {row["system"]: self.whole.seeds[row["runs"][0]].runs[0] for row in rows}
        systems = {name: meaning for name, run in runs.items() if (meaning := system_meaning(run))}
        return systems | dict(pair for row in rows for pair in trait_meanings(row))

    def examples_scored(self, column: str) -> int:
        return next(row["scores"][column]["n"] for row in self.board["rows"] if column in row["scores"])

    def marks(self, columns: Collection[str]) -> dict[str, str]:
        """The meaning of each mark that a table of these columns has."""
        rows = self.board["rows"]
        marks = {"±": f"spans the 95% interval. {INTERVAL}"}
        if any(row["scores"][name]["best"] for row in rows for name in columns if name in row["scores"]):
            marks["*"] = "is first in its column, alone or in a tie."
        if ranks := [row["rank"] for row in rows if row["rank"]]:
            ties = " Rows tie if the gap between them may be chance." * (len(ranks) > 1)
            stricter = " A comparison of just two rows is less strict." * has_stricter_ties(ranks)
            marks["#"] = f"is the rank by {self.board['sort']}.{ties}{stricter}"
        if references := [row["system"] for row in rows if row["reference_row"]]:
            marks["ref"] = "is an unranked yardstick."
            marks |= {f"{name}:": self.names[name] for name in references if name in self.names}
        return marks

    def _remark(self, row: BoardRow) -> str:
        column = self.board["sort"]
        if row["reference_row"]:
            return ""
        if column and column not in row["scores"]:
            return f"No rank, as it lacks {column}."
        if column and (why := row["scores"][column]["why_unranked"]):
            return f"No rank, as {why}."
        return f"It answered {row['n']:,} questions in all." if row["n"] > self.board["n"] else ""

    def _failed(self, row: BoardRow) -> int | None:
        """A run's count would fit neither a mean of seeds nor a board of shared questions."""
        if row["runs"][1:] or self.whole.is_shared:
            return None
        each = (own[0].faults for own in self.whole.seeds[row["runs"][0]].scores.values())
        return next((sum(faults.values()) for faults in each if faults is not None), None)
