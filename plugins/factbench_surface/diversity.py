"""How much an input's samples differ from each other."""

from collections.abc import Callable, Sequence
from functools import cache
from statistics import fmean
from typing import ClassVar

from factbench import Context, Metric, Prediction
from factbench_surface.bleu import Bleu2, Tokenised
from factbench_surface.likeness import self_bleu2
from factbench_surface.words import ngrams, tokens


class SelfBleu2(Tokenised):
    """How alike the outputs for one source are.

    It is the BLEU-2 of each output against the others for its source. At 100 they are all the same. A source
    with an empty output counts as 100.
    """

    name = "self_bleu2"
    is_default = True
    higher_is_better = False
    compares_samples = True
    minimum_samples = 2
    bounds = (0, 100)
    punishes_empty = True

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[float]:
        self._check_tokeniser(predictions, context)
        split = self._splitter()
        return [
            # A missing text might have matched any other.
            self_bleu2(list(map(split, p.outputs))) if all(text.strip() for text in p.outputs) else 100.0
            for p in predictions
        ]

    def _splitter(self) -> Callable[[str], list[str]]:
        prepare = self._bleu(2)._preprocess_segment
        of_word = cache(lambda word: prepare(word).split())

        def split(text: str) -> list[str]:
            # Of 13a's slow rules, only that for a hyphen at a line's end looks beyond a word.
            if self.tokenize != "13a" or "\n" in text:
                return prepare(text).split()
            found: list[str] = []
            for word in (text.lower() if self.lowercase else text).split():
                found += (word,) if word.isalnum() else of_word(word)
            return found

        return split


class BleuHa2(Bleu2):
    """Quality and variety in one figure.

    It is the harmonic mean of bleu2 and 100 - self_bleu2, so it is high only if both are.
    """

    name = "bleu_ha2"
    compares_samples = True
    minimum_samples = 2

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[list[float]]:
        likeness = SelfBleu2(self.tokenize, self.lowercase).measure(predictions, context)
        return [
            [*row, alike] for row, alike in zip(super().measure(predictions, context), likeness, strict=True)
        ]

    def reduce(self, totals: Sequence[float], count: int) -> float:
        quality, diversity = super().reduce(totals[:-1], count), max(0.0, 100 - totals[-1] / count)
        return 2 * quality * diversity / (quality + diversity) if quality + diversity else 0.0


class Distinct(Metric):
    order: ClassVar[int]
    compares_samples = True
    bounds = (0, 100)
    punishes_empty = True

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[float]:
        return [self._share(prediction.outputs) for prediction in predictions]

    def _share(self, outputs: Sequence[str]) -> float:
        grams = [gram for text in outputs for gram in ngrams(tokens(text), self.order)]
        written = fmean(bool(text.strip()) for text in outputs)  # an empty sample adds no variety
        return 100 * written * len(set(grams)) / len(grams) if grams else 0.0


class Distinct1(Distinct):
    """The share of different words among all words of the outputs for one source.

    With one output for each source, it only shows how little an output repeats itself.
    """

    name = "distinct1"
    order = 1


class Distinct2(Distinct):
    """The share of different word pairs among all those of the outputs for one source.

    With one output for each source, it only shows how little an output repeats itself.
    """

    name = "distinct2"
    order = 2
