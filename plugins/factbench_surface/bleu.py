"""sacrebleu's corpus metrics, split into statistics per input and a score of their sums.

`bleu` is smoothed only where an order has no match at all, so on a whole split it equals unsmoothed BLEU-4.
`bleu1`, `bleu2` and `bleu3` are never smoothed.
"""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

from factbench import Context, Metric, Prediction, option
from factbench_surface.words import is_mostly_unspaced

_TOKENISED_OUTPUTS = 100
_PUNCTUATION = re.compile(r"( ?)[.,?!](?!\S)")


class Sacrebleu(Metric):
    needs = ("references",)
    bounds = (0, 100)

    @abstractmethod
    def _build(self) -> Any: ...

    @cached_property
    def _scorer(self) -> Any:
        return self._build()

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[list[float]]:
        return list(map(self._statistics, predictions))

    def reduce(self, totals: Sequence[float], count: int) -> float:
        # Identical texts come to 100.00000000000004.
        return min(100.0, self._scorer._compute_score_from_stats([float(total) for total in totals]).score)

    def _statistics(self, prediction: Prediction) -> list[float]:
        """Each sample is one segment of the corpus."""
        # sacrebleu takes one stream per reference. chrF breaks ties by their order, so they are sorted.
        streams = [[text] * len(prediction.outputs) for text in sorted(prediction.references)]
        segments = self._scorer._extract_corpus_statistics(prediction.outputs, streams)
        return [sum(column) for column in zip(*segments, strict=True)]


@dataclass
class Tokenised(Metric):
    """The options of every metric that uses BLEU's tokens."""

    tokenize: Literal["13a", "intl", "zh", "char", "none"] = option("13a", "sacrebleu's tokeniser")
    lowercase: bool = option(False, "Ignore case")

    def _bleu(self, order: int, **more: Any) -> Any:
        from sacrebleu.metrics.bleu import BLEU

        return BLEU(self.lowercase, force=True, tokenize=self.tokenize, max_ngram_order=order, **more)

    def _check_tokeniser(self, predictions: Sequence[Prediction], context: Context) -> None:
        outputs = [text for prediction in predictions for text in prediction.outputs]
        if self.tokenize not in ("zh", "char") and is_mostly_unspaced(outputs):
            context.warn(
                f"The {self.tokenize} tokeniser needs spaces between words, so {self.name} is unreliable. "
                f"Use --set metric.{self.name}.tokenize=zh, or char."
            )
        split_stops = sum(text.endswith(" .") for text in outputs)
        if self.tokenize != "none" and split_stops >= max(_TOKENISED_OUTPUTS, len(outputs) / 10):
            context.warn("Many outputs end in ' .', so they look tokenised. BLEU expects ordinary text.")


def _look_tokenised(texts: Sequence[str]) -> bool | None:
    """Whether most stops, commas and question marks stand apart from their words; `None` without any."""
    spaces = [space for text in texts for space in _PUNCTUATION.findall(text)]
    return 2 * spaces.count(" ") > len(spaces) if spaces else None


@dataclass
class CorpusBleu(Tokenised, Sacrebleu):
    order: ClassVar[int]
    smoothing: ClassVar[str] = "none"

    def _build(self) -> Any:
        return self._bleu(self.order, smooth_method=self.smoothing)

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[list[float]]:
        self._check_tokeniser(predictions, context)
        if self.tokenize == "none":
            self._check_tokens_agree(predictions, context)
        return super().measure(predictions, context)

    def _check_tokens_agree(self, predictions: Sequence[Prediction], context: Context) -> None:
        references = [text for prediction in predictions for text in prediction.references]
        outputs = [text for prediction in predictions for text in prediction.outputs]
        if _look_tokenised(references) and _look_tokenised(outputs) is False:
            context.warn(
                f"The references look tokenised (' .' and ' ,') and the outputs do not, so {self.name} with "
                "tokenize=none is unfairly low. Tokenise the outputs alike, or use "
                f"--set metric.{self.name}.tokenize=13a with lowercase=true for a score that is not "
                "comparable with published ones."
            )


class Bleu(CorpusBleu):
    """How well phrases of up to 4 words match the references' (BLEU-4).

    A reference is an output that a person wrote for the same source. This score compares wording, and does
    not check facts. sacrebleu computes it over all outputs together, and marks down short ones.
    """

    name = "bleu"
    is_default = True
    order = 4
    smoothing = "exp"


class Bleu1(CorpusBleu):
    """How well single words match the references' (BLEU-1).

    A reference is an output that a person wrote for the same source. This score compares wording, and does
    not check facts. sacrebleu computes it over all outputs together, and marks down short ones.
    """

    name = "bleu1"
    order = 1


class Bleu2(CorpusBleu):
    """How well words and word pairs match the references' (BLEU-2).

    A reference is an output that a person wrote for the same source. This score compares wording, and does
    not check facts. sacrebleu computes it over all outputs together, and marks down short ones.
    """

    name = "bleu2"
    order = 2


class Bleu3(CorpusBleu):
    """How well phrases of up to 3 words match the references' (BLEU-3).

    A reference is an output that a person wrote for the same source. This score compares wording, and does
    not check facts. sacrebleu computes it over all outputs together, and marks down short ones.
    """

    name = "bleu3"
    order = 3


@dataclass
class Chrf(Sacrebleu):
    """How well short runs of letters match the references' (chrF).

    A reference is an output that a person wrote for the same source. This score compares wording, and does
    not check facts. sacrebleu computes it over all outputs together.
    """

    name = "chrf"
    is_default = True

    word_order: int = option(0, "Word n-grams to add; 2 gives chrF++", minimum=0, maximum=6)
    lowercase: bool = option(False, "Ignore case")

    def _build(self) -> Any:
        from sacrebleu.metrics.chrf import CHRF

        return CHRF(word_order=self.word_order, lowercase=self.lowercase)
