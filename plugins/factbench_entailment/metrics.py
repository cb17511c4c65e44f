"""Scores made of a judge's verdicts. An input is unscored unless all its outputs have one."""

import hashlib
import json
from collections.abc import Sequence
from itertools import islice
from statistics import fmean

from factbench import Context, Input, Metric, Prediction, Verdict

_NEAR_ZERO_LIFT = 5.0


class Factual(Metric):
    """The judge's mean probability that the source supports an output."""

    name = "factual"
    is_default = True
    bounds = (0, 100)

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[float | None]:
        return _support([p.input for p in predictions], predictions, context)


class FactualLift(Metric):
    """The factual score, minus that of the same outputs against other examples' sources."""

    name = "factual_lift"
    is_default = True
    bounds = (-100, 100)
    compares_examples = True

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[float | None]:
        inputs = [p.input for p in predictions]
        # Each source meets the next in hash order, which neither the rows' order nor their ids change.
        by_hash = {_content_hash(item): item for item in inputs}
        if len(by_hash) < 2:
            return [None] * len(inputs)
        ring = sorted(by_hash)
        following = dict(zip(ring, ring[1:] + ring[:1], strict=True))
        others = [by_hash[following[_content_hash(item)]] for item in inputs]
        pairs = zip(
            _support(inputs, predictions, context), _support(others, predictions, context), strict=True
        )
        return [None if own is None or other is None else own - other for own, other in pairs]

    def doubt(self, value: float) -> str | None:
        if value >= _NEAR_ZERO_LIFT:
            return None
        return f"factual_lift is {value:.1f}: other sources support these outputs about as well as their own."


class Contradiction(Metric):
    """The judge's mean probability that the source contradicts an output; an empty output counts as 100."""

    name = "contradiction"
    higher_is_better = False
    bounds = (0, 100)

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[float | None]:
        judged = _verdicts([p.input for p in predictions], predictions, context)
        rows = [
            [
                (bool(text.strip()), v.contradiction if v else None)
                for text, v in zip(p.outputs, verdicts, strict=True)
            ]
            for p, verdicts in zip(predictions, judged, strict=True)
        ]
        if {value for row in rows for has_text, value in row if has_text} == {None}:
            return [None] * len(rows)  # the judge does not say, and the empty outputs alone would score 100
        return [_percent([value if has_text else 1.0 for has_text, value in row]) for row in rows]


def _verdicts(
    inputs: Sequence[Input], predictions: Sequence[Prediction], context: Context
) -> list[list[Verdict | None]]:
    repeated = [item for item, p in zip(inputs, predictions, strict=True) for _ in p.outputs]
    verdicts = iter(context.judge(repeated, [text for p in predictions for text in p.outputs]))
    return [list(islice(verdicts, len(p.outputs))) for p in predictions]


def _support(
    inputs: Sequence[Input], predictions: Sequence[Prediction], context: Context
) -> list[float | None]:
    return [
        _percent([v.support if v else None for v in row]) for row in _verdicts(inputs, predictions, context)
    ]


def _percent(probabilities: Sequence[float | None]) -> float | None:
    known = [probability for probability in probabilities if probability is not None]
    return 100 * fmean(known) if len(known) == len(probabilities) else None


def _content_hash(item: Input) -> bytes:
    return hashlib.sha256(json.dumps([item.source, sorted(item.records)]).encode()).digest()
