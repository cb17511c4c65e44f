"""Sampling and stopping row by row, so that no text depends on the rest of its batch."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers
from torch import Tensor

from factbench_lm.model import Decoding


class SeededSampler(transformers.LogitsProcessor):
    """Leaves greedy decoding only the drawn token, as `generate` draws all rows from one generator."""

    def __init__(self, seeds: Sequence[int], decoding: Decoding, top_k: int, device: torch.device) -> None:
        self._generators = [torch.Generator(device).manual_seed(seed) for seed in seeds]
        self._warpers: list[Any] = [transformers.TemperatureLogitsWarper(float(decoding.temperature))]
        if top_k:
            self._warpers.append(transformers.TopKLogitsWarper(top_k))
        if decoding.top_p < 1:
            self._warpers.append(transformers.TopPLogitsWarper(decoding.top_p))

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Any:
        for warper in self._warpers:
            scores = warper(input_ids, scores)
        rows = zip(scores.softmax(-1), self._generators, strict=True)
        drawn = torch.stack([torch.multinomial(row, 1, generator=generator) for row, generator in rows])
        return torch.full_like(scores, -torch.inf).scatter(1, drawn, 0.0)


class StopAtText(transformers.StoppingCriteria):
    """Unlike `stop_strings`, it lets a text open with the stop, as a continuation often does."""

    def __init__(self, tokenizer: Any, stop: str, start: int) -> None:
        self._tokenizer, self._stop, self._start = tokenizer, stop, start
        #: The tokens that each stopped row had written.
        self.lengths: dict[int, int] = {}

    def __call__(self, input_ids: Tensor, scores: Any, **kwargs: Any) -> Any:
        for row, tokens in enumerate(input_ids[:, self._start :].tolist()):
            if row not in self.lengths:
                text = self._tokenizer.decode(tokens, skip_special_tokens=True)
                if before_stop(text, self._stop) is not None:
                    self.lengths[row] = len(tokens)
        return torch.tensor([row in self.lengths for row in range(len(input_ids))], device=input_ids.device)


def before_stop(text: str, stop: str) -> str | None:
    """`None` if the text has not reached the stop."""
    text = text.lstrip()
    return text.partition(stop)[0] if stop and stop in text else None
