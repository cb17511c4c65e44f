"""Leaderboards: one for each set of examples, built from stored replicates alone."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from factbench.errors import unknown
from factbench.seed_rows import Column, SeedRow, name_columns
from factbench.significance import ALPHA, difference
from factbench.store import DONE, Run
from factbench.store.queries import newest_per_seed


def build_boards(runs: Sequence[Run], sort: str | None = None) -> list[dict[str, Any]]:
    grouped: dict[str, dict[str, list[Run]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        if run.status == DONE:
            grouped[run.board][run.configuration].append(run)
    boards = [
        _Board([SeedRow(newest_per_seed(alike)) for alike in rows.values()]) for rows in grouped.values()
    ]
    names = {name for board in boards for name in board.columns}
    if sort is not None and boards and sort not in names:
        raise unknown("metric to sort by", sort, names)
    return sorted(
        (board.as_json(sort) for board in boards), key=lambda b: (b["dataset"], b["split"], -b["n"])
    )


class _Board:
    def __init__(self, rows: Sequence[SeedRow]) -> None:
        self._rows = rows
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
            "rows": [self._row_json(row, column) for row in sorted(self._rows, key=order)],
        }

    def _row_json(self, row: SeedRow, sort: Column | None) -> dict[str, Any]:
        run = row.runs[-1]
        return {
            "system": run.system,
            "runs": [run.id for run in row.runs],
            "seeds": [run.seed for run in row.runs],
            "preset": run.settings["preset"],
            "options": {
                key: value
                for key, value in run.settings["set"].items()
                if "." not in key or key.startswith("rerank.")
            },
            "rerank": run.settings.get("rerank"),
            "samples": run.samples,
            "reference_row": run.reference_row,
            "self_judged": any(score.self_judged for scores in row.scores.values() for score in scores),
            "has_warnings": any(r.warnings or any(s.warnings for s in r.scores) for r in row.runs),
            "rank": self._rank(row, sort) if sort else None,
            "scores": {name: self._cell(row, c) for name, c in self.columns.items() if c in row.scores},
        }

    def _cell(self, row: SeedRow, column: Column) -> dict[str, Any]:
        low, high = row.interval(column)
        rivals = self._ranked(column)
        best = max(rivals, key=lambda rival: self._merit(rival, column), default=row)
        return {
            "value": row.estimates[column].value,
            "low": low,
            "high": high,
            "n": row.scores[column][0].n,
            "signature": column.signature,
            "seeds": len(row.scores[column]),
            "best": row in rivals and len(rivals) > 1 and not self._beats(best, row, column),
        }

    def _rank(self, row: SeedRow, column: Column) -> int | None:
        """One more than the number of rows that are significantly better."""
        rivals = self._ranked(column)
        return 1 + sum(self._beats(rival, row, column) for rival in rivals) if row in rivals else None

    def _ranked(self, column: Column) -> list[SeedRow]:
        if self._directions[column] is None:
            return []
        return [row for row in self._rows if column in row.scores and not row.runs[0].reference_row]

    def _merit(self, row: SeedRow, column: Column) -> float:
        return row.estimates[column].value * (-1 if self._directions[column] is False else 1)

    def _beats(self, one: SeedRow, other: SeedRow, column: Column) -> bool:
        is_ahead = self._merit(one, column) > self._merit(other, column)
        return is_ahead and difference(other.estimates[column], one.estimates[column]).p < ALPHA
