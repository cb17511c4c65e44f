"""The one name that a score has wherever it is shown.

Scores of one metric on one board may be of several variants, which cannot be compared. The dataset's default
variant has the metric's plain name. Each other one says how it differs, as in `factual (judge=llm)`.

If no run on the board has the default variant, the variant that was used first has the plain name. The user's
own default variant goes before the published one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from factbench.plugin.identity import score_code
from factbench.plugin.privacy import public_signature
from factbench.plugin.signatures import signature_parts, split_signature
from factbench.store import Score
from factbench.store.queries import Alike
from factbench.support.digest import digest

_HASH = re.compile(r"(?:withheld-)?([0-9a-f]{6})[0-9a-f]{6,}")
_LONGEST_VALUE = 30
_REASONS = {
    "trained_on": "its judge or metric learnt from other training data",
    "commit": "it used another commit of its model",
    "code": "other code computed it",
    "examples": "it covers other examples",
}


@dataclass(eq=False)
class Variant:
    """Scores that can be compared. The first kind of them speaks for the rest."""

    kinds: list[Alike]
    is_published: bool
    name: str = ""
    #: Why it is apart from the variant that has the plain name.
    reason: str | None = None

    @property
    def head(self) -> Alike:
        return self.kinds[0]

    def admits(self, kind: Alike) -> bool:
        """Any of its kinds may list the other's code. An unrecorded one vouches only as the head."""
        vouching = (own for own in self.kinds if own is self.head or not _is_unrecorded(own))
        return any(_are_comparable(own, kind) for own in vouching)

    @property
    def has_other_code(self) -> bool:
        return self.reason == _REASONS["code"]

    @cached_property
    def facts(self) -> dict[str, str]:
        """All that its signature says."""
        metric, judge = split_signature(public_signature(self.head.signature))
        own = signature_parts(metric)
        judged = signature_parts(judge) if judge else {}
        renamed = {"name": "judge"} | {key: f"judge.{key}" for key in own if key != "name"}
        return own | {renamed.get(key, key): value for key, value in judged.items()}


class ScoreNames:
    """Of one board. They rest on all its scores, so that choosing some runs renames nothing."""

    def __init__(self, own: Iterable[Alike], published: Iterable[Alike] = ()) -> None:
        self._variants: dict[tuple[Any, ...], Variant] = {}
        by_metric: dict[str, list[Variant]] = defaultdict(list)
        for kinds, is_published in ((own, False), (published, True)):
            # The newest code has the longest list of equivalent code.
            newest_first = sorted(kinds, key=lambda kind: kind.newest, reverse=True)
            for kind in sorted(newest_first, key=lambda k: (_is_unrecorded(k), -len(k.code))):
                rivals = by_metric[kind.metric]
                variant = next((one for one in rivals if one.admits(kind)), None)
                if variant is None:
                    rivals.append(variant := Variant([], is_published))
                variant.kinds.append(kind)
                self._variants.setdefault(_key(kind), variant)
        #: By name. A metric's plain name comes before its others.
        self.variants = {variant.name: variant for rivals in by_metric.values() for variant in _named(rivals)}

    def of(self, score: Score) -> str:
        return self._variants[_key(score)].name

    def setting_of(self, score: Score, beside: Iterable[Score]) -> str:
        """What sets it apart from other scores of its metric, as in `protocol=wiseman`. It may be empty."""
        own, *others = (self._variants[_key(one)] for one in (score, *beside))
        keys = dict.fromkeys(key for other in others for key in _telling_keys(own.facts, other.facts))
        return _traits(own, own.facts, [key for key in keys if key in own.facts])


def _key(score: Score | Alike) -> tuple[Any, ...]:
    return score.metric, public_signature(score.signature), score.coverage, score.scheme, score.code


def _is_unrecorded(kind: Alike) -> bool:
    return kind.code.startswith(score_code.UNRECORDED)


