"""A paper's claim as paired tests, and its verdict."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import factbench
from benchmarks.results_page.measured import Measured, score_wanted
from benchmarks.results_page.papers import Paper, PrintedTable

LEAST_SEEDS = 3


class Test(NamedTuple):
    what: str
    #: As `compare` gives it; None if a run or score is missing.
    score: factbench.ComparedScore | None
    #: The same difference in the paper's table; None if it lacks a figure.
    printed: float | None = None
    #: The two runs' difference in `faithful`, where the test is of `factual`.
    faithful: factbench.ComparedScore | None = None

    @property
    def lead(self) -> tuple[float, float]:
        """The interval, turned so that above zero is what the paper claims."""
        assert self.score
        low, high = self.score["low"], self.score["high"]
        assert low is not None and high is not None
        return (low, high) if self.score["higher_is_better"] else (-high, -low)

    @property
    def compares_methods(self) -> bool:
        return self.score is not None and min(self.score["seeds"]) >= LEAST_SEEDS

    @property
    def speaks_against(self) -> bool:
        """Whether the interval rules out any gain, or half of the paper's."""
        assert self.score
        claimed = (self.printed or 0) * (1 if self.score["higher_is_better"] else -1)
        return self.lead[1] < max(0, claimed / 2)

    def __str__(self) -> str:
        if not self.score:
            return f"{self.what} is not measured"
        seeds = min(self.score["seeds"])
        theirs = "" if self.printed is None else f". The paper has {self.printed:+.2f}"
        beside = f". In faithful it is {_in_figures(self.faithful)}" if self.faithful else ""
        return (
            f"{self.what} is {_in_figures(self.score)}, with {seeds} seed{'s' * (seeds > 1)}{theirs}{beside}"
        )


def _in_figures(score: factbench.ComparedScore) -> str:
    return "{delta:+.2f} ({low:+.2f} to {high:+.2f})".format(**score)


def verdict(tests: list[Test]) -> tuple[str, Test]:
    """With the weakest of the tests that decide it, or that keep it open."""
    made = (test for test in tests if test.score)
    weakest_first = sorted(made, key=lambda test: test.lead[0])
    firm = [test for test in weakest_first if test.compares_methods]
    if against := [test for test in firm if test.speaks_against]:
        return "does not hold", against[0]
    in_favour = [test for test in firm if test.lead[0] > 0]
    if undecided := [test for test in weakest_first + tests if test not in in_favour]:
        return "cannot be told", undecided[0]
    return "holds", in_favour[0]


def lines_of(paper: Paper, measured: Measured) -> Iterator[list[str]]:
    tables = {table["title"]: table for table in paper["tables"]}
    for claim in paper["claims"]:
        parts = product(claim["tables"], claim["columns"], claim["better"], claim["than"])
        tests = [_test(paper, measured, tables[title], *rest) for title, *rest in parts]
        word, decisive = verdict(tests)
        made = sum(test.score is not None for test in tests)
        count = f"{made} of {len(tests)} tests made. " if 0 < made < len(tests) else ""
        yield [claim["text"], f"**{word}**", f"{count}{decisive}" if made else "Not run"]


def _test(paper: Paper, measured: Measured, table: PrintedTable, column: str, better: str, than: str) -> Test:
    what = f"`{better}` minus `{than}` in {column} on {table['title'].partition(',')[0]}"
    first, second = measured.find(table, than), measured.find(table, better)
    if not (first and second and first.board is second.board):
        return Test(what, None)
    wanted = first.score(*score_wanted(paper, table, column))
    scores = factbench.compare(first.row["runs"], second.row["runs"], examples=0, db=measured.db)["scores"]
    score = next((s for s in scores.values() if wanted and s["signature"] == wanted["signature"]), None)
    ahead, behind = (_printed(paper, table, column, run) for run in (better, than))
    printed = None if ahead is None or behind is None else ahead - behind
    faithful = scores.get("faithful") if column == "factual" else None
    return Test(what, score, printed, faithful)


def _printed(paper: Paper, table: PrintedTable, column: str, run: str) -> float | None:
    """The paper's figure for that metric. It may stand in the column of another judge."""
    [table] = (one for one in paper["tables"] if one["title"] == table.get("figures_from", table["title"]))
    [row] = (row for row in table["rows"] if row["run"] == run)
    metric = score_wanted(paper, table, column)[0]
    cells = zip(table["columns"], row.get("figures", "").split(), strict=False)
    found = (cell for name, cell in cells if cell != "-" and score_wanted(paper, table, name)[0] == metric)
    return next(map(float, found), None)
