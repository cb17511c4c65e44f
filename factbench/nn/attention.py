"""Attention over a source's states."""

from typing import Literal

import torch
from torch import Tensor, nn

AttentionKind = Literal["dot", "additive"]


class Attention(nn.Module):
    """Multiplicative (Luong) or additive (Bahdanau) attention over states of `size`."""

    def __init__(self, kind: AttentionKind, size: int, query_size: int | None = None) -> None:
        super().__init__()
        self.query = nn.Linear(query_size or size, size, bias=False)
        self.key = nn.Linear(size, size) if kind == "additive" else None
        self.score = nn.Linear(size, 1, bias=False) if kind == "additive" else None

    def forward(self, queries: Tensor, states: Tensor, mask: Tensor, bonus: Tensor | None = None) -> Tensor:
        """Weights [batch, steps, source length] that sum to 1 over each row's real positions."""
        queries = self.query(queries)
        if self.key is not None and self.score is not None:
            scores = self.score(torch.tanh(queries[:, :, None] + self.key(states)[:, None])).squeeze(-1)
        else:
            scores = queries @ states.transpose(1, 2)
        scores = scores.float() if bonus is None else scores.float() + bonus
        return scores.masked_fill(~mask[:, None], -torch.inf).softmax(-1)
