"""What two texts have in common, word by word."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from factbench.nn import END

MARKS = 3


def overlap_marks(text: Tensor, other: Tensor) -> Tensor:
    """[batch, length, 3]: whether `other` has a word, has it after the same word, and it is a repeat."""
    same = _matches(text, other)
    continues = same & pad(same, (1, 0, 1, 0))[:, :-1, :-1]
    return torch.stack([same.any(2), continues.any(2), _matches(text, text).tril(-1).any(2)], -1).float()


def _matches(text: Tensor, other: Tensor) -> Tensor:
    return (text[:, :, None] == other[:, None]) & (text > END)[:, :, None]
