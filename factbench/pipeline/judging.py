"""A critic as a run's judge: prepared once, never asked twice, and never trusted blindly."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from factbench.pipeline.asking import Asker, Question
from factbench.pipeline.sourceless import is_sourceless, sourceless_verdict
from factbench.pipeline.traces import TracingContext
from factbench.pipeline.verdict_cache import VerdictCache
from factbench.plugin import options
from factbench.plugin.contract import Critic
from factbench.plugin.identity.plugin import Identity
from factbench.plugin.parts import parts_as_json
from factbench.plugin.values import Input, Unjudged, Unread, Verdict
from factbench.support.digest import digest
from factbench.support.errors import PluginFault, describe

_MOST_PAIRS_AT_ONCE = 256
_LEAST_PAIRS_AT_ONCE = 32
_CHARACTERS_AT_ONCE = 100_000
_LONG_SOURCE = 500
_MOST_REASONS = 3
_NO_SUPPORT = Verdict(support=0.0)


class Judge:
    def __init__(self, critic: Critic, context: TracingContext) -> None:
        self.critic, self._context = critic, context
        self._asker = Asker(critic)
        #: None until the critic is prepared.
        self._identity: Identity | None = None
        #: The pairs that the critic itself was asked about, not the cache, and the time that it took.
        self.asked, self.seconds = 0, 0.0
        self._known: dict[str, Verdict | None] = {}
        #: They are not cached, since a reason may pass, as a reply that was cut off does.
        self._reasons: dict[str, str] = {}
        self._tells_contradictions = False
        self._fault: PluginFault | None = None

    @property
    def identity(self) -> Identity:
        assert self._identity
        return self._identity

    @property
    def signature(self) -> str:
        """Empty until the critic is prepared."""
        return self._identity.signature() if self._identity else ""

    @property
    def guides(self) -> list[list[str]]:
        """The fingerprints of each critic that this one asked."""
        return self._context.guides

    @property
    def critics(self) -> list[str]:
        """The models of this critic, and of each that it asked."""
        return [self.identity.model, *self._context.traces.critics]

    @property
    def has_lost_texts(self) -> bool:
        """Whether any is unread, or makes no claim."""
        return not all(verdict and verdict.makes_claim for verdict in self._known.values())

    @property
    def first_error(self) -> Exception | None:
        return self._asker.first_error

    def verdicts(self, inputs: Sequence[Input], texts: Sequence[str]) -> list[Verdict | None]:
        if self._fault:
            raise self._fault
        pairs = list(zip(inputs, texts, strict=True))
        keys = [_key(*pair) for pair in pairs]
        written = {key: pair for key, pair in zip(keys, pairs, strict=True) if pair[1].strip()}
        try:
            self._prepare()
            self._learn({key: pair for key, pair in written.items() if not is_sourceless(pair[0])})
        except Exception as error:
            self._fault = PluginFault(f"The judge {self.critic.name} failed: {describe(error)}")
            raise self._fault from error
        for key in written.keys() - self._known.keys():
            self._known[key] = sourceless_verdict(*written[key], self._tells_contradictions)
        return [
            self._known[key] if text.strip() else _NO_SUPPORT for key, text in zip(keys, texts, strict=True)
        ]

    def as_loss(self) -> Verdict:
        """What a text that the critic cannot read counts as, in a score: no better than an empty one."""
        return Unread(0.0, contradiction=1.0 if self._tells_contradictions else None)

    def as_scored(self, verdict: Verdict) -> Verdict:
        """Nor may a text that makes no claim do better, or refusing would win."""
        return verdict if verdict.makes_claim else Verdict(0.0, (), self.as_loss().contradiction, False)

    def reason(self, item: Input, text: str) -> str | None:
        """Why the critic left a text unjudged, if it said."""
        return self._reasons.get(_key(item, text)) if self._reasons else None

    def reasons(self, pairs: Iterable[Question]) -> str:
        """The commonest, to follow a warning's sentence."""
        counts = Counter(filter(None, (self.reason(*pair) for pair in pairs)))
        told = "".join(f" For {count:,}: {reason}" for reason, count in counts.most_common(_MOST_REASONS))
        return told + " There are other reasons too." * (len(counts) > _MOST_REASONS)

    def known(self, item: Input, text: str) -> Verdict | None:
        """A verdict that was already given, as a run stores it."""
        if not text.strip():
            return _NO_SUPPORT
        return self._known[key] or self.as_loss() if (key := _key(item, text)) in self._known else None

    def _prepare(self) -> None:
        if self._identity is None:
            self.critic.prepare(self._context)
            self._identity = Identity.of(self.critic, self._context, self._context.trained_on)

    def _cache(self) -> VerdictCache:
        """Its key is made anew each time, since a critic may read more of its context as it judges."""
        context, traces = self._context, self._context.traces
        exact = [options.values(self.critic), self.identity.codes[0], context.arithmetic]
        key = digest([self.signature, *exact, traces.read, sorted(traces.dependencies)])
        return VerdictCache(key, context.say_once, is_paid=self.critic.is_remote)

    def _learn(self, pairs: dict[str, Question]) -> None:
        cached = self._cache().get([key for key in pairs if key not in self._known])
        self._keep(cached)
        self._asker.readable = self._asker.readable or next(map(pairs.__getitem__, cached), None)
        lengths = {key: len(item.source) + len(text) for key, (item, text) in pairs.items()}
        # The keys make the order independent of the dataset's.
        todo = sorted(pairs.keys() - self._known.keys(), key=lambda key: (*_place(*pairs[key]), key))
        # Documents go in smaller parts, so that progress shows and an interruption loses little.
        fitting = _CHARACTERS_AT_ONCE * len(todo) // max(sum(lengths[key] for key in todo), 1)
        size = min(max(fitting, _LEAST_PAIRS_AT_ONCE), _MOST_PAIRS_AT_ONCE)
        parts = [todo[first : first + size] for first in range(0, len(todo), size)]
        with self._context.progress("Judging", len(todo)) as advance:
            # Short and long parts alternate, which keeps the estimate of the time left fair.
            for number in range(len(parts)):
                part = parts[~(number // 2) if number % 2 else number // 2]
                started = time.perf_counter()
                answers = dict(zip(part, self._asker.verdicts([pairs[key] for key in part]), strict=True))
                verdicts = {key: a if isinstance(a, Verdict) else None for key, a in answers.items()}
                self._reasons |= {key: a.reason for key, a in answers.items() if isinstance(a, Unjudged)}
                self.asked += len(part)
                self.seconds += time.perf_counter() - started
                self._keep(verdicts)
                self._cache().put({key: verdict for key, verdict in verdicts.items() if verdict})
                advance(len(part))

    def _keep(self, verdicts: Mapping[str, Verdict | None]) -> None:
        self._known |= verdicts
        self._tells_contradictions |= any(v and v.contradiction is not None for v in verdicts.values())


def _place(item: Input, text: str) -> tuple[int, str]:
    """Similar lengths batch well. A long source's texts stay together, so that a critic can read it once."""
    if len(item.source) > _LONG_SOURCE:
        return len(item.source), item.source
    return len(item.source) + len(text), ""


def _key(item: Input, text: str) -> str:
    parts = parts_as_json(item)
    more = [item.question, parts] if item.question or parts else []
    return digest([item.id, item.source, item.records, text, *more])
