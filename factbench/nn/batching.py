"""Padded batches of similar length, in an order fixed by a seed."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from factbench.nn.vocabulary import PAD, START, Pair

# CPU kernels are compiled per shape, so lengths are rounded up to keep the shapes few.
_SOURCE_STEP, _TARGET_STEP = 8, 4


@dataclass(frozen=True)
class Batch:
    source: Tensor  # [batch, source length]
    shapes: Tensor  # [batch, source length]
    target: Tensor  # [batch, target length]
    label: Tensor  # [batch]

    @classmethod
    def of(cls, pairs: Sequence[Pair], device: str | torch.device = "cpu") -> "Batch":
        return cls(
            _padded([pair.source for pair in pairs], _SOURCE_STEP).to(device),
            _padded([pair.shapes for pair in pairs], _SOURCE_STEP).to(device),
            _padded([pair.target for pair in pairs], _TARGET_STEP).to(device),
            torch.tensor([pair.label for pair in pairs], device=device),
        )


class Batches:
    """An endless series of batches. Batch number `step` depends on nothing but the seed."""

    def __init__(self, pairs: Sequence[Pair], size: int, seed: int, device: str = "cpu") -> None:
        self._pairs, self._size, self._seed, self._device = pairs, size, seed, device
        self._epoch = -1
        self._order: list[list[Pair]] = []
        self.per_epoch = -(-len(pairs) // size)

    def __getitem__(self, step: int) -> Batch:
        epoch, index = divmod(step, self.per_epoch)
        if epoch != self._epoch:
            self._epoch, self._order = epoch, self._shuffled(epoch)
        return Batch.of(self._order[index], self._device)

    def first(self, count: int) -> list[Batch]:
        """At most `count` batches and one epoch, as for held-out figures."""
        return [self[step] for step in range(min(count, self.per_epoch))]

    def _shuffled(self, epoch: int) -> list[list[Pair]]:
        rng = random.Random(f"{self._seed}/{epoch}")
        pairs = rng.sample(self._pairs, len(self._pairs))
        pairs.sort(
            key=lambda p: (_rounded(len(p.source), _SOURCE_STEP), _rounded(len(p.target), _TARGET_STEP))
        )
        batches = [pairs[start : start + self._size] for start in range(0, len(pairs), self._size)]
        rng.shuffle(batches)
        return batches


def shifted(target: Tensor) -> Tensor:
    """The decoder's input for `target`: START, then all but its last word."""
    return torch.cat([torch.full_like(target[:, :1], START), target[:, :-1]], dim=1)


def _rounded(length: int, step: int) -> int:
    return -(-length // step) * step


def _padded(rows: Sequence[Sequence[int]], step: int) -> Tensor:
    table = np.full((len(rows), _rounded(max(map(len, rows)), step)), PAD, dtype=np.int64)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return torch.from_numpy(table)
