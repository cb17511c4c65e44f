"""Signs that outputs are broken, which a judge's score alone can hide."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from factbench.plugin.values import Prediction

SHOWN = 3
FEW_SOURCES = 30
_TOO_FEW = (
    f"With fewer than {FEW_SOURCES} sources, a score is less sure than its interval says. "
    "Score more examples before you rely on it."
)
_SENTENCE_END = re.compile(r"""[.!?…。！？؟।]["'”’)\]\s]*$""")


class Symptom(NamedTuple):
    message: str
    #: [position, sample] of outputs that show it.
    suspects: list[list[int]]
    #: Whether any other system's outputs for these examples would have it too.
    is_of_the_data: bool = False


def examine(predictions: Sequence[Prediction]) -> Iterator[Symptom]:
    texts = [
        (p, s, text) for p, prediction in enumerate(predictions) for s, text in enumerate(prediction.outputs)
    ]

    def where(test: Callable[[str], bool]) -> list[list[int]]:
        return [[position, sample] for position, sample, text in texts if test(text)]

    def symptom(what: str, found: list[list[int]]) -> Symptom:
        first_per_input = {position: [position, sample] for position, sample in reversed(found)}
        shown = sorted(first_per_input.values())[:SHOWN] if 2 * len(found) > len(texts) else []
        return Symptom(f"{len(found):,} of {len(texts):,} outputs {what}.", shown)

    if empty := where(lambda text: not text.strip()):
        yield symptom("are empty; they are scored, and earn no support", empty)
    uses = Counter(text for _, text in {(predictions[p].source, text) for p, _, text in texts})
    references = [text for prediction in predictions for text in prediction.references]
    models = references or [prediction.source for prediction in predictions]
    ends_sentences = 2 * sum(not _is_cut_off(text) for text in models) > len(models)
    checks: dict[str, Callable[[str], bool]] = {
        "are repetitive: they loop over the same words": _loops,
        "are repetitive: the same text answers three sources or more": lambda t: (
            bool(t.strip()) and uses[t] > 2
        ),
        "look cut off: they stop in mid-sentence": lambda text: ends_sentences and _is_cut_off(text),
    }
    for what, test in checks.items():
        if 2 * len(found := where(test)) > len(texts):
            yield symptom(what, found)
    if len({prediction.source for prediction in predictions}) < FEW_SOURCES:
        yield Symptom(_TOO_FEW, [], is_of_the_data=True)


def _loops(text: str) -> bool:
    words = text.lower().split()
    pairs = list(zip(words, words[1:], strict=False))  # noqa: RUF007
    return len(pairs) >= 3 and 2 * len(set(pairs)) <= len(pairs)


def _is_cut_off(text: str) -> bool:
    return bool(text.strip()) and not _SENTENCE_END.search(text.rstrip()[-20:])
