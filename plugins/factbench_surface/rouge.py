"""rouge-score's ROUGE, with a tokeniser that keeps letters outside a-z."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean
from typing import Literal

from factbench import Context, Metric, Prediction, option
from factbench_surface.words import words


class _Tokeniser:
    def __init__(self, stem: bool) -> None:
        from nltk.stem.porter import PorterStemmer

        self._stem = cache(PorterStemmer().stem) if stem else None

    def tokenize(self, text: str) -> list[str]:
        # rouge-score leaves words of up to three letters unstemmed.
        return [self._stem(word) if self._stem and len(word) > 3 else word for word in words(text)]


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
