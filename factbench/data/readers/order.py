"""Whether outputs that have nothing but their place stand beside their own examples.

A bad output shares few words with any example. A misplaced one shares far more with one other example than
with its own, and so do the outputs around it.

The check cannot see a few swapped rows, or outputs that share no words with their sources and references.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from factbench.plugin.values import Example

#: Of a long file, this many blocks of neighbouring outputs are looked at, the last block among them.
_BLOCKS, _BLOCK = 40, 25
_BLOCKS_AGAINST_ALL = 6
_SHIFTS = (-1, 1, -2, 2, -3, 3)
#: How many more misplaced outputs than others a stretch needs, with the others weighted as below.
_ENOUGH = 4.0
#: A shift that lasts to the end of the file had no room for more.
_ENOUGH_AT_THE_END = 2.0
_AT_HOME, _UNTOLD = -2.0, -0.4
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[{_UNSPACED}]|[^\\W_{_UNSPACED}]+")
_ASCII_GAPS = {code: " " for code in range(128) if not chr(code).isalnum()}
_OTHER, _FIRST_ROWS = "other", "first rows"


@dataclass(frozen=True)
class Misorder:
    #: The places of the first and last outputs that are seen to be misplaced, and one's better example.
    first: int
    last: int
    fits: Example
    #: Each output fits the example this far from its own; 0 if they follow no such rule.
    shift: int = 0
    #: Whether they answer the split's first rows, and not the chosen ones.
    answers_first_rows: bool = False


@dataclass(frozen=True)
class Order:
    #: Of the outputs that were looked at, the share that fit their own example about best.
    at_home: float
    misorder: Misorder | None


@dataclass(frozen=True)
class _Fit:
    place: int
    is_at_home: bool
    #: The examples that the output fits far better than its own, by the shift or rule that leads to each.
    better: dict[int | str, Example]
    #: The rules that lead to an example of the same source, and so tell nothing here.
    blind: set[int | str]


def examine_order(texts: Sequence[str], examples: Sequence[Example], split: Sequence[Example]) -> Order:
    """`texts` claim to answer `examples`, which are all of `split` or a part of it."""
    count = len(texts)
    step = max((count - _BLOCK) / (_BLOCKS - 1), _BLOCK)
    starts = [round(number * step) for number in range(_BLOCKS) if round(number * step) < count]
    blocks = [range(start, min(start + _BLOCK, count)) for start in starts]
    rivals = {place: _rivals(place, examples, split) for block in blocks for place in block}
    near = [example for place, own in rivals.items() for example in (examples[place], *own.values())]
    fits = _fits(texts, examples, rivals, near)
    at_home = {fit.place for fit in fits if fit.is_at_home}
    misorder = _misorder(fits, examples)
    doubtful = [block for block in blocks if len(at_home.intersection(block)) <= len(block) / 4]
    if not misorder and doubtful and len(split) > len(rivals):
        # The examples that these fit may be anywhere. Only now is it worth reading them all.
        chosen = doubtful[:: math.ceil(len(doubtful) / _BLOCKS_AGAINST_ALL)]
        again = {place: rivals[place] for block in chosen for place in block}
        misorder = _misorder(_fits(texts, examples, again, [*split, *examples]), examples)
    return Order(len(at_home) / max(len(fits), 1), misorder)


def _rivals(place: int, examples: Sequence[Example], split: Sequence[Example]) -> dict[int | str, Example]:
    """The examples that an output would answer after the usual slips."""
    first: dict[int | str, Example] = {_FIRST_ROWS: split[place]} if len(split) > len(examples) else {}
    return first | {shift: examples[place + shift] for shift in _SHIFTS if 0 <= place + shift < len(examples)}


def _words(text: str) -> list[str]:
    return text.lower().translate(_ASCII_GAPS).split() if text.isascii() else _WORD.findall(text.casefold())


class _Index:
    """Which examples have each word, in their source or references. Those of one source count as one."""

    def __init__(self, examples: Iterable[Example], vocabulary: set[str]) -> None:
        alike = defaultdict(list)
        for example in {id(example): example for example in examples}.values():
            alike[example.source].append(example)
        self.examples = [group[0] for group in alike.values()]
        self.number_of = {source: number for number, source in enumerate(alike)}
        holders = defaultdict(list)
        for number, (source, group) in enumerate(alike.items()):
            text = " ".join([source, *(reference for example in group for reference in example.references)])
            for word in vocabulary.intersection(_words(text)):
                holders[word].append(number)
        self._holders = {word: np.array(numbers) for word, numbers in holders.items()}

    def shared(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray, float]:
        """For each example, the weight and the number of the words that it has; and the weight of all.

        A word that no other example has weighs about 1, and one that all have 0.
        """
        size = len(self.examples)
        known = [self._holders[word] for word in words if word in self._holders]
        if not known:
            return np.zeros(size), np.zeros(size), len(words)
        lengths = np.array(list(map(len, known)))
        weights = np.log((size + 1) / (lengths + 0.5)) / math.log((size + 1) / 1.5)
        holders, total = np.concatenate(known), weights.sum() + len(words) - len(known)
        return (
            np.bincount(holders, np.repeat(weights, lengths), size),
            np.bincount(holders, None, size),
            total,
        )


def _fits(
    texts: Sequence[str],
    examples: Sequence[Example],
    rivals: Mapping[int, Mapping[int | str, Example]],
    pool: Iterable[Example],
) -> list[_Fit]:
    words = {place: list(dict.fromkeys(_words(texts[place]))) for place in rivals}
    index = _Index(pool, {word for own in words.values() for word in own})
    fits = [_fit(place, words[place], examples[place], by_rule, index) for place, by_rule in rivals.items()]
    turns = _next_turns(texts, examples, list(rivals)) | _far_turns(texts, list(rivals), index.number_of)
    return [replace(fit, better={}) if fit.place in turns else fit for fit in fits]


def _fit(
    place: int, words: Sequence[str], example: Example, rivals: Mapping[int | str, Example], index: _Index
) -> _Fit:
    weights, counts, total = index.shared(words)
    size, own, best = len(weights), index.number_of[example.source], int(weights.argmax())
    # Chance is what the best few in a hundred examples reach.
    ranks = [(size - 1) // 2, max(size - 2 - size // 50, 0), max(size - 3, 0)]
    usual, chance, third = np.partition(weights, ranks)[ranks]

    def is_far_better(other: int) -> bool:
        """One wrong name or number is the system's mistake, even if the next example has it."""
        has_more = counts[other] >= counts[own] + 2 and weights[other] > chance
        lead = weights[other] - usual
        is_large = weights[other] >= total / 4 or weights[other] - chance >= 1
        return has_more and is_large and lead >= 2 * (weights[own] - usual)

    better = {rule: rival for rule, rival in rivals.items() if is_far_better(index.number_of[rival.source])}
    covers = weights[best] >= max(total / 2, 1.5 * chance, 1.5 * third) and counts[best] >= 3
    stands_out = weights[best] - chance >= max(2, (chance - usual) / 2)
    if is_far_better(best) and (covers or stands_out):
        better[_OTHER] = index.examples[best]
    blind = {rule for rule, rival in rivals.items() if rival.source == example.source}
    return _Fit(place, bool(weights[own] > 0 and weights[own] >= chance), better, blind)


