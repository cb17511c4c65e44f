"""Wiseman et al.'s classifiers of a (name, number) pair, given its sentence."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

#: Longer distances count as this one.
_FARTHEST = 40


@dataclass(frozen=True)
class Recipe:
    word: int
    distance: int
    filters: int
    recurrent: int
    cnn_hidden: int
    lstm_hidden: int
    dropout: float
    #: Networks of each of the two kinds.
    copies: int
    epochs: float
    batch: int
    learning_rate: float


RECIPES = {
    "quick": Recipe(48, 16, 64, 64, 192, 192, 0.1, copies=1, epochs=3, batch=128, learning_rate=5e-3),
    "paper": Recipe(200, 100, 200, 400, 500, 700, 0.5, copies=3, epochs=10, batch=32, learning_rate=5e-4),
}


class Classifier(nn.Module):
    """A CNN or a BiLSTM, max-pooled, under one hidden layer. The linear variant has no ReLU."""

    def __init__(self, recurrent: bool, linear: bool, recipe: Recipe, words: int, types: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words, recipe.word)
        self.to_name = nn.Embedding(2 * _FARTHEST + 1, recipe.distance)
        self.to_number = nn.Embedding(2 * _FARTHEST + 1, recipe.distance)
        for embedding in (self.words, self.to_name, self.to_number):
            nn.init.normal_(embedding.weight, std=0.3)
        size = recipe.word + 2 * recipe.distance
        self.lstm = (
            nn.LSTM(size, recipe.recurrent, batch_first=True, bidirectional=True) if recurrent else None
        )
        self.convolutions = nn.ModuleList(
            nn.Conv1d(size, recipe.filters, width, padding=width // 2)
            for width in (() if recurrent else (2, 3, 5))
        )
        pooled = 2 * recipe.recurrent if recurrent else 3 * recipe.filters
        hidden = recipe.lstm_hidden if recurrent else recipe.cnn_hidden
        activation = nn.Identity if linear else nn.ReLU
        self.head = nn.Sequential(
            nn.Identity() if recurrent else nn.Sequential(activation(), nn.Dropout(recipe.dropout)),
            nn.Linear(pooled, hidden),
            activation(),
            nn.Dropout(recipe.dropout),
            nn.Linear(hidden, types),
        )

    def forward(self, words: Tensor, name_at: Tensor, number_at: Tensor) -> Tensor:
        """Log-probabilities [pairs, types] for sentences [pairs, length] that are all equally long."""
        positions = torch.arange(words.shape[1], device=words.device)

        def distances(origin: Tensor) -> Tensor:
            return (positions - origin[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST

        tokens = torch.cat(
            [self.words(words), self.to_name(distances(name_at)), self.to_number(distances(number_at))], -1
        )
        if self.lstm is not None:
            pooled = self.lstm(tokens)[0].max(1).values
        else:
            channels = tokens.transpose(1, 2).contiguous()
            pooled = torch.cat([convolve(channels).max(-1).values for convolve in self.convolutions], -1)
        return self.head(pooled).log_softmax(-1)


def ensemble(linear: bool, recipe: Recipe, words: int, types: int) -> nn.ModuleList:
    kinds = [False, True] * recipe.copies
    return nn.ModuleList(Classifier(recurrent, linear, recipe, words, types) for recurrent in kinds)
