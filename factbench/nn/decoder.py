"""A recurrent decoder, with optional attention and copying."""

from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Tensor, nn

from factbench.nn.attention import Attention, AttentionKind
from factbench.nn.encoder import CELLS, Cell, WordEmbedding
from factbench.nn.vocabulary import PAD, UNKNOWN

_TINY = 1e-12
_CUES = 3


@dataclass(frozen=True)
class DecoderState:
    """All that the next step depends on. Every tensor has the batch first."""

    source: Tensor  # [batch, source length] ids
    memory: Tensor  # [batch, source length, size] the encoder's states
    condition: Tensor  # [batch, any] joins every input, such as a latent code
    hidden: Tensor  # [batch, size]
    cell: Tensor  # [batch, size], unused by a GRU
    matched: Tensor  # [batch, source length] where the source has the last word read
    covered: Tensor  # [batch, source length] where it has any word read

    def select(self, rows: Tensor) -> Self:
        tensors = {name: part for name, part in vars(self).items() if isinstance(part, Tensor)}
        return replace(self, **{name: part.index_select(0, rows) for name, part in tensors.items()})


@dataclass(frozen=True)
class NextWords:
    """A distribution over the next word at each step: generated from the vocabulary, or copied."""

    logits: Tensor  # [batch, steps, words]
    source: Tensor  # [batch, source length]
    copy: Tensor | None  # [batch, steps, source length] probability of copying each position
    attended: Tensor | None = None  # [batch, steps, memory size] the attention's mean of the memory

    def log_likelihood(self, target: Tensor) -> Tensor:
        """log p(target) as [batch, steps], 0 on padding. It never builds the whole distribution."""
        own = target >= self.logits.shape[-1]
        known = target.masked_fill(own, UNKNOWN)
        log_p = -nn.functional.cross_entropy(self.logits.flatten(0, 1), known.flatten(), reduction="none")
        log_p = log_p.view_as(target).float()
        if self.copy is not None:
            generated = (1 - self.copy.sum(-1)).clamp(min=0) * log_p.exp() * ~own
            copied = (self.copy * (target[:, :, None] == self.source[:, None])).sum(-1)
            log_p = (generated + copied + _TINY).log()
        return log_p * (target != PAD)

    def probabilities(self) -> Tensor:
        """[batch, steps, words + source length]: the vocabulary, then the source's own words."""
        generated = self.logits.float().softmax(-1)
        if self.copy is not None:
            generated = generated * (1 - self.copy.sum(-1, keepdim=True)).clamp(min=0)
        whole = nn.functional.pad(generated, (0, self.source.shape[1]))
        if self.copy is None:
            return whole
        return whole.scatter_add_(-1, self.source[:, None].expand_as(self.copy), self.copy)


