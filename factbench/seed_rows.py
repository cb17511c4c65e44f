"""Runs that differ only in their seed, and the columns in which such rows can be compared."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from factbench.significance import Estimate, margins
from factbench.store import Run, Score
from factbench.summaries import in_order, variant_name


class Column(NamedTuple):
    """Scores are comparable only if all of this agrees."""

    metric: str
    signature: str
    coverage: str
    scheme: int


class SeedRow:
    def __init__(self, runs: Sequence[Run]) -> None:
        self.runs = runs
        self.scores: dict[Column, list[Score]] = {}
        for run in runs:
            for score in in_order(run):
                column = Column(score.metric, score.signature, score.coverage, score.scheme)
                self.scores.setdefault(column, []).append(score)

    def identity(self) -> dict[str, Any]:
        """What labels it, as JSON."""
        run = self.runs[-1]
        return {
            "system": run.system,
            "runs": [run.id for run in self.runs],
            "seeds": [run.seed for run in self.runs],
            "preset": run.settings["preset"],
            "options": {
                key: value
                for key, value in run.settings["set"].items()
                if "." not in key or key.startswith("rerank.")
            },
            "rerank": run.settings.get("rerank"),
        }

    @cached_property
    def estimates(self) -> dict[Column, Estimate]:
        return {column: Estimate.of(scores) for column, scores in self.scores.items()}


def intervals(rows: Sequence[SeedRow], column: Column) -> dict[SeedRow, tuple[float, float]]:
    """Of the rows that have the column. One seed keeps its own; several add the variance between them."""
    scores = {row: row.scores[column] for row in rows if column in row.scores}
    found = {row: (first.low, first.high) for row, (first, *_) in scores.items()}
    if pooled := {row: row.estimates[column] for row in scores if scores[row][1:]}:
        for (row, estimate), margin in zip(pooled.items(), margins(list(pooled.values())), strict=True):
            low, high = estimate.value - margin, estimate.value + margin
            least, most = scores[row][0].bounds
            found[row] = low if least is None else max(low, least), high if most is None else min(high, most)
    return found


def name_columns(rows: Sequence[SeedRow]) -> dict[str, Column]:
    """A metric's plain name goes to the variant that most rows have, then the widest, then the oldest."""
    uses = Counter(column for row in rows for column in row.scores)
    first_scores = {column: row.scores[column][0] for row in reversed(rows) for column in row.scores}
    variants = defaultdict(list)
    for column in uses:
        variants[column.metric].append(column)
    return {
        variant_name(metric, number): column
        for metric, columns in variants.items()
        for number, column in enumerate(
            sorted(columns, key=lambda c: (-uses[c], -first_scores[c].n, first_scores[c].id)), 1
        )
    }
