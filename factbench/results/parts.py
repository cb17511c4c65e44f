"""Scores on a part of a run's examples, from the numbers that are stored for each."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, cast

import numpy as np
from sqlalchemy.orm import Session

from factbench.data.readers.rows import folded
from factbench.pipeline.replaying import is_harmless
from factbench.plugin import options
from factbench.plugin.contract import Metric
from factbench.plugin.own_examples import other_columns_of
from factbench.plugin.registry import Registry, installed
from factbench.rating import human
from factbench.results.types import Slice
from factbench.stats.bootstrap import Reduce, Rows
from factbench.stats.estimation import Estimator, by_group
from factbench.stats.statistics import unpack_rows
from factbench.store import Run, Score, queries
from factbench.support.errors import FactbenchError, UsageError, unknown
from factbench.support.progress import Reporter

_MOST_VALUES = 100


class Measured(NamedTuple):
    rows: Rows
    reduce: Reduce


def measured(session: Session, run: Run, score: Score, registry: Registry | None = None) -> Measured | None:
    """None unless its numbers are stored, and a formula at hand makes the stored score of them."""
    if (packed := queries.statistics(session, score)) is None:
        return None
    rows = unpack_rows(packed, run.n)
    scored = [row for row in rows if row is not None]
    for reduce in _formulas(run, score.metric, registry or installed()):
        with suppress(Exception):  # the metric may have changed since
            if math.isclose(reduce(np.sum(scored, 0), len(scored)), score.value, rel_tol=1e-6, abs_tol=1e-9):
                return Measured(rows, reduce)
    Reporter().warn(
        f"{score.metric} of run {run.id} is left out, as its plugin is missing or has changed. "
        "Load it with --plugin, or rescore the run."
    )
    return None


def columns_of(session: Session, run: Run) -> set[str]:
    """Those of its file that it keeps."""
    return {name for row in queries.evaluated(session, run) for name in other_columns_of(row.example) or ()}


def by_columns(session: Session, run: Run, columns: Sequence[str]) -> dict[int, dict[str, list[Slice]]]:
    """By a score's id, its slices for each of these columns of the run's file."""
    if not run.has_text:
        raise UsageError(f"--by: run {run.id} was exported without its text, and so without its columns.")
    rows = queries.evaluated(session, run)
    examples = [row.example for row in rows]
    others = [other_columns_of(example) or {} for example in examples]
    if not (known := {name for own in others for name in own}):
        raise UsageError(
            f"--by: run {run.id} keeps no columns. A new run on your own file keeps those that hold short "
            "values which repeat, such as a topic."
        )
    for name in columns:
        if folded(name) not in known:
            raise unknown(f"column of run {run.id}", name, known)
    groups = {
        name: by_group([own.get(name) for own in others], _MOST_VALUES) for name in map(folded, columns)
    }
    estimator = Estimator(examples, groups)
    rated = Measured(human.shares_of(queries.ratings(session, run), rows), _mean)
    each = ((s.id, rated if s.metric == human.METRIC else measured(session, run, s)) for s in run.scores)
    return {key: cast(dict[str, list[Slice]], estimator.sliced(*found)) for key, found in each if found}


def _formulas(run: Run, name: str, registry: Registry) -> Iterator[Reduce]:
    """The run may be another's, so it chooses only harmless options."""
    prefix = f"metric.{name}."
    stored = {k.removeprefix(prefix): v for k, v in run.settings["set"].items() if k.startswith(prefix)}
    with suppress(FactbenchError):
        plugin = registry.find(Metric, name)
        yield options.create(plugin, {k: v for k, v in stored.items() if is_harmless(plugin, k, v)}).reduce
    yield _mean


def _mean(totals: Any, count: int) -> float:
    [total] = totals
    return float(total / count)
