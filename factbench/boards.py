"""Leaderboards: one for each set of examples, built from stored replicates alone."""

from collections import defaultdict
from collections.abc import Sequence, Set
from typing import Any, NamedTuple

import numpy as np

from factbench.errors import unknown
from factbench.seed_rows import Column, SeedRow, intervals, name_columns
from factbench.significance import distinguishable
from factbench.store import DONE, Run
from factbench.store.queries import newest_per_seed


def build_boards(
    runs: Sequence[Run], sort: str | None = None, metrics: Sequence[str] = (), published: Sequence[Run] = ()
) -> list[dict[str, Any]]:
    """`metrics` chooses the columns; a board that has none of them is left out.

    `published` runs are of another database. They are ranked with the rest, and never share their rows.
    """
    grouped: dict[str, dict[tuple[str, bool], list[Run]]] = defaultdict(lambda: defaultdict(list))
    theirs = set(published)
    for run in (*runs, *published):
        if run.status == DONE:
            grouped[run.board][run.configuration, run in theirs].append(run)
    boards = [
        _Board([SeedRow(newest_per_seed(alike)) for alike in rows.values()], theirs)
        for rows in grouped.values()
    ]
    names = {name for board in boards for name in board.columns}
    if sort is not None and boards and sort not in names:
        raise unknown("metric to sort by", sort, names)
    for name in metrics:
        if boards and name not in names:
            raise unknown("metric on these boards", name, names)
    if metrics:
        wanted = [*metrics, sort] if sort else metrics
        for board in boards:
            board.columns = {name: board.columns[name] for name in wanted if name in board.columns}
        boards = [board for board in boards if board.columns]
    return sorted(
        (board.as_json(sort) for board in boards), key=lambda b: (b["dataset"], b["split"], -b["n"])
    )


class _Standing(NamedTuple):
    #: One more than the number of rows that are significantly better, or the rank of the row above.
    rank: int
    #: Whether it has the best score, or one that is not significantly worse.
    is_best: bool


class _Board:
    def __init__(self, rows: Sequence[SeedRow], published: Set[Run]) -> None:
        self._rows, self._published = rows, published
        self._intervals: dict[Column, dict[SeedRow, tuple[float, float]]] = {}
        self.columns = name_columns(rows)
        self._directions = {c: scores[0].higher_is_better for row in rows for c, scores in row.scores.items()}

    def as_json(self, sort: str | None) -> dict[str, Any]:
        if sort not in self.columns:
            directed = [name for name, column in self.columns.items() if self._directions[column] is not None]
            sort = next(iter(directed or self.columns), None)
        column = self.columns.get(sort or "")

        def order(row: SeedRow) -> tuple[bool, bool, float]:
            unscored = column is None or column not in row.scores
            return (
                row.runs[0].reference_row,
                unscored,
                0.0 if not column or unscored else -self._merit(row, column),
            )

        first = self._rows[0].runs[0]
        standings = {column: self._standings(column) for column in self.columns.values()}
        self._intervals = {column: intervals(self._rows, column) for column in self.columns.values()}
        return {
            "dataset": first.dataset,
            "split": first.split,
            "n": first.n,
            "examples_hash": first.board,
            "pooled_references": all(row.runs[0].settings.get("pooled_references") for row in self._rows),
            "sort": sort,
            "metrics": {
                name: {"signature": c.signature, "higher_is_better": self._directions[c]}
                for name, c in self.columns.items()
            },
            "rows": [self._row_json(row, column, standings) for row in sorted(self._rows, key=order)],
        }

    def _row_json(
        self, row: SeedRow, sort: Column | None, standings: dict[Column, dict[SeedRow, _Standing]]
    ) -> dict[str, Any]:
        run = row.runs[-1]
        return {
            **row.identity(),
            "samples": run.samples,
            "reference_row": run.reference_row,
            "published": run in self._published,
            "self_judged": any(score.self_judged for scores in row.scores.values() for score in scores),
            "has_warnings": any(r.warnings or any(s.warnings for s in r.scores) for r in row.runs),
            "rank": standings[sort][row].rank if sort and row in standings[sort] else None,
            "scores": {
                name: self._cell(row, c, standings[c].get(row))
                for name, c in self.columns.items()
                if c in row.scores
            },
        }

    def _cell(self, row: SeedRow, column: Column, standing: _Standing | None) -> dict[str, Any]:
        low, high = self._intervals[column][row]
        return {
            "value": row.estimates[column].value,
            "low": low,
            "high": high,
            "n": row.scores[column][0].n,
            "signature": column.signature,
            "seeds": len(row.scores[column]),
            "best": bool(standing and standing.is_best),
        }

    def _standings(self, column: Column) -> dict[SeedRow, _Standing]:
        rivals = [row for row in self._rows if column in row.scores and not row.runs[0].reference_row]
        if self._directions[column] is None or not rivals:
            return {}
        merits = np.array([self._merit(row, column) for row in rivals])
        beats = (merits[:, None] > merits) & distinguishable([row.estimates[column] for row in rivals])
        # Few rows beat one whose seeds disagree, which must not lift it over rows with better scores.
        ranks = 1 + ((merits[:, None] >= merits) * beats.sum(0)[:, None]).max(0)
        return {
            row: _Standing(int(rank), len(rivals) > 1 and not lost)
            for row, rank, lost in zip(rivals, ranks, beats[merits.argmax()], strict=True)
        }

    def _merit(self, row: SeedRow, column: Column) -> float:
        return row.estimates[column].value * (-1 if self._directions[column] is False else 1)
