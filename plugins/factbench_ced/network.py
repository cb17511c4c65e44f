"""What the family's networks share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn

from factbench.nn import PAD, Batch, Decoder, DecoderState, Encoder, NextWords, WordEmbedding
from factbench_ced.systems import Copying, Family


@dataclass(frozen=True)
class Loss:
    value: Tensor
    #: For the curves.
    figures: dict[str, float] = field(default_factory=dict)

    def plus(self, weight: float, term: Tensor, **figures: float) -> "Loss":
        return Loss(self.value + weight * term, self.figures | figures)


class Network(nn.Module, ABC):
    #: How many normal numbers one sampled text takes.
    noise = 0

    def __init__(
        self,
        system: Family,
        words: int,
        *,
        attends: bool,
        latent: int = 0,
        layers: int = 1,
        decoder: type[Decoder] = Decoder,
    ) -> None:
        super().__init__()
        copy = attends and isinstance(system, Copying) and system.copy
        self.embedding = WordEmbedding(words, system.embedding, shapes=copy)
        self.dropout = nn.Dropout(system.dropout)
        self.encoders = nn.ModuleList(
            Encoder(system.embedding + (system.hidden if layer else 0), system.hidden)
            for layer in range(layers)
        )
        self.decoder = decoder(
            self.embedding,
            system.hidden,
            attention="dot" if attends else None,
            copy=copy,
            condition=latent,
            dropout=system.dropout,
            memory=layers * system.hidden,
        )

    @abstractmethod
    def start(self, batch: Batch, noise: Tensor | None = None) -> DecoderState:
        """The state to write from. Without `noise` [batch, self.noise], latent variables are their means."""

    @abstractmethod
    def loss(self, batch: Batch, progress: float) -> Loss:
        """`progress` goes from 0 to 1 over the training."""

    def encode(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """All layers' states, joined, and their final states, joined.

        An upper layer reads the words as well as the layer below (CED's Eq. 1).
        """
        inputs = vectors = self.embedding(batch.source, batch.shapes)
        layers = []
        for encoder in self.encoders:
            layers.append(encoder(self.dropout(inputs), batch.source != PAD))
            inputs = torch.cat([layers[-1][0], vectors], -1)
        states, finals = zip(*layers, strict=True)
        return torch.cat(states, -1), torch.cat(finals, -1)

    def start_from(self, batch: Batch, memory: Tensor, code: Tensor) -> DecoderState:
        """A latent model's decoder starts from zeros, and reads the code with every word."""
        return self.decoder.start(
            batch.source, memory, code.new_zeros(len(code), self.decoder.rnn.hidden_size), code
        )


def per_word(values: Tensor, target: Tensor) -> Tensor:
    """The mean of `values` [batch, steps] over each text's words, then over the texts."""
    real = target != PAD
    return ((values * real).sum(1) / real.sum(1)).mean()


def likelihood_loss(predicted: NextWords, target: Tensor) -> Loss:
    nll = per_word(-predicted.log_likelihood(target), target)
    return Loss(nll, {"nll": nll.item()})
