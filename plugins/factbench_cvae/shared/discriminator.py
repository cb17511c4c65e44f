"""The HBMP discriminator (Talman et al. 2019), with a real-or-generated head and an entailment head."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from factbench.nn import PAD, UNKNOWN, Batch, last_state, reverse_rows
from factbench_cvae.shared.overlap import MARKS, overlap_marks

ENTAILED, NEUTRAL, CONTRADICTED = range(3)
REAL, GENERATED = range(2)
_LAYERS = 3
_SATURATED = 1e4

#: From the ids of premises and texts to P(entailed), [batch], without a gradient.
Scorer = Callable[[Tensor, Tensor], Tensor]


class Judgement(NamedTuple):
    realism: Tensor  # [batch, 2] logits
    entailment: Tensor  # [batch, 3] logits

    @property
    def p_entailed(self) -> Tensor:
        return self.entailment.softmax(-1)[:, ENTAILED]

    @property
    def log_p_real(self) -> Tensor:
        return self.realism.log_softmax(-1)[:, REAL]


def pair_features(premise: Tensor, text: Tensor) -> Tensor:
    """FA-CVAE's Eq. 6."""
    return torch.cat([premise, text, (premise - text).abs(), premise * text], dim=-1)


def entailment_head(inputs: int, size: int) -> nn.Module:
    """From a generator's own features to the logits of the three labels."""
    return nn.Sequential(nn.Linear(inputs, size), nn.LeakyReLU(), nn.Linear(size, 3))


class Hierarchy(nn.Module):
    """LSTMs in one direction. Each reads the embeddings, starting from the last one's final state."""

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.LSTM(inputs + 1, size, batch_first=True) for _ in range(_LAYERS))
        # An extra input marks padding. It shuts the input gate and opens the forget gate, so the cell
        # leaves the fused kernel as it was after the last word. Saturated, these weights never learn.
        with torch.no_grad():
            for name, weights in self.layers.named_parameters():
                if name.endswith("weight_ih_l0"):
                    weights[:size, -1] = -_SATURATED
                    weights[size : 2 * size, -1] = _SATURATED

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        """Each layer's outputs, max-pooled over the real positions, joined."""
        vectors = torch.cat([vectors, (~mask)[:, :, None].to(vectors.dtype)], dim=-1)
        pooled, state = [], None
        for layer in self.layers:
            outputs, (_, cell) = layer(vectors, state)
            state = (last_state(outputs, mask)[None].to(vectors.dtype), cell.to(vectors.dtype))
            pooled.append(outputs.masked_fill(~mask[:, :, None], -1).max(1).values)
        return torch.cat(pooled, dim=-1)


class Discriminator(nn.Module):
    def __init__(self, words: int, *, width: int, size: int, dense: int, word_match: bool) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, width)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.marks = nn.Linear(MARKS, width, bias=False) if word_match else None
        self.ahead, self.back = Hierarchy(width, size), Hierarchy(width, size)
        self.dense = nn.Sequential(
            nn.Dropout(0.1),
            nn.Linear(4 * 2 * _LAYERS * size, dense),
            nn.LeakyReLU(),
            nn.Dropout(0.1),
            nn.Linear(dense, dense),
            nn.LeakyReLU(),
        )
        self.realism = nn.Linear(dense, 2)
        self.entailment = nn.Linear(dense, 3)

    def forward(self, premise: Tensor, text: Tensor) -> Judgement:
        u, v = self.encode(premise, text), self.encode(text, premise)
        features = self.dense(pair_features(u, v))
        return Judgement(self.realism(features).float(), self.entailment(features).float())

    def classify(self, pairs: Batch) -> Tensor:
        return self(pairs.source, pairs.target).entailment

    def frozen(self) -> Scorer:
        self.eval().requires_grad_(False)
        return lambda premise, text: self(premise, text).p_entailed

    def encode(self, ids: Tensor, other: Tensor) -> Tensor:
        vectors = self.embedding(ids.masked_fill(ids >= self.embedding.num_embeddings, UNKNOWN))
        if self.marks is not None:
            vectors = vectors + self.marks(overlap_marks(ids, other))
        mask = ids != PAD
        return torch.cat([self.ahead(vectors, mask), self.back(reverse_rows(vectors, mask), mask)], dim=-1)