class Decoder(nn.Module):
    """Predicts each next word; the output layer shares the embedding's weights.

    With `copy`, a pointer into the source competes with the vocabulary. What was copied last is
    inferred from the words read, not from earlier attention, so all steps train in one fused pass.
    `memory` is the size of the encoder's states, if it differs from `size`.
    """

    def __init__(
        self,
        embedding: WordEmbedding,
        size: int,
        *,
        cell: Cell = "lstm",
        attention: AttentionKind | None = "dot",
        copy: bool = True,
        condition: int = 0,
        dropout: float = 0.0,
        memory: int | None = None,
    ) -> None:
        super().__init__()
        memory = memory or size
        words, width = embedding.words.weight.shape
        self.embedding = embedding
        self.dropout = nn.Dropout(dropout)
        self.rnn = CELLS[cell](width + condition, size, batch_first=True)
        self.attention = Attention(attention, memory, size) if attention else None
        self.mix = nn.Linear(size + condition + (memory if attention else 0), size)
        self.project = nn.Linear(size, width)
        self.bias = nn.Parameter(torch.zeros(words))
        self.pointer = _Pointer(size, width, memory) if copy else None

    def start(
        self, source: Tensor, memory: Tensor, hidden: Tensor, condition: Tensor | None = None
    ) -> DecoderState:
        nowhere = torch.zeros_like(source, dtype=torch.bool)
        condition = hidden[:, :0] if condition is None else condition
        return DecoderState(source, memory, condition, hidden, torch.zeros_like(hidden), nowhere, nowhere)

    def forward(
        self, words: Tensor, state: DecoderState, blind: bool = False
    ) -> tuple[NextWords, DecoderState]:
        """Read `words` [batch, steps]; predict the word after each. `blind` shuts attention and copying."""
        mask = state.source != PAD
        pointer = None if blind else self.pointer
        vectors = self.embedding(words)
        cues = attended = None
        if pointer is not None:
            read, cues, state = pointer.track(words, state)
            vectors = vectors + read
        condition = state.condition[:, None].expand(-1, words.shape[1], -1)
        outputs, state = self._recur(torch.cat([self.dropout(vectors), condition], dim=-1), state)
        parts = [outputs, condition.to(outputs.dtype)]
        if self.attention is not None and blind:
            parts.append(outputs.new_zeros(*words.shape, state.memory.shape[-1]))
        elif self.attention is not None:
            bonus = None if pointer is None else pointer.attention_bonus(outputs, cues)
            attended = self.attention(outputs, state.memory, mask, bonus) @ state.memory
            parts.append(self.context(attended, state))
        mixed = self.dropout(torch.tanh(self.mix(torch.cat(parts, dim=-1))))
        logits = nn.functional.linear(self.project(mixed), self.embedding.words.weight, self.bias)
        copy = None if pointer is None else pointer(mixed, state.memory, mask, cues)
        return NextWords(logits, state.source, copy, attended), state

    def context(self, attended: Tensor, state: DecoderState) -> Tensor:
        """What the prediction gets to see of the attended memory. A subclass may change it."""
        return attended

    def _recur(self, vectors: Tensor, state: DecoderState) -> tuple[Tensor, DecoderState]:
        hidden = state.hidden[None].to(vectors.dtype).contiguous()
        if isinstance(self.rnn, nn.LSTM):
            outputs, (hidden, cell) = self.rnn(vectors, (hidden, state.cell[None].to(vectors.dtype)))
            return outputs, replace(state, hidden=hidden[0], cell=cell[0])
        outputs, hidden = self.rnn(vectors, hidden)
        return outputs, replace(state, hidden=hidden[0])


class _Pointer(nn.Module):
    def __init__(self, size: int, width: int, memory: int) -> None:
        super().__init__()
        self.read = nn.Linear(memory, width, bias=False)
        self.attention = Attention("dot", memory, size)
        self.attention_cues = nn.Linear(size, _CUES)
        self.copy_cues = nn.Linear(size, _CUES)
        self.gate = nn.Linear(size, 1)

    def track(self, words: Tensor, state: DecoderState) -> tuple[Tensor, Tensor, DecoderState]:
        """The source's state at each word read, and cues [batch, steps, source length, 3].

        The cues mark the positions that follow the last word, follow the last two, or were used.
        """
        matches = (words[:, :, None] == state.source[:, None]) & (state.source != PAD)[:, None]
        earlier = torch.cat([state.matched[:, None], matches[:, :-1]], dim=1)
        continues = matches & _one_later(earlier)
        covered = state.covered[:, None] | (matches.cumsum(1) > 0)
        cues = torch.stack([_one_later(matches), _one_later(continues), covered], dim=-1).float()
        weights = matches + 8.0 * continues  # a repeated word was most likely copied where the phrase goes on
        read = self.read((weights / weights.sum(-1, keepdim=True).clamp(min=1)) @ state.memory)
        return read, cues, replace(state, matched=matches[:, -1], covered=covered[:, -1])

    def attention_bonus(self, queries: Tensor, cues: Tensor | None) -> Tensor:
        return (self.attention_cues(queries).float()[:, :, None] * cues).sum(-1)

    def forward(self, queries: Tensor, memory: Tensor, mask: Tensor, cues: Tensor) -> Tensor:
        bonus = (self.copy_cues(queries).float()[:, :, None] * cues).sum(-1)
        return self.gate(queries).float().sigmoid() * self.attention(queries, memory, mask, bonus)


def _one_later(positions: Tensor) -> Tensor:
    return nn.functional.pad(positions[..., :-1], (1, 0))
