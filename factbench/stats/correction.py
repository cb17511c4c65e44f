"""A share among all items, from labels on a random sample of them and a judge's guess for each.

This is prediction-powered inference (Angelopoulos et al., 2023), with the power tuning of PPI++.

1. The labels are regressed on the guesses. A negative slope becomes 0.
2. The slope is multiplied by m / (m + 3), where m counts the labels of the rarer kind.
3. The estimate is the labels' mean, plus the slope times the gap between all guesses' mean and the sample's.
4. The interval is Wilson's. The number of labels in it is divided by the share of variance that the slope
   leaves, and corrected for drawing without replacement.
"""

import math
from typing import NamedTuple

import numpy as np

from factbench.stats.bootstrap import Floats

_Z = 1.959964
#: With this many labels of the rarer kind, the judge gets half of the weight that the labels suggest.
_HALF_TRUST = 3


class Share(NamedTuple):
    """From 0 to 1, with the ends of its 95% interval."""

    value: float
    low: float
    high: float


def from_labels(labels: Floats, items: int) -> Share:
    return _wilson(float(labels.mean()), 1.0, labels, items)


def corrected(labels: Floats, their_guesses: Floats, all_guesses: Floats) -> Share:
    """The labels' mean, moved by as much as the judge finds the sample to be untypical.

    A judge that tells nothing, or the opposite, gets no weight. That leaves the labels alone.
    """
    guesses, truths = their_guesses - their_guesses.mean(), labels - labels.mean()
    together = float(guesses @ truths)
    if together <= 0 or np.ptp(their_guesses) < 1e-9:
        return from_labels(labels, len(all_guesses))
    # A slope that rests on a few labels fits them better than it does the rest.
    rarer = float(min(labels.sum(), len(labels) - labels.sum()))
    slope = rarer / (rarer + _HALF_TRUST) * together / float(guesses @ guesses)
    # Guesses beyond those of the sample would be extrapolated, without limit if the sample's are all alike.
    typical = np.clip(all_guesses, their_guesses.min(), their_guesses.max()).mean()
    value = float(labels.mean() + slope * (typical - their_guesses.mean()))
    return _wilson(value, 1 - slope * together / float(truths @ truths), labels, len(all_guesses))


def _wilson(value: float, unexplained: float, labels: Floats, items: int) -> Share:
    """Wilson's interval, which unlike Wald's holds near 0 and 1, at the labels' effective number.

    They are drawn without replacement, so nothing is left in doubt once every item has one.
    """
    count = len(labels)
    least, most = float(labels.sum()) / items, (float(labels.sum()) + items - count) / items
    value = min(max(value, least), most)
    spread = _Z**2 * unexplained / count * (items - count) / max(items - 1, 1)
    middle = (value + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * value * (1 - value) + spread**2 / 4) / (1 + spread)
    return Share(value, min(max(middle - margin, least), value), max(min(middle + margin, most), value))
