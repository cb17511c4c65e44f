"""Intervals and paired tests for scores that may span several seeds.

For k seeds, the variance is the bootstrap variance of their mean, plus their own variance over k. For a
difference, it is the paired bootstrap variance, plus each side's variance over seeds.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from factbench.stats.bootstrap import Floats, unpack

ALPHA = 0.05
_ROUNDING = 1e-9


class Resampled(Protocol):
    """A score with its packed replicates."""

    @property
    def value(self) -> float: ...
    @property
    def replicates(self) -> bytes: ...
    @property
    def sources(self) -> int: ...


class Spread(NamedTuple):
    """Each is a number, or an array with one for each of several tests."""

    variance: Any
    freedom: Any


@dataclass(frozen=True)
class Estimate:
    """The mean of one score over seeds."""

    value: float
    deviations: Floats
    sources: int
    seeds: Spread

    @classmethod
    def of(cls, scores: Sequence[Resampled]) -> "Estimate":
        values, k = [score.value for score in scores], len(scores)
        mean = math.fsum(values) / k
        between = math.fsum((value - mean) ** 2 for value in values) / max(k - 1, 1)
        deviations = np.add.reduce([unpack(score.replicates) for score in scores]) / k
        return cls(mean, deviations, scores[0].sources, Spread(between / k, k - 1))


def margins(estimates: Sequence[Estimate]) -> list[float]:
    """Half the width of each one's 95% interval. All must be of the same examples."""
    variances = np.nanvar([estimate.deviations for estimate in estimates], axis=1)
    seeds = Spread(*np.array([estimate.seeds for estimate in estimates]).T)
    return _Welch.of([_sampling(variances, estimates[0].sources), seeds]).margin().tolist()


class Difference(NamedTuple):
    delta: float
    low: float | None
    high: float | None
    p: float


def difference(
    first: Estimate, second: Estimate, bounds: Sequence[float | None] = (None, None)
) -> Difference:
    """Second minus first. Interval and p come from one t statistic, so they always agree.

    `bounds` are the metric's. No gap can be wider than they are apart, so the interval stops there.
    """
    delta = second.value - first.value
    delta = 0.0 if abs(delta) < _ROUNDING else delta
    if first.sources < 2:
        return Difference(delta, None, None, 1.0)
    paired = _sampling(np.nanvar(second.deviations - first.deviations), first.sources)
    test = _Welch.of([paired, first.seeds, second.seeds])
    margin = float(test.margin())
    least, most = bounds
    widest = math.inf if least is None or most is None else float(max(most - least, abs(delta)))
    return Difference(delta, max(delta - margin, -widest), min(delta + margin, widest), float(test.p(delta)))


def beats(estimates: Sequence[Estimate]) -> NDArray[np.bool_]:
    """Of estimates from best to worst, which is significantly ahead of which later one.

    It is the test of `difference`, with Holm's correction for the number of pairs. There is one change, or
    wild seeds would earn a tie: the worse side's seeds count as no more spread out than the better side's, or
    than the median row's.
    """
    count = len(estimates)
    differ = np.zeros((count, count), bool)
    if count < 2 or estimates[0].sources < 2:
        return differ
    first, second = np.triu_indices(count, 1)
    values = np.array([estimate.value for estimate in estimates])
    seeds = np.array([estimate.seeds for estimate in estimates])
    variances = _variances_of_differences(np.array([estimate.deviations for estimate in estimates]))
    paired = _sampling(variances[first, second], estimates[0].sources)
    better, worse = Spread(*seeds[first].T), Spread(*seeds[second].T)
    usual = median_low(seeds[:, 0])
    capped = Spread(np.minimum(worse.variance, np.maximum(better.variance, usual)), worse.freedom)
    p = _Welch.of([paired, better, capped]).p(values[second] - values[first])
    order = np.argsort(p, kind="stable")
    found = order[np.logical_and.accumulate(p[order] < ALPHA / np.arange(len(p), 0, -1))]
    differ[first[found], second[found]] = True
    return differ


def _variances_of_differences(deviations: Floats) -> Floats:
    """For each pair of rows, over the replicates that both have."""
    if np.isfinite(deviations).all():
        covariances = np.cov(deviations, bias=True)
        return covariances.diagonal() + covariances.diagonal()[:, None] - 2 * covariances
    known, filled = np.isfinite(deviations).astype(float), np.nan_to_num(deviations)
    shared, sums, squares = known @ known.T, filled @ known.T, filled**2 @ known.T
    mean_square = (squares + squares.T - 2 * filled @ filled.T) / shared
    return mean_square - ((sums - sums.T) / shared) ** 2


def _sampling(variance: Any, sources: int) -> Spread:
    # The bootstrap's variance is that of a population; n / (n - 1) makes it a sample's.
    return Spread(variance * sources / max(sources - 1, 1), sources - 1)


class _Welch(NamedTuple):
    """Welch's t with Satterthwaite's degrees of freedom, for one value or an array of them."""

    error: Any
    freedom: Any

    @classmethod
    def of(cls, spreads: Sequence[Spread]) -> "_Welch":
        variance, noise = 0.0, 0.0
        for spread in spreads:
            own = spread.variance * ((spread.variance > _ROUNDING**2) & (spread.freedom > 0))
            variance, noise = variance + own, noise + own**2 / np.maximum(spread.freedom, 1)
        return cls(np.sqrt(variance), np.maximum(variance**2 / np.where(noise, noise, 1), 1))

    def margin(self) -> Any:
        """Half the width of the 95% interval."""
        from scipy.special import stdtrit

        return stdtrit(self.freedom, 1 - ALPHA / 2) * self.error

    def p(self, value: Any) -> Any:
        """Two-sided. Without any error, a value is either zero or certain."""
        from scipy.special import stdtr

        with np.errstate(all="ignore"):
            return np.where(abs(value) < _ROUNDING, 1.0, 2 * stdtr(self.freedom, -abs(value) / self.error))
