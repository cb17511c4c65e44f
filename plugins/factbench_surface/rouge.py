"""rouge-score's ROUGE, with a tokeniser that keeps letters outside a-z."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from operator import attrgetter
from statistics import fmean
from typing import Any, Literal

from factbench import Context, Metric, Prediction, option
from factbench_surface.words import words


@cache
def _stemmer() -> Callable[[str], str]:
    """One for all three metrics, since stemming takes longer than scoring."""
    from nltk.stem.porter import PorterStemmer

    stem = PorterStemmer().stem
    # rouge-score leaves words of up to three letters unstemmed.
    return lru_cache(1 << 17)(lambda word: stem(word) if len(word) > 3 else word)


@dataclass(frozen=True)
class _Tokeniser:
    stem: bool

    def tokenize(self, text: str) -> list[str]:
        return list(map(_stemmer(), words(text))) if self.stem else words(text)


@dataclass
class Rouge(Metric):
    needs = ("references",)
    bounds = (0, 100)
    punishes_empty = True

    variant: Literal["f1", "recall", "precision"] = option("f1", "f1, recall or precision")
    stem: bool = option(False, "Apply the Porter stemmer")

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[float]:
        score = self._scorer(_Tokeniser(self.stem))
        figure = "fmeasure" if self.variant == "f1" else self.variant

        def best(output: str, references: Sequence[str]) -> float:
            # The best reference is that of the highest F1; sorting settles ties alike for every file.
            scores = (score(reference, output) for reference in sorted(references))
            return getattr(max(scores, key=attrgetter("fmeasure")), figure)

        return [100 * fmean([best(output, p.references) for output in p.outputs]) for p in predictions]

    def _scorer(self, tokeniser: _Tokeniser) -> Callable[[str, str], Any]:
        """From a reference and an output to rouge-score's Score."""
        from rouge_score.rouge_scorer import RougeScorer

        scorer = RougeScorer([self.name], tokenizer=tokeniser)
        return lambda reference, output: scorer.score(reference, output)[self.name]


class Rouge1(Rouge):
    """How many words an output shares with its reference (ROUGE-1).

    A reference is an output that a person wrote for the same source. Of several, the closest counts. This
    score compares wording, and does not check facts.
    """

    name = "rouge1"


class Rouge2(Rouge):
    """How many word pairs an output shares with its reference (ROUGE-2).

    A reference is an output that a person wrote for the same source. Of several, the closest counts. This
    score compares wording, and does not check facts.
    """

    name = "rouge2"


class RougeL(Rouge):
    """How many words an output shares with its reference, in order (ROUGE-L).

    A reference is an output that a person wrote for the same source. Of several, the closest counts. This
    score compares wording, and does not check facts.
    """

    name = "rougeL"
    is_default = True

    def _scorer(self, tokeniser: _Tokeniser) -> Callable[[str, str], Any]:
        """rouge-score finds the subsequence in a Python loop over all pairs of words."""
        from rapidfuzz.distance import LCSseq
        from rouge_score.scoring import Score, fmeasure

        def score(reference: str, output: str) -> Any:
            expected, given = tokeniser.tokenize(reference), tokeniser.tokenize(output)
            shared = LCSseq.similarity(expected, given)
            precision, recall = shared / max(len(given), 1), shared / max(len(expected), 1)
            return Score(precision, recall, fmeasure(precision, recall))

        return score
