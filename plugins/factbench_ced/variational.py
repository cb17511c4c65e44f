"""VED: a Gaussian code of the source, held to N(0, I) by an annealed KL (Bahuleyan et al. 2018)."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from factbench.nn import END, UNKNOWN, Batch, Decoder, DecoderState, Gaussian, NextWords, shifted
from factbench_ced.network import Loss, Network, likelihood_loss
from factbench_ced.systems import Variational, Ved

#: The share of the training over which the KL's weight and word dropout rise.
_RISE = 0.4
_DROPOUT_STAGES = 10


@dataclass(frozen=True)
class Encoding:
    finals: Tensor  # [batch, layers * hidden]
    posterior: Gaussian
    code: Tensor  # [batch, latent]
    state: DecoderState


class VedNetwork(Network):
    def __init__(
        self, system: Variational, words: int, layers: int = 1, decoder: type[Decoder] = Decoder
    ) -> None:
        attends = not isinstance(system, Ved) or system.attention is not None
        super().__init__(system, words, attends=attends, latent=system.latent, layers=layers, decoder=decoder)
        self.system, self.noise = system, system.latent
        self.recognition = nn.Linear(layers * system.hidden, 2 * system.latent)

    def start(self, batch: Batch, noise: Tensor | None = None) -> DecoderState:
        zeros = torch.zeros(len(batch.source), self.noise, device=batch.source.device)
        return self.encoding(batch, zeros if noise is None else noise).state

    def encoding(self, batch: Batch, noise: Tensor | None = None) -> Encoding:
        """It draws its own noise if given none."""
        memory, finals = self.encode(batch)
        posterior = Gaussian.of(self.recognition(finals))
        code = posterior.sample(noise)
        return Encoding(finals, posterior, code, self.start_from(batch, memory, code))

    def loss(self, batch: Batch, progress: float) -> Loss:
        encoding = self.encoding(batch)
        blind = isinstance(self.system, Ved) and self.system.two_stage and progress < 0.5
        predicted, _ = self.decoder(self._words_read(batch.target, progress), encoding.state, blind)
        posterior = encoding.posterior
        kl = posterior.divergence(Gaussian.around(torch.zeros_like(posterior.mean))).mean()
        weight = self.system.kl_weight * annealing(progress)
        loss = likelihood_loss(predicted, batch.target).plus(weight, kl, kl=kl.item(), kl_weight=weight)
        return self.with_own_terms(loss, batch, encoding, predicted)

    def with_own_terms(self, loss: Loss, batch: Batch, encoding: Encoding, predicted: NextWords) -> Loss:
        return loss

    def _words_read(self, target: Tensor, progress: float) -> Tensor:
        """Word dropout, which makes the decoder rely on its code."""
        words, share = shifted(target), self.system.word_dropout * self.training
        if isinstance(self.system, Ved) and self.system.rising_word_dropout:
            share *= min(1, int(_DROPOUT_STAGES * progress / _RISE) / _DROPOUT_STAGES)
        return words.masked_fill(
            (torch.rand(words.shape, device=words.device) < share) & (words > END), UNKNOWN
        )


def annealing(progress: float) -> float:
    """The first 3,000 steps of Bahuleyan's curve, stretched over the rise, and ending at 1."""

    def curve(step: float) -> float:
        return math.tanh((step - 4500) / 1000) + 1

    return curve(3000 * min(1, progress / _RISE)) / curve(3000)
