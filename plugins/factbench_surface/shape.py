"""What a factual score must be read beside. Neither more nor less of these is better in itself."""

from collections.abc import Sequence
from statistics import fmean

from factbench import Context, Metric, Prediction
from factbench_surface.words import count_words, ngrams, tokens

_NEARLY_ALL = 98


class CopyRate(Metric):
    """The share of an output's word pairs that are also in its source.

    A word pair is two words in a row. Near 100, the system only repeats its source, which is an easy way to
    be factual.
    """

    name = "copy_rate"
    is_default = True
    higher_is_better = None
    bounds = (0, 100)

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[float]:
        rates = [100 * fmean(_copied(tokens(p.source), p.outputs)) for p in predictions]
        is_the_baseline = all(set(p.outputs) == {p.source} for p in predictions)
        if not is_the_baseline and fmean(rates) >= _NEARLY_ALL:
            context.warn("These outputs repeat their sources' words, which wins any factual score.")
        return rates


class Length(Metric):
    """The mean number of words in an output.

    A short output has less room for errors, so compare systems of a like length.
    """

    name = "length"
    is_default = True
    higher_is_better = None
    bounds = (0, None)

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[float]:
        return [fmean(map(count_words, p.outputs)) for p in predictions]


def _copied(source: Sequence[str], outputs: Sequence[str]) -> list[float]:
    """An output of one token has no bigram, so that token is looked up instead."""
    known = {*ngrams(source, 2), *ngrams(source, 1)}
    grams = (ngrams(output, 2) or ngrams(output, 1) for output in map(tokens, outputs))
    return [fmean(gram in known for gram in row) if row else 0.0 for row in grams]
