"""Greedy, sampled and beam decoding."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self, TypeVar

import torch
from torch import Tensor

from factbench.nn.vocabulary import END, NEVER_WRITTEN, PAD, START

_TINY = 1e-12


class _State(Protocol):
    @property
    def source(self) -> Tensor:
        """Any [batch, length] tensor of ids."""

    def select(self, rows: Tensor) -> Self: ...


class _Prediction(Protocol):
    def probabilities(self) -> Tensor:
        """[batch, steps, ids]"""


State = TypeVar("State", bound=_State)
#: What the searches ask of a decoder: from words [batch, steps] and a state, to what follows them.
Stepper = Callable[[Tensor, State], tuple[_Prediction, State]]


@dataclass(frozen=True)
class Search:
    """A text has from `shortest` to `length` words, no unknown word and no repeated n-gram."""

    length: int
    no_repeat: int = 2  # the n of those n-grams; 0 allows any repeat
    shortest: int = 1

    def allowed(self, probabilities: Tensor, written: Tensor) -> Tensor:
        """Set to zero, in place, what may not follow `written` [batch, steps]."""
        probabilities.scatter_(1, self.banned(written), 0.0)
        probabilities[:, list(NEVER_WRITTEN)] = 0
        may_end = written.shape[1] >= self.shortest
        probabilities[:, END] = probabilities[:, END].clamp(min=_TINY) if may_end else 0
        return probabilities

    def banned(self, written: Tensor) -> Tensor:
        """The words that would repeat an n-gram, as [batch, any], with PAD for filling."""
        steps, n = written.shape[1], self.no_repeat
        if not 0 < n <= steps:
            return written[:, :0]
        grams = written.unfold(1, n, 1)
        repeats = (grams[:, :, :-1] == written[:, None, steps - n + 1 :]).all(-1)
        return grams[:, :, -1].masked_fill(~repeats, PAD)


@torch.no_grad()
def greedy(decoder: Stepper[State], state: State, search: Search) -> Tensor:
    """The likeliest word at each step, as [batch, steps]: words, END, then padding."""
    return _unroll(decoder, state, search, sampled=False)


@torch.no_grad()
def sample(decoder: Stepper[State], state: State, search: Search) -> Tensor:
    """Like `greedy`, but each word is drawn from its distribution."""
    return _unroll(decoder, state, search, sampled=True)


@torch.no_grad()
def beam(decoder: Stepper[State], state: State, search: Search, width: int) -> Tensor:
    """The `width` best texts for each row, best first, as [batch, width, steps].

    Texts compete by log-probability per word, since plain sums favour the shortest.
    """
    rows, device = len(state.source), state.source.device
    state = state.select(torch.arange(rows, device=device).repeat_interleave(width))
    totals = torch.full((rows, width), -torch.inf, device=device)
    totals[:, 0] = 0
    written = state.source[:, :0]
    words = torch.full((rows * width, 1), START, device=device)
    for _ in range(search.length):
        prediction, state = decoder(words, state)
        log_p = search.allowed(prediction.probabilities()[:, 0], written).log()
        ended = (words[:, 0] == END) | (words[:, 0] == PAD)
        log_p[ended] = -torch.inf
        log_p[ended, PAD] = 0
        lengths = (written != PAD).sum(1) + ~ended
        candidates = totals.view(-1, 1) + log_p
        best = (candidates / lengths[:, None]).view(rows, -1).topk(width).indices
        totals = candidates.view(rows, -1).gather(1, best)
        parents = (best // log_p.shape[1] + width * torch.arange(rows, device=device)[:, None]).flatten()
        words = (best % log_p.shape[1]).masked_fill(totals.isinf(), PAD).view(-1, 1)
        state, written = state.select(parents), torch.cat([written[parents], words], dim=1)
        if ((words == END) | (words == PAD)).all():
            break
    return written.view(rows, width, -1)


def _unroll(decoder: Stepper[State], state: State, search: Search, sampled: bool) -> Tensor:
    written = state.source.new_full((len(state.source), search.length), PAD)
    rows = torch.arange(len(written), device=written.device)
    words = torch.full_like(rows, START)[:, None]
    ended = torch.zeros_like(words, dtype=torch.bool)
    step = 0
    while step < search.length and not ended.all():
        # A draw takes one random number for each row, so only greedy search may drop those that have ended.
        # It drops half at a time, since CPU kernels are compiled per shape.
        if not sampled and 2 * ended.sum() >= len(rows):
            left = ended[:, 0].byte().argsort(stable=True)[: len(rows) // 2]
            state, rows, words, ended = state.select(left), rows[left], words[left], ended[left]
        prediction, state = decoder(words, state)
        probabilities = search.allowed(prediction.probabilities()[:, 0], written[rows, :step])
        words = _draw(probabilities) if sampled else probabilities.argmax(-1, keepdim=True)
        words = words.masked_fill(ended, PAD)
        ended = ended | (words == END)
        written[rows, step] = words[:, 0]
        step += 1
    return written[:, :step]


def _draw(weights: Tensor) -> Tensor:
    """One random number a row; torch.multinomial draws one for every word."""
    sums = weights.cumsum(-1)
    return torch.searchsorted(sums, sums[:, -1:] * (1 - torch.rand_like(sums[:, -1:])))