def _are_comparable(one: Alike, other: Alike) -> bool:
    return (
        (one.coverage, one.scheme) == (other.coverage, other.scheme)
        and public_signature(one.signature) == public_signature(other.signature)
        and score_code.are_equivalent(one.code, other.code)
    )


def _named(rivals: Sequence[Variant]) -> list[Variant]:
    first_use: dict[str, int] = {}
    runs_covering: Counter[str] = Counter()
    for kind in sorted((kind for variant in rivals for kind in variant.kinds), key=lambda k: k.oldest):
        first_use.setdefault(kind.signature, kind.oldest)
        runs_covering[kind.coverage] += kind.runs

    def claim(variant: Variant) -> tuple[Any, ...]:
        """Of the default's variants the newest is today's. Without any, the first settings keep the name."""
        is_default = any(kind.is_default for kind in variant.kinds)
        age = 0 if is_default else first_use[variant.head.signature]
        head = variant.head
        return (
            not is_default,
            variant.is_published,
            -runs_covering[head.coverage],
            -head.n,
            age,
            _is_unrecorded(head),
        )

    newest_first = sorted(rivals, key=lambda variant: max(k.newest for k in variant.kinds), reverse=True)
    plain, *others = sorted(newest_first, key=claim)
    plain.name = plain.head.metric
    facts = {variant: _facts_beside(variant, plain) for variant in rivals}
    namesakes = defaultdict(list)
    for variant in others:
        keys = _telling_keys(facts[variant], facts[plain])
        namesakes[_name(variant, facts[variant], keys)].append((variant, keys))
    for alike in namesakes.values():
        differing = [key for key in facts[alike[0][0]] if len({facts[one].get(key) for one, _ in alike}) > 1]
        for place, (variant, keys) in enumerate(alike):
            among = [key for key in differing if place or key != "code"]  # the first has the newest code
            variant.name = _name(variant, facts[variant], list(dict.fromkeys([*keys, *among])))
            variant.reason = next((_REASONS[key] for key in keys if key in _REASONS), None)
    names = [variant.name for variant in others]
    for variant in others:
        if names.count(variant.name) > 1:  # they differ in what was cut short
            variant.name = f"{variant.name[:-1]} {digest(_key(variant.head))[:6]})"
    return [plain, *others]


def _facts_beside(variant: Variant, plain: Variant) -> dict[str, str]:
    head = variant.head
    code = plain.head.code if score_code.are_equivalent(head.code, plain.head.code) else head.code
    return variant.facts | {"code": " ".join(score_code.own_hashes(code)), "examples": head.coverage}


def _telling_keys(own: Mapping[str, str], plain: Mapping[str, str]) -> list[str]:
    """The facts that differ, less those that follow from another."""
    keys = [key for key in {**own, **plain} if own.get(key) != plain.get(key)]
    if "judge" in keys:
        return ["judge", *(key for key in ("model", "samples", "examples") if key in keys and key in own)]
    follow = {"commit", "served"} if "model" in keys else set()
    follow |= {"code"} if set(keys) - {"code", "examples"} else set()
    return [key for key in keys if key not in follow] or ["examples"]


def _name(variant: Variant, facts: Mapping[str, str], keys: Sequence[str]) -> str:
    """It has no comma, so that it can stand in a list after --metric."""
    return f"{variant.head.metric} ({_traits(variant, facts, keys)})"


def _traits(variant: Variant, facts: Mapping[str, str], keys: Sequence[str]) -> str:
    def trait(key: str) -> str:
        value = facts.get(key, "none")
        if key == "code":
            return "unrecorded code" if _is_unrecorded(variant.head) else f"other code {digest(value)[:6]}"
        if key == "examples":
            return f"{variant.head.n} examples"
        value = hashed[1] if (hashed := _HASH.fullmatch(value)) else value.rpartition("/")[2]
        return f"{key}={value[:_LONGEST_VALUE].replace(',', '+')}"

    return " ".join(map(trait, keys))
