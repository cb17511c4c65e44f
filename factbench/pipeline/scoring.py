"""From predictions to scores with intervals."""

from collections.abc import Collection, Sequence
from functools import cached_property
from operator import or_
from typing import Any

import numpy as np

from factbench.pipeline.faults import Labels, count_faults, faults_of
from factbench.pipeline.isolation import attempt, one_each
from factbench.pipeline.judging import Judge
from factbench.pipeline.plugin_context import PluginContext, Services
from factbench.pipeline.scoring_plan import ScoringPlan
from factbench.plugin.contract import Metric
from factbench.plugin.identity import score_code
from factbench.plugin.identity.plugin import Identity
from factbench.plugin.own_examples import OwnExample
from factbench.plugin.values import Example, Prediction, Unread
from factbench.stats.empty_outputs import empty_share, is_empty, stand_in
from factbench.stats.estimation import Estimator
from factbench.stats.statistics import pack_rows
from factbench.store import Score
from factbench.support.errors import PluginFault, describe

_ROUNDING = 1e-6
#: A share of empty outputs. Where fewer cost a rank, the board says so.
_WORTH_A_WARNING = 0.01
Statistics = list[float] | None


class Scorer:
    def __init__(
        self,
        services: Services,
        examples: Sequence[Example],
        outputs: Sequence[tuple[str, ...]],
        critics_used: Collection[str],
    ) -> None:
        self._services, self._critics_used = services, critics_used
        self._estimator = Estimator(examples)
        self._are_own = any(isinstance(example, OwnExample) for example in examples)
        self.predictions = [
            Prediction(e.input, e.references, o) for e, o in zip(examples, outputs, strict=True)
        ]

    def score(self, metric: Metric, scoring_plan: ScoringPlan) -> Score:
        context = PluginContext(self._services, metric, warns_run=False)
        rows, faults = self._measure(metric, context)
        figures = self._estimator.figures(rows, metric.reduce)
        check_bounds(metric, figures["value"])
        judge = self._services.judge if context.used_judge else None
        critics = [*context.traces.critics, *(judge.critics if judge else ())]
        self_judged = any(critic in self._critics_used for critic in critics)
        if self_judged:
            context.warn(
                "This run marks its own work: its judge also guided the system, and so does not rank it. "
                "Use another --judge."
            )
        lost = self._lost(metric, judge, context)
        if (share := empty_share(metric, rows, lost)) >= _WORTH_A_WARNING:
            context.warn(_of_empty_outputs(metric))
        identity = Identity.of(metric, context, context.trained_on)
        # The judge's code stands in its own place, so a metric's other critics come after it.
        asked = context.traces.dependencies
        others = [codes for codes in context.guides if asked[codes[0]]] + (judge.guides if judge else [])
        return Score(
            metric=metric.name,
            signature=identity.signature(
                context.samples if metric.compares_samples else None, judge.signature if judge else None
            ),
            code=score_code.pack([identity.codes, *([judge.identity.codes] if judge else []), *others]),
            is_default=scoring_plan.is_default(metric)
            and (not judge or scoring_plan.is_default(judge.critic)),
            higher_is_better=metric.higher_is_better,
            bounds=list(metric.bounds),
            self_judged=self_judged,
            empty_share=share,
            warnings=context.traces.warnings,
            faults=None if faults is None else count_faults(faults),
            output_faults=faults,
            statistics=pack_rows(rows) if self._are_own else None,
            **figures,
        )

    @cached_property
    def _empty(self) -> list[list[bool]]:
        return [[is_empty(text, p.references) for text in p.outputs] for p in self.predictions]

    def _lost(self, metric: Metric, judge: Judge | None, context: PluginContext) -> list[float]:
        """For each prediction, the share of its outputs that say nothing, and may go unpunished."""
        if metric.punishes_empty:  # but it may take a placeholder for a text
            pairs = zip(self._empty, self.predictions, strict=True)
            lost = [
                [e and bool(t.strip()) for e, t in zip(row, p.outputs, strict=True)] if any(row) else row
                for row, p in pairs
            ]
        else:
            lost = self._empty
        if judge and judge.has_lost_texts:
            known = [[judge.known(p.input, text) for text in p.outputs] for p in self.predictions]
            self._tell_of_unread(judge, sum(isinstance(v, Unread) for row in known for v in row), context)
            if not (metric.punishes_empty or metric.allows_refusals):
                silent = ([bool(v and not (v.was_read and v.makes_claim)) for v in row] for row in known)
                lost = [list(map(or_, one, other)) for one, other in zip(lost, silent, strict=True)]
        return [sum(row) / len(row) for row in lost]

    def _tell_of_unread(self, judge: Judge, count: int, context: PluginContext) -> None:
        if count:
            total = len(self.predictions) * self._services.samples
            cause = f" First error: {describe(judge.first_error)}" if judge.first_error else ""
            reasons = judge.reasons((p.input, text) for p in self.predictions for text in p.outputs)
            context.warn(
                f"The judge {judge.critic.name} could not read {count:,} of {total:,} outputs. "
                f"They count as unsupported.{reasons}{cause}"
            )

    def _measure(
        self, metric: Metric, context: PluginContext
    ) -> tuple[list[Statistics], list[Labels | None] | None]:
        def measure(predictions: Sequence[Prediction]) -> list[Statistics]:
            rows = one_each(
                metric.measure(list(predictions), context), len(predictions), "it", "measurements"
            )
            return list(map(statistics_of, rows))

        able = [index for index, p in enumerate(self.predictions) if _has_what_is_needed(p, metric)]
        measured, error = attempt(measure, [self.predictions[index] for index in able])
        by_index = dict(zip(able, measured, strict=True))
        rows = [by_index.get(index) for index in range(len(self.predictions))]
        if len({len(row) for row in rows if row is not None}) > 1:
            raise PluginFault("its rows of numbers must all have the same length.")
        scored = [row for row in rows if row is not None]
        if scored and len(scored) < len(able) and metric.higher_is_better is not None:
            loss = stand_in(metric, scored)
            for index in (index for index in able if rows[index] is None and any(self._empty[index])):
                rows[index] = loss
        if unscored := sum(row is None for row in rows):
            cause = f" First error: {describe(error)}" if error else ""
            message = f"{metric.name} could not score {unscored:,} of {len(rows):,} examples.{cause}"
            if unscored == len(rows):
                raise NothingScored(message) if error is None else PluginFault(describe(error))
            context.warn(message)
        done = [index for index in able if error is None or by_index[index] is not None]
        if (labels := faults_of(metric, [self.predictions[index] for index in done], context)) is None:
            return rows, None
        return rows, list(map(dict(zip(done, labels, strict=True)).get, range(len(rows))))


