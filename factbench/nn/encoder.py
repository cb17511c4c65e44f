"""Word embeddings and a recurrent encoder whose results do not depend on padding."""

from typing import Literal

import torch
from torch import Tensor, nn

from factbench.nn.vocabulary import SHAPES, UNKNOWN

Cell = Literal["gru", "lstm"]
CELLS = {"gru": nn.GRU, "lstm": nn.LSTM}


class WordEmbedding(nn.Module):
    """Embeds a source's own ids as UNKNOWN; with `shapes`, adds a vector for each word's shape."""

    def __init__(self, words: int, size: int, shapes: bool = False) -> None:
        super().__init__()
        self.words = nn.Embedding(words, size)
        self.shapes = nn.Embedding(SHAPES, size) if shapes else None
        for table in self.parameters():
            nn.init.normal_(table, std=size**-0.5)
        self._scale = size**0.5 / 2

    def forward(self, ids: Tensor, shapes: Tensor | None = None) -> Tensor:
        vectors = self.words(ids.masked_fill(ids >= self.words.num_embeddings, UNKNOWN))
        if self.shapes is not None and shapes is not None:
            vectors = vectors + self.shapes(shapes)
        return vectors * self._scale


class Encoder(nn.Module):
    """One recurrent layer with `size` outputs in all.

    The backward direction reads each row reversed in place. Packed sequences would give the same
    result, but on a CPU they miss the fused kernels.
    """

    def __init__(self, inputs: int, size: int, cell: Cell = "lstm", bidirectional: bool = True) -> None:
        super().__init__()
        ahead = size - size // 2 if bidirectional else size
        self.ahead = CELLS[cell](inputs, ahead, batch_first=True)
        self.back = CELLS[cell](inputs, size - ahead, batch_first=True) if bidirectional else None

    def forward(self, vectors: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """[batch, length, inputs] to states [batch, length, size] and the final state [batch, size]."""
        states, _ = self.ahead(vectors)
        final = last_state(states, mask)
        if self.back is None:
            return states, final
        back, _ = self.back(reverse_rows(vectors, mask))
        return (
            torch.cat([states, reverse_rows(back, mask)], dim=-1),
            torch.cat([final, last_state(back, mask)], dim=-1),
        )


def reverse_rows(vectors: Tensor, mask: Tensor) -> Tensor:
    """Reverse each row's real positions, and leave its padding at the end."""
    rows, length = mask.shape
    steps = torch.arange(length, device=mask.device)
    order = torch.where(mask, mask.sum(1, keepdim=True) - 1 - steps, steps)
    flat = order + length * torch.arange(rows, device=mask.device)[:, None]
    return vectors.reshape(rows * length, -1).index_select(0, flat.flatten()).view(rows, length, -1)


def last_state(states: Tensor, mask: Tensor) -> Tensor:
    """Each row's state at its last real position."""
    return states.gather(1, (mask.sum(1) - 1)[:, None, None].expand(-1, 1, states.shape[-1])).squeeze(1)
