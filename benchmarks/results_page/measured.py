"""Finding our row for a row of a paper, and its scores."""

from dataclasses import dataclass
from pathlib import Path

import factbench
from benchmarks.results_page.papers import Paper, PrintedTable
from factbench.render.board_wording import traits_of


def words_of(row: factbench.BoardRow) -> set[str]:
    """As a paper's file names a run: the system, any other preset than the default, and options."""
    return {row["system"], *traits_of(row)} - {"backend=hf"}  # which follows from the model


def score_wanted(paper: Paper, table: PrintedTable, column: str) -> list[str]:
    """A column's metric, and what its signature must hold."""
    metric, *marks = paper.get("columns", {}).get(column, [column])
    return [metric, *marks, *([table["judge"]] if "judge" in table and metric != "bleu" else [])]


@dataclass(frozen=True)
class Found:
    board: factbench.Board
    row: factbench.BoardRow

    def score(self, metric: str, *marks: str) -> factbench.BoardScore | None:
        """That whose signature holds all the marks."""
        scores = (
            score
            for name, score in self.row["scores"].items()
            if self.board["metrics"][name]["metric"] == metric
        )
        return next((score for score in scores if all(mark in score["signature"] for mark in marks)), None)


class Measured:
    def __init__(self, db: Path) -> None:
        self.db, self._boards = db, factbench.leaderboard(db=db)

    def find(self, table: PrintedTable, run: str) -> Found | None:
        """Of several rows, that on the most examples, and then the newest."""
        found = [
            Found(board, row)
            for board in self._boards
            for row in board["rows"]
            if (board["dataset"], board["split"]) == (table["dataset"], table["split"])
            and words_of(row) == set(run.split())
        ]
        return max(found, key=lambda one: (one.board["n"], max(one.row["runs"])), default=None)

    def largest(self, table: PrintedTable) -> int:
        sizes = (
            b["n"] for b in self._boards if (b["dataset"], b["split"]) == (table["dataset"], table["split"])
        )
        return max(sizes, default=0)
