"""A ban on repeated n-grams that spares facts."""

from dataclasses import dataclass, field

from torch import Tensor

from factbench.nn import PAD, Search


@dataclass(frozen=True)
class FactSearch(Search):
    """Banning a number, or the noun after one, makes the decoder write another. So the ban waits a word."""

    #: [words]: whether each word of the vocabulary is a number. All later ids are copied cells.
    is_number: Tensor = field(kw_only=True)

    def banned(self, written: Tensor) -> Tensor:
        banned = super().banned(written)
        follows_fact = self._is_fact(written[:, -1:]).any(1, keepdim=True)
        return banned.masked_fill(self._is_fact(banned) | follows_fact, PAD)

    def _is_fact(self, ids: Tensor) -> Tensor:
        words = len(self.is_number)
        return (ids >= words) | self.is_number.to(ids.device)[ids.clamp(max=words - 1)]
