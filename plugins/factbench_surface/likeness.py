"""Self-BLEU-2, counting each text once. sacrebleu would count it again for every other text.

The scores are those of its sentence BLEU with effective order and a floor of 0.1.
"""

import math
from collections.abc import Hashable, Sequence
from itertools import pairwise

_FLOOR = 0.1


def self_bleu2(texts: Sequence[Sequence[str]]) -> float:
    """The mean over the tokenised texts, each with all the others as its references."""
    lengths = list(map(len, texts))
    singles, pairs = _matches(texts), _matches([list(pairwise(text)) for text in texts])
    total = 0.0
    for index, length in enumerate(lengths):
        if not singles[index]:
            continue
        precision = singles[index] / length
        if length > 1:
            precision = math.sqrt(precision * (pairs[index] or _FLOOR) / (length - 1))
        _, nearest = min([(abs(other - length), other) for other in lengths[:index] + lengths[index + 1 :]])
        total += precision * math.exp(1 - nearest / length) if nearest > length else precision
    return 100 * total / len(texts)


def _matches(texts: Sequence[Sequence[Hashable]]) -> list[int]:
    """For each text, how many of its items the others have, clipped as BLEU clips them."""
    seen: set[Hashable] = set()
    shared: set[Hashable] = set()
    sets = list(map(_numbered, texts))
    for items in sets:
        shared |= seen & items
        seen |= items
    return [len(items & shared) for items in sets]


def _numbered(items: Sequence[Hashable]) -> set[Hashable]:
    """An item's repeats become items of their own, so that sets can stand in for counts."""
    found: set[Hashable] = set(items)
    if len(found) < len(items):
        counts: dict[Hashable, int] = {}
        for item in items:
            if item in counts:
                found.add((item, counts[item]))
                counts[item] += 1
            else:
                counts[item] = 1
    return found
