"""Intervals and paired tests for scores that may span several seeds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from factbench.bootstrap import Floats, unpack
from factbench.store import Score

ALPHA = 0.05
_ROUNDING = 1e-9


class Spread(NamedTuple):
    variance: float
    freedom: float


@dataclass(frozen=True)
class Estimate:
    """The mean of one score over seeds."""

    value: float
    deviations: Floats
    sources: int
    seeds: Spread

    @classmethod
    def of(cls, scores: Sequence[Score]) -> "Estimate":
        values, k = [score.value for score in scores], len(scores)
        return cls(
            value=float(np.mean(values)),
            deviations=np.mean([unpack(score.replicates) for score in scores], axis=0),
            sources=scores[0].sources,
            seeds=Spread(float(np.var(values, ddof=1)) / k if k > 1 else 0.0, k - 1),
        )

    def margin(self) -> float:
        """Half the width of the 95% interval."""
        return _test(self.value, [_sampling(self.deviations, self.sources), self.seeds])[0]


class Difference(NamedTuple):
    delta: float
    low: float | None
    high: float | None
    p: float


def difference(first: Estimate, second: Estimate) -> Difference:
    """Second minus first. Interval and p come from one t statistic, so they always agree."""
    delta = second.value - first.value
    delta = 0.0 if abs(delta) < _ROUNDING else delta
    if first.sources < 2:
        return Difference(delta, None, None, 1.0)
    paired = _sampling(second.deviations - first.deviations, first.sources)
    margin, p = _test(delta, [paired, first.seeds, second.seeds])
    return Difference(delta, delta - margin, delta + margin, p)


def _sampling(deviations: Floats, sources: int) -> Spread:
    # The bootstrap's variance is that of a population; n / (n - 1) makes it a sample's.
    return Spread(float(np.nanvar(deviations)) * sources / max(sources - 1, 1), sources - 1)


def _test(value: float, spreads: Sequence[Spread]) -> tuple[float, float]:
    """The 95% margin and the two-sided p, by Welch's t with Satterthwaite's degrees of freedom."""
    from scipy.special import stdtr, stdtrit

    spreads = [spread for spread in spreads if spread.variance > _ROUNDING**2 and spread.freedom > 0]
    if not spreads:
        return 0.0, 0.0 if value else 1.0
    variance = sum(spread.variance for spread in spreads)
    freedom = variance**2 / sum(spread.variance**2 / spread.freedom for spread in spreads)
    error = math.sqrt(variance)
    return float(stdtrit(freedom, 1 - ALPHA / 2)) * error, float(2 * stdtr(freedom, -abs(value) / error))