def _next_turns(texts: Sequence[str], examples: Sequence[Example], places: Sequence[int]) -> set[int]:
    """In a dialogue a reply ends the next source. Unlike shifted copies, its last reply ends no source."""

    def ends(place: int, other: int) -> bool:
        return examples[other % len(examples)].source.endswith(texts[place])

    turns = {place for place in places if texts[place] and ends(place, place + 1)}
    has_last_replies = any(
        place - 1 in turns and not any(ends(place, place + shift) for shift in (0, *_SHIFTS))
        for place in places
    )
    return turns if has_last_replies else set()


def _far_turns(texts: Sequence[str], places: Sequence[int], sources: Container[str]) -> set[int]:
    """The same, where the turns are shuffled: a reply is another row's source, but many replies are none."""
    turns = {place for place in places if texts[place] in sources}
    others = sum(bool(texts[place]) for place in places) - len(turns)
    return turns if others > max(2, len(places) / 30) else set()


def _misorder(fits: Sequence[_Fit], examples: Sequence[Example]) -> Misorder | None:
    """The stretch with most evidence. A shift is a better account than any order, if it is nearly as good."""
    rows_of = Counter(example.source for example in examples)
    found = []
    rules: list[int | str] = [_FIRST_ROWS, *_SHIFTS, _OTHER]
    for rule in rules:
        # A system that keeps repeating itself fits one example again and again, which no reordering does.
        uses = Counter(fit.better[rule].source for fit in fits if rule in fit.better)
        evidence, start, last = 0.0, fits[0], None
        for fit in fits:
            source = fit.better[rule].source if rule in fit.better else None
            if source is not None and uses[source] <= rows_of.get(source, 1) + 1:
                evidence, start, last = evidence + (source != last), start if evidence else fit, source
                is_cut_short = isinstance(rule, int) and fit.place + max(rule, 0) == len(examples) - 1
                if evidence >= min(_ENOUGH_AT_THE_END if is_cut_short else _ENOUGH, max(len(examples), 3)):
                    found.append((evidence / (2 if rule == _OTHER else 1), rule, start, fit))
            elif rule not in fit.blind:
                evidence = max(evidence + (_AT_HOME if fit.is_at_home else _UNTOLD), 0)
    if not found:
        return None
    _, rule, start, end = max(found, key=lambda stretch: stretch[0])
    shift = rule if isinstance(rule, int) else 0
    return Misorder(start.place, end.place, start.better[rule], shift, rule == _FIRST_ROWS)