class NothingScored(Exception):
    """The metric works, but does not apply to any of these predictions."""


def _of_empty_outputs(metric: Metric) -> str:
    """It names no metric, so that one warning stands for all."""
    cause = (
        "Some outputs only stand for a blank, and are scored as text."
        if metric.punishes_empty
        else "Outputs that are empty or say nothing can improve some scores."
    )
    return f"{cause} If they might decide a rank or a gate, the board or the gate says so."


def check_bounds(metric: Metric, value: float) -> None:
    least, most = metric.bounds
    if (least is not None and value < least - _ROUNDING) or (most is not None and value > most + _ROUNDING):
        raise PluginFault(f"its score, {value:g}, is outside {metric.bounds}. Correct `bounds` or the scale.")


def _has_what_is_needed(prediction: Prediction, metric: Metric) -> bool:
    contents = {"references": prediction.references, "records": prediction.input.records}
    return all(contents[need] for need in metric.needs if need in contents)


def statistics_of(measurement: Any) -> Statistics:
    if measurement is None:
        return None
    numbers = np.asarray(measurement)
    if numbers.dtype.kind not in "biuf" or numbers.ndim > 1 or not numbers.size:
        inside = sorted({type(item).__name__ for item in measurement}) if numbers.ndim else []
        given = type(measurement).__name__ + (f" of {' and '.join(inside)}" if inside else "")
        raise PluginFault(f"it must give a number, a row of numbers or None, not {given}.")
    if not np.isfinite(numbers).all():
        raise ValueError("it gave NaN or infinity; None marks an example that it cannot score")
    return np.atleast_1d(numbers).astype(float).tolist()
