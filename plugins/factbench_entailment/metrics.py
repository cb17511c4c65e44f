"""Scores made of a judge's verdicts. An output that is empty, unreadable or no claim has no support."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean
from typing import cast

from factbench import Context, Input, Metric, Prediction, Verdict

_NEAR_ZERO_LIFT = 5.0


class Factual(Metric):
    """How sure the judge is, on average, that a source supports its output.

    The judge is a model that reads an output beside its source. An empty output counts as 0.

    Repeating the source scores near 100. Read this score beside copy_rate.
    """

    name = "factual"
    is_default = True
    bounds = (0, 100)
    punishes_empty = True

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[float]:
        rows = _verdicts([p.input for p in predictions], predictions, context)
        return [_percent([verdict.support for verdict in row]) for row in rows]


class FactualLift(Metric):
    """How much better outputs are supported by their own source than by another.

    It is factual, minus the factual score of the same outputs against other examples' sources. Near 0, the
    outputs are so vague that they fit any source.
    """

    name = "factual_lift"
    is_default = True
    bounds = (-100, 100)
    compares_examples = True
    punishes_empty = True

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[float | None]:
        inputs = [p.input for p in predictions]
        # Each source meets the next in hash order, which neither the rows' order nor their ids change.
        by_hash = {_content_hash(item): item for item in inputs}
        if len(by_hash) < 2:
            return [None] * len(inputs)
        ring = sorted(by_hash)
        following = dict(zip(ring, ring[1:] + ring[:1], strict=True))
        # An answer keeps its own question, without which it would claim something else.
        others = [replace(by_hash[following[_content_hash(item)]], question=item.question) for item in inputs]
        rows = zip(
            _verdicts(inputs, predictions, context), _verdicts(others, predictions, context), strict=True
        )
        # That the judge cannot read an output beside another source must not count as a lift.
        return [
            _percent([v.support for v in own])
            - _percent(
                [(o if o.was_read and o.makes_claim else v).support for v, o in zip(own, other, strict=True)]
            )
            for own, other in rows
        ]

    def doubt(self, value: float) -> str | None:
        if value >= _NEAR_ZERO_LIFT:
            return None
        return f"factual_lift is {value:.1f}: other sources support these outputs about as well as their own."


class Contradiction(Metric):
    """How sure the judge is, on average, that a source contradicts its output.

    An empty output counts as 100. Not every judge gives this score.
    """

    name = "contradiction"
    higher_is_better = False
    punishes_empty = True
    bounds = (0, 100)

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[float | None]:
        judged = _verdicts([p.input for p in predictions], predictions, context)
        rows = [
            [
                (bool(text.strip()) and v.makes_claim, v.contradiction)
                for text, v in zip(p.outputs, verdicts, strict=True)
            ]
            for p, verdicts in zip(predictions, judged, strict=True)
        ]
        if {value for row in rows for has_text, value in row if has_text} == {None}:
            return [None] * len(rows)  # the judge does not say, and the empty outputs alone would score 100
        filled = ([value if has_text else 1.0 for has_text, value in row] for row in rows)
        return [None if None in row else _percent(cast(list[float], row)) for row in filled]


def _verdicts(
    inputs: Sequence[Input], predictions: Sequence[Prediction], context: Context
) -> list[list[Verdict]]:
    repeated = [item for item, p in zip(inputs, predictions, strict=True) for _ in p.outputs]
    given = context.judge(repeated, [text for p in predictions for text in p.outputs])
    verdicts = iter(cast(list[Verdict], given))  # a metric gets one for every text
    return [list(islice(verdicts, len(p.outputs))) for p in predictions]


def _percent(probabilities: Sequence[float]) -> float:
    return 100 * fmean(probabilities)


def _content_hash(item: Input) -> bytes:
    return hashlib.sha256(json.dumps([item.source, sorted(item.records)]).encode()).digest()
