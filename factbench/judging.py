"""A critic as a run's judge: prepared once, never asked twice, and never trusted blindly."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from factbench import options
from factbench.errors import PluginFault, describe
from factbench.hashing import code_hash, digest
from factbench.interfaces import Critic
from factbench.isolation import attempt, one_each
from factbench.records import Claim, Input, Verdict
from factbench.signatures import fingerprint, identity, signature
from factbench.verdict_cache import VerdictCache, normalised

if TYPE_CHECKING:
    from factbench.workbench import PluginContext

_MOST_PAIRS_AT_ONCE = 256
_LEAST_PAIRS_AT_ONCE = 32
_CHARACTERS_AT_ONCE = 100_000
_NO_SUPPORT = Verdict(support=0.0)


class Judge:
    def __init__(self, critic: Critic, context: PluginContext) -> None:
        self.critic, self._context = critic, context
        code_hash(type(critic))  # now, as its files may be edited while a system trains
        #: All are empty until the critic is prepared.
        self.signature = self.identity = self.fingerprint = ""
        self.first_error: Exception | None = None
        #: The pairs that the critic itself was asked about, not the cache, and the time that it took.
        self.asked, self.seconds = 0, 0.0
        self._known: dict[str, Verdict | None] = {}
        self._cache: VerdictCache
        self._fault: PluginFault | None = None

    def verdicts(self, inputs: Sequence[Input], texts: Sequence[str]) -> list[Verdict | None]:
        if self._fault:
            raise self._fault
        pairs = list(zip(inputs, texts, strict=True))
        keys = [_key(*pair) for pair in pairs]
        try:
            self._prepare()
            self._learn({key: pair for key, pair in zip(keys, pairs, strict=True) if pair[1].strip()})
        except Exception as error:
            self._fault = PluginFault(f"The judge {self.critic.name} failed: {describe(error)}")
            raise self._fault from error
        return [
            self._known[key] if text.strip() else _NO_SUPPORT for key, text in zip(keys, texts, strict=True)
        ]

    def known(self, item: Input, text: str) -> Verdict | None:
        """A verdict that was already given."""
        return self._known.get(_key(item, text)) if text.strip() else _NO_SUPPORT

    def _prepare(self) -> None:
        if self.signature:
            return
        critic, context = self.critic, self._context
        critic.prepare(context)
        self.identity, self.fingerprint = identity(critic, context), fingerprint(critic, context)
        self.signature = signature(critic, context, trained_on=context.trained_on)
        key = [self.signature, options.values(critic), code_hash(type(critic)), context.arithmetic]
        self._cache = VerdictCache(digest(key), context.bench.journal.say_once)

    def _learn(self, pairs: dict[str, tuple[Input, str]]) -> None:
        self._known |= self._cache.get([key for key in pairs if key not in self._known])
        lengths = {key: len(item.source) + len(text) for key, (item, text) in pairs.items()}
        # Similar lengths batch well, and the keys make the order independent of the dataset's.
        todo = sorted(pairs.keys() - self._known.keys(), key=lambda key: (lengths[key], key))
        # Documents go in smaller parts, so that progress shows and an interruption loses little.
        fitting = _CHARACTERS_AT_ONCE * len(todo) // max(sum(lengths[key] for key in todo), 1)
        size = min(max(fitting, _LEAST_PAIRS_AT_ONCE), _MOST_PAIRS_AT_ONCE)
        parts = [todo[first : first + size] for first in range(0, len(todo), size)]
        with self._context.progress("Judging", len(todo)) as advance:
            # Short and long parts alternate, which keeps the estimate of the time left fair.
            for number in range(len(parts)):
                part = parts[~(number // 2) if number % 2 else number // 2]
                started = time.perf_counter()
                verdicts, error = attempt(
                    self._ask, [pairs[key] for key in part], any(self._known.values()), independent=True
                )
                self.asked += len(part)
                self.seconds += time.perf_counter() - started
                self.first_error = self.first_error or error
                self._known |= zip(part, verdicts, strict=True)
                self._cache.put({key: v for key, v in zip(part, verdicts, strict=True) if v is not None})
                advance(len(part))

    def _ask(self, pairs: Sequence[tuple[Input, str]]) -> list[Verdict | None]:
        answers = self.critic.judge([item for item, _ in pairs], [text for _, text in pairs])
        return [checked_verdict(answer) for answer in one_each(answers, len(pairs), "it", "verdicts")]


def checked_verdict(verdict: Any) -> Verdict | None:
    if verdict is None:
        return None
    if not isinstance(verdict, Verdict):
        raise PluginFault(f"it must return factbench.Verdict or None, not {type(verdict).__name__}.")
    if not all(isinstance(claim, Claim) for claim in verdict.claims):
        raise PluginFault("a verdict's claims must be a tuple of factbench.Claim.")
    for probability in (verdict.support, verdict.contradiction or 0, *(c.support for c in verdict.claims)):
        if not hasattr(probability, "__float__"):
            raise PluginFault(f"a support must be a number from 0 to 1, not {type(probability).__name__}.")
        if not 0 <= probability <= 1:
            # NaN is one pair's bad luck. Another number means that all are on the wrong scale.
            fault = ValueError if math.isnan(probability) else PluginFault
            raise fault(f"a verdict's probabilities must lie in 0..1, and one is {probability}.")
    for claim in verdict.claims:
        for span in (claim.span, *filter(None, [claim.evidence]), *claim.more_evidence):
            if not (
                isinstance(span, tuple | list) and [hasattr(end, "__index__") for end in span] == [True] * 2
            ):
                raise PluginFault("a claim's span and evidence must be (start, end), as whole numbers.")
    return normalised(verdict)


def _key(item: Input, text: str) -> str:
    return digest([item.id, item.source, item.records, text])
