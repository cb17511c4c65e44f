"""Sheets and targets as padded tensors."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
import torch
from torch import Tensor

from factbench.nn import PAD
from factbench_tables.writing.coding import Ids, Sheet, Target

# CPU kernels are compiled per shape, so lengths are rounded up to keep the shapes few.
_LENGTH_STEP = 16


@dataclass(frozen=True)
class Tables:
    """The fields of `Sheet`, for a batch."""

    value: Tensor  # [batch, cells]
    entity: Tensor
    row: Tensor
    is_name: Tensor
    features: Tensor  # [batch, cells, any]
    written_as: Tensor  # [batch, 2 * cells]
    read_as: Tensor

    @classmethod
    def of(cls, sheets: Sequence[Sheet], device: str) -> "Tables":
        value, entity, row, is_name = _padded([sheet.cells for sheet in sheets], device).unbind(-1)
        return cls(
            value,
            entity,
            row,
            is_name.bool(),
            _padded([sheet.features for sheet in sheets], device),
            _padded([sheet.written_as for sheet in sheets], device, 2),
            _padded([sheet.read_as for sheet in sheets], device, 2),
        )

    @property
    def mask(self) -> Tensor:
        return self.value != PAD

    def select(self, rows: Tensor) -> "Tables":
        return Tables(*(getattr(self, field.name)[rows] for field in fields(self)))


@dataclass(frozen=True)
class Targets:
    ids: Tensor  # [batch, length]
    #: [labels, 3]: a text, a position in it, and a way of copying that is right there.
    copies: Tensor

    @classmethod
    def of(cls, targets: Sequence[Target], device: str) -> "Targets":
        copies = np.concatenate([np.insert(t.copies, 0, number, axis=1) for number, t in enumerate(targets)])
        return cls(
            _padded([target.ids for target in targets], device), torch.from_numpy(copies).long().to(device)
        )


def _padded(arrays: Sequence[Ids], device: str, scale: int = 1) -> Tensor:
    length, *others = np.max([array.shape for array in arrays], axis=0)
    step = _LENGTH_STEP * scale
    table = np.full((len(arrays), -(-length // step) * step, *others), PAD, dtype=np.int64)
    for line, array in zip(table, arrays, strict=True):
        line[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(table).to(device)
