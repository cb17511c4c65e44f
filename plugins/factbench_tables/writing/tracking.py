"""Our addition to the paper: the decoder is told what it has copied so far, and how much is left to write.

All of it follows from the ids that were written, so training still runs the LSTM over a whole text at once.

The decoder is told the last record that it copied, the current entity and the entities mentioned so far. Its
attention gets terms for the same things. Copying gets an attention of its own, and every name is read as one
placeholder. The reward's extractor chooses one record for each copied number.

Where the training texts average over 200 words, the decoder is also told roughly how many words are left. It
learns that from each reference's length, and writes for their mean.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from factbench_tables.writing.batches import Tables

_NOTHING = -1
_WORDS_A_STAGE, _STAGES, _STAGES_OVERDUE = 20, 32, 2
_LENGTH_NOISE = 0.05


@dataclass(frozen=True)
class Trail:
    """What had been copied by each step."""

    cell: Tensor  # [batch, steps]: the latest cell
    name: Tensor  # [batch, steps]: the latest cell that is a name
    used: Tensor  # [batch, steps, cells]: 1 for each cell so far

    @classmethod
    def empty(cls, tables: Tables) -> "Trail":
        nothing = torch.full_like(tables.value[:, :1], _NOTHING)
        return cls(nothing, nothing, torch.zeros_like(tables.value, dtype=torch.float)[:, None])

    def select(self, rows: Tensor) -> "Trail":
        return Trail(self.cell[rows], self.name[rows], self.used[rows])

    def followed_by(self, cells: Tensor, tables: Tables) -> "Trail":
        """`cells` [batch, steps] is negative where a word was generated."""
        copied, safe = cells >= 0, cells.clamp(min=0)
        # Floats, since MPS cannot reduce 64-bit integers as it scatters them before macOS 15.
        steps = torch.arange(cells.shape[1], device=cells.device).float().expand_as(cells)
        never = cells.shape[1]
        first_use = torch.where(self.used[:, -1] > 0, 0, never).float()
        first_use.scatter_reduce_(1, safe, steps.masked_fill(~copied, never), "amin")
        return Trail(
            _latest(self.cell[:, -1:], cells, copied),
            _latest(self.name[:, -1:], cells, copied & tables.is_name.gather(1, safe)),
            (first_use[:, None] <= steps[:, :, None]).float(),
        )


class Tracker(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.mix = nn.Linear(3 * size, size)

    def rows(self, trail: Trail, tables: Tables, membership: Tensor) -> Tensor:
        """[batch, steps, 3, rows]: 1 for the latest cell's row, the current entity, all mentioned."""
        numbers = torch.arange(membership.shape[1], device=membership.device)
        latest, current = (
            (tables.row.gather(1, cell.clamp(min=0)).masked_fill(cell < 0, _NOTHING)[:, :, None] == numbers)
            for cell in (trail.cell, trail.name)
        )
        mentioned = trail.used @ membership.transpose(1, 2) > 0
        return torch.stack([latest, current, mentioned], 2).float()

    def forward(self, trail: Trail, rows: Tensor, records: Tensor, entities: Tensor) -> Tensor:
        """The decoder's second input [batch, steps, size]."""
        places = trail.cell.clamp(min=0)[:, :, None].expand(-1, -1, records.shape[-1])
        latest = records.gather(1, places) * (trail.cell >= 0)[:, :, None]
        return self.mix(torch.cat([latest, rows[:, :, 1] @ entities, rows[:, :, 2] @ entities / 4], -1))


class Countdown(nn.Module):
    """An input for the words that are left. A long text then says more, where a forced one is padded."""

    def __init__(self, size: int, usual_length: float) -> None:
        super().__init__()
        self._usual_length = usual_length
        self.stages = nn.Embedding(_STAGES, size)
        nn.init.zeros_(self.stages.weight)

    def start(self, tables: Tables, lengths: Tensor | None) -> Tensor:
        """[batch]. True lengths are blurred, so that the decoder may still finish its sentence."""
        if lengths is None:
            return torch.full_like(tables.value[:, 0], round(self._usual_length))
        return (lengths * (1 + _LENGTH_NOISE * torch.randn(len(lengths), device=lengths.device))).long()

    def forward(self, left: Tensor, steps: int) -> Tensor:
        each = left[:, None] - torch.arange(steps, device=left.device)
        return self.stages((each // _WORDS_A_STAGE + _STAGES_OVERDUE).clamp(0, _STAGES - 1))


class Coverage(nn.Module):
    """Terms for an attention's scores: the decoder's state weighs each of the trail's signs."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.weights = nn.Linear(inputs, 4)

    def forward(self, states: Tensor, trail: Trail, rows: Tensor, membership: Tensor) -> Tensor:
        # Scaled up, since these few weights must outweigh a dot product early in training.
        weights = 4 * self.weights(states).float()
        by_row = (weights[:, :, 1:, None] * rows).sum(2)
        return torch.addcmul((by_row @ membership).float(), weights[:, :, :1], trail.used)


def _latest(before: Tensor, values: Tensor, counts: Tensor) -> Tensor:
    """At each step, the latest value that counts, or `before` if there has been none."""
    steps = torch.arange(1, values.shape[1] + 1, device=values.device)
    return torch.cat([before, values], 1).gather(1, (steps * counts).cummax(1).values)
