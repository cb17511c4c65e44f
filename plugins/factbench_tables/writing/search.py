"""A ban on repeated n-grams that never forces a wrong fact."""

from dataclasses import dataclass, field

from torch import Tensor

from factbench.nn import Search


@dataclass(frozen=True)
class FactSearch(Search):
    """Banning a number, or the noun after one, makes the decoder write another. So the ban waits a word."""

    #: [words]: whether each word of the vocabulary is a number. All later ids are copied cells.
    is_number: Tensor = field(kw_only=True)

    def allowed(self, probabilities: Tensor, written: Tensor) -> Tensor:
        words = len(self.is_number)
        is_fact = self.is_number.new_ones(probabilities.shape[1]).to(probabilities.device)
        is_fact[:words] = self.is_number
        unbanned = Search(self.length, 0, self.shortest).allowed(probabilities.clone(), written)
        spared = is_fact | is_fact[written[:, -1:]].any(1, keepdim=True)
        return unbanned.where(spared, super().allowed(probabilities, written))
