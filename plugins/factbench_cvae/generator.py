"""The generator networks."""

import torch
from torch import Tensor, nn

from factbench.nn import PAD, Batch, Decoder, DecoderState, Encoder, Gaussian, KlController, WordEmbedding
from factbench_cvae.systems import Cvae, Recurrent


class EncoderDecoder(nn.Module):
    """AS2S's network, and the CVAE's body."""

    def __init__(self, system: Recurrent, words: int, latent: int = 0, condition: int = 0) -> None:
        super().__init__()
        self.embedding = WordEmbedding(words, system.embedding, shapes=system.copy)
        self.dropout = nn.Dropout(system.dropout)
        self.encoder = Encoder(system.embedding, system.hidden, system.cell, system.bidirectional)
        self.bridge = nn.Linear(latent + system.hidden, system.hidden)
        self.decoder = Decoder(
            self.embedding,
            system.hidden,
            cell=system.cell,
            attention=system.attention,
            copy=system.copy,
            condition=condition,
            dropout=system.dropout,
        )

    def encode(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The source's states and its summary."""
        return self.encoder(self.dropout(self.embedding(batch.source, batch.shapes)), batch.source != PAD)

    def start(self, batch: Batch) -> DecoderState:
        """The state from which to write a text. It never depends on the target."""
        memory, summary = self.encode(batch)
        return self.decoder.start(batch.source, memory, self.bridge(summary).tanh())


class CvaeNetwork(EncoderDecoder):
    def __init__(self, system: Cvae, words: int) -> None:
        super().__init__(system, words, system.latent, system.latent if system.latent_every_step else 0)
        self._every_step = system.latent_every_step
        self.target_encoder = Encoder(system.embedding, system.hidden, system.cell, system.bidirectional)
        self.prior = nn.Sequential(
            nn.Linear(system.hidden, system.hidden), nn.Tanh(), nn.Linear(system.hidden, 2 * system.latent)
        )
        self.recognition = nn.Linear(2 * system.hidden, 2 * system.latent)
        self.controller = KlController(system.kl_target, integral=system.kl_integral)

    def posterior(self, batch: Batch, summary: Tensor) -> Gaussian:
        _, target = self.target_encoder(self.dropout(self.embedding(batch.target)), batch.target != PAD)
        return Gaussian.of(self.recognition(torch.cat([target, summary], dim=-1)))

    def start(self, batch: Batch, noise: Tensor | None = None) -> DecoderState:
        memory, summary = self.encode(batch)
        return self.start_from(batch, memory, summary, Gaussian.of(self.prior(summary)).sample(noise))

    def start_from(self, batch: Batch, memory: Tensor, summary: Tensor, code: Tensor) -> DecoderState:
        hidden = self.bridge(torch.cat([code, summary], dim=-1)).tanh()
        return self.decoder.start(batch.source, memory, hidden, code if self._every_step else None)


def build_network(system: Recurrent, words: int) -> EncoderDecoder:
    return CvaeNetwork(system, words) if isinstance(system, Cvae) else EncoderDecoder(system, words)
