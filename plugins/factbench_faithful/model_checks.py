"""The checks that need a model: whether an output is fluent, and whether an answer keeps to its question."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from factbench import Context
from factbench.prose import words
from factbench_faithful.questions import asks_for_steps, is_vague
from factbench_faithful.rules import Attempt, Fault
from factbench_faithful.wording import Wording

if TYPE_CHECKING:
    from factbench.nn import LanguageModel
    from factbench_faithful.relevance import Relevance

# The limits below fit these weights.
_LANGUAGE_MODEL = ("distilbert/distilgpt2", "2290a62682d06624634c1f46a6ad5be0f47f38aa")
_RANKER = ("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a")

# In nats a token. An output made of its source's words has a lower limit, which falls as it gets longer.
_MOST_LOSS, _MOST_REARRANGED_LOSS, _LOSS_OF_LONG_TEXT, _LOSS_OF_OPENING = 6.2, 5.25, 4.4, 18
_MOST_LOSS_OF_LIST = 6.8
_LEAST_NEW_WORDS, _MOST_REPEATED = 0.15, 0.45
#: Jargon and other languages surprise the model, so an output may be this much harder than its source.
_BEYOND_SOURCE = 0.5
#: Dense text surprises the model too. But unlike scrambled text, it is this much harder when read backwards.
_LEAST_WORTH_OF_ORDER = 2.7
_WORDS_OF_SAMPLE, _WORDS_OF_SHORT_ANSWER, _WORDS_OF_SHORT_QUOTE = 80, 8, 40
# In the ranker's log-odds.
_LEAST_RELEVANCE, _LEAST_RELEVANCE_OF_QUOTED = -10, -6
_ITEM = re.compile(r" *(?:[-*•]|\d+[.)]) ")


class ModelChecks:
    """Each model is loaded on first need."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def fluency_faults(self, attempts: Sequence[Attempt]) -> list[Fault | None]:
        tried = {n: a for n, a in enumerate(attempts) if _is_prose(a)}
        losses = dict(zip(tried, self._losses([a.text.strip() for a in tried.values()]), strict=True))
        doubted = [n for n, (loss, tokens) in losses.items() if loss > _most_loss(tried[n], tokens)]
        sources = self._losses([_opening(tried[n].item.source) for n in doubted])
        garbled = {
            n for n, (own, _) in zip(doubted, sources, strict=True) if losses[n][0] > own + _BEYOND_SOURCE
        }
        # One short sentence is too little to tell by.
        dense = [n for n in sorted(garbled) if tried[n].task != "restatement" and losses[n][0] <= _MOST_LOSS]
        backwards = self._losses([" ".join(reversed(tried[n].text.split())) for n in dense])
        garbled -= {
            n
            for n, (loss, _) in zip(dense, backwards, strict=True)
            if loss >= losses[n][0] + _LEAST_WORTH_OF_ORDER
        }
        return ["garbled" if n in garbled or _repeats_itself(a) else None for n, a in enumerate(attempts)]

    def relevance_faults(self, attempts: Sequence[Attempt]) -> list[Fault | None]:
        parts = list(map(_parts_to_rank, attempts))
        pairs = [(a.item.question, part) for a, own in zip(attempts, parts, strict=True) for part in own]
        scores = iter(self._ranker.scores(pairs) if pairs else [])
        return [
            _relevance_fault(a, own, list(islice(scores, len(own))))
            for a, own in zip(attempts, parts, strict=True)
        ]

    def _losses(self, texts: Sequence[str]) -> list[tuple[float, int]]:
        """Each text's loss a token, and its tokens."""
        found = self._language_model.losses(set(texts), self._context) if texts else {}
        return [(found[text][0] / found[text][1], found[text][1]) for text in texts]

    @cached_property
    def _language_model(self) -> LanguageModel:
        from factbench.nn import LanguageModel

        return LanguageModel(*_LANGUAGE_MODEL)

    @cached_property
    def _ranker(self) -> Relevance:
        from factbench_faithful.relevance import Relevance

        return Relevance(*_RANKER, self._context.device)


def _is_prose(attempt: Attempt) -> bool:
    """Whether the model, which knows English sentences, can tell if it is garbled."""
    said, source = attempt.said, attempt.source
    if attempt.task == "answer" and (len(said) < _WORDS_OF_SHORT_ANSWER or _has_code(attempt)):
        return False
    is_translated = not said.is_english and len(said.content & source.content) < len(said.content) / 2
    return attempt.task == "restatement" or not (source.is_english and is_translated)


def _has_code(attempt: Attempt) -> bool:
    return sum(map(len, attempt.text.split("```")[1:-1:2])) > len(attempt.text) / 3


def _most_loss(attempt: Attempt, tokens: int) -> float:
    lines = attempt.text.strip().splitlines()
    if attempt.task != "restatement" and sum(map(bool, map(_ITEM.match, lines))) > max(1, len(lines) / 2):
        return _MOST_LOSS_OF_LIST
    said, known = attempt.said.without_padding, set(attempt.source.tokens)
    if sum(token not in known for token in said.tokens) >= _LEAST_NEW_WORDS * len(said):
        return _MOST_LOSS
    return min(_MOST_REARRANGED_LOSS, _LOSS_OF_LONG_TEXT + _LOSS_OF_OPENING / tokens)


def _opening(source: str) -> str:
    found = words(source[: 30 * _WORDS_OF_SAMPLE])[:_WORDS_OF_SAMPLE]
    return source[: found[-1][1] + 1] if found else source[:_WORDS_OF_SAMPLE]


def _repeats_itself(attempt: Attempt) -> bool:
    """A language model finds the second time easy, so repeating would hide a scrambled text."""
    size = 2 if attempt.task == "restatement" else 5  # longer outputs repeat phrases with good reason
    grams = Wording.of(attempt.text).grams(size)
    return len(grams) - len(set(grams)) > _MOST_REPEATED * len(grams)


def _parts_to_rank(attempt: Attempt) -> Sequence[str]:
    """A quote's or stock answer's sentences, or a whole answer. Nothing if its words settle it."""
    asked = Wording.of(attempt.item.question)
    if attempt.task != "answer" or not asked.content or not attempt.source.is_english:
        return []
    said, source = attempt.said, attempt.item.source
    had_choice = attempt.has_long_source or "\n\n" in source
    is_long_quote = had_choice and attempt.is_quoted and len(said) > _WORDS_OF_SHORT_QUOTE
    if (is_long_quote and attempt.claims[1:]) or (attempt.is_stock and attempt.claims[2:]):
        return attempt.claims
    if attempt.completes_question or is_vague(attempt.item.question) or not said.is_english:
        return []
    if len(asked.content & said.content) >= len(asked.content) / 2:
        return []
    return [] if attempt.states_a_bearing_sentence else [" ".join(attempt.claims)]


def _relevance_fault(attempt: Attempt, parts: Sequence[str], scores: Sequence[float]) -> Fault | None:
    if scores and max(scores) < _LEAST_RELEVANCE:
        return "no answer"
    off_topic = sum(
        len(p) for p, score in zip(parts, scores, strict=True) if score < _LEAST_RELEVANCE_OF_QUOTED
    )
    # A step like "Rinse it" does not show its topic.
    tolerated = 0.45 if asks_for_steps(attempt.item.question) else 0.25
    return "copied" if parts[1:] and off_topic > tolerated * sum(map(len, parts)) else None
