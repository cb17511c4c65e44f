"""rouge-score's ROUGE, with a tokeniser that keeps letters outside a-z."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from statistics import fmean
from typing import Literal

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

    variant: Literal["f1", "recall", "precision"] = option("f1", "f1, recall or precision")
    stem: bool = option(False, "Apply the Porter stemmer")

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[float]:
        from rouge_score.rouge_scorer import RougeScorer

        scorer = RougeScorer([self.name], tokenizer=_Tokeniser(self.stem))
        figure = "fmeasure" if self.variant == "f1" else self.variant

        def best(output: str, references: Sequence[str]) -> float:
            # The best reference is that of the highest F1; sorting settles ties alike for every file.
            return getattr(scorer.score_multi(sorted(references), output)[self.name], figure)

        return [100 * fmean(best(output, p.references) for output in p.outputs) for p in predictions]


class Rouge1(Rouge):
    """Word overlap with the best reference."""

    name = "rouge1"


class Rouge2(Rouge):
    """Bigram overlap with the best reference."""

    name = "rouge2"


class RougeL(Rouge):
    """The longest common subsequence with the best reference."""

    name = "rougeL"
    is_default = True
