"""Fluency, as a pretrained language model sees it.

The score is exp(total loss / total tokens), computed in float32.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import factbench
from factbench import Context, Prediction, option

if TYPE_CHECKING:
    from factbench.nn import LanguageModel

#: Hashes of code that gives the same results. `make same-code` adds to them.
EQUIVALENT_CODE = (
    "unrecorded",
    "ffcc8ebc7565c5267c09799f16d6d7e7",
    "d3db552f0a29e451eeffeadd5570e02e",
    "45a198d913088134b38d5a687f8a0582",
    "97527fa37f4292208ba406599a7c5da3",
    "a267a1a8bc2ac4de7568113a7fc41bc2",
    "be68d359a6f939ab5968183bbaefc56c",
)


@dataclass
class Perplexity(factbench.Metric):
    """How surprising a fixed language model finds the outputs (perplexity).

    Fluent, ordinary text scores low, and broken text high. It does not check facts.
    """

    name = "ppl"
    higher_is_better = False
    bounds = (1, None)

    model: str = option("distilbert/distilgpt2", "Hub name or local folder of a causal language model")
    revision: str | None = option(
        None, "Branch, tag or commit; the signature holds the commit", affects="speed"
    )
    batch_tokens: int = option(512, "Tokens per batch", affects="speed", minimum=1)

    @cached_property
    def _model(self) -> LanguageModel:
        from factbench.nn import LanguageModel

        return LanguageModel(self.model, self.revision, self.batch_tokens)

    def revisions(self, context: Context) -> Mapping[str, str]:
        return {"commit": self._model.pretrained.commit}

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[list[float]]:
        losses = self._model.losses({text.strip() for p in predictions for text in p.outputs}, context)
        rows = [[losses[text.strip()] for text in p.outputs] for p in predictions]
        return [[sum(loss for loss, _ in row), sum(tokens for _, tokens in row)] for row in rows]

    def reduce(self, totals: Sequence[float], count: int) -> float:
        return math.exp(totals[0] / totals[1])


@factbench.hookimpl
def factbench_metrics() -> list[type[factbench.Metric]]:
    return [Perplexity]
