"""Finding our row for a row of a paper, and its scores."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import factbench
from benchmarks.results_page.papers import Paper, PrintedTable
from factbench.plugin.registry import installed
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
    #: Its system's version, if that is not today's.
    old_version: int | None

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
        self._old_version = cache(self._read_old_version)

    def find(self, table: PrintedTable, run: str) -> Found | None:
        """Of several rows, that on the most examples, and then the newest."""
        found = [
            Found(board, row, self._old_version(row["system"], row["runs"][0]))
            for board in self._boards
            for row in board["rows"]
            if (board["dataset"], board["split"]) == (table["dataset"], table["split"])
            and words_of(row) == set(run.split())
        ]
        return max(found, key=lambda one: (one.board["n"], max(one.row["runs"])), default=None)

    def _read_old_version(self, system: str, run: int) -> int | None:
        provenance = factbench.show(run, examples=0, db=self.db)["provenance"]
        if "system" not in provenance:  # a file of outputs
            return None
        version = provenance["system"]["version"]
        return None if version == installed().find(factbench.Generator, system).version else version

    def largest(self, table: PrintedTable) -> int:
        sizes = (
            b["n"] for b in self._boards if (b["dataset"], b["split"]) == (table["dataset"], table["split"])
        )
        return max(sizes, default=0)
