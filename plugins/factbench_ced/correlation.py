"""CED: a VED with two encoder layers, whose loss also raises two mutual informations (Eq. 15)."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from factbench.nn import Batch, NextWords
from factbench_ced.network import Loss
from factbench_ced.systems import CedControl, CedD, CedE
from factbench_ced.variational import Encoding, VedNetwork

_CRITIC_SIZE = 128


class InformationCritic(nn.Module):
    """The T of Eq. 11, which tells pairs that belong together from pairs that do not."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.score = nn.Sequential(
            nn.Linear(2 * size, _CRITIC_SIZE),
            nn.ReLU(),
            nn.Linear(_CRITIC_SIZE, _CRITIC_SIZE),
            nn.ReLU(),
            nn.Linear(_CRITIC_SIZE, 1),
        )

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        """Minus Eq. 11, which the critic and the model both lower. An uninformed critic gives 2 log 2."""
        aligned, shuffled = (
            self.score(torch.cat([first, b], -1)).float() for b in (second, second.roll(1, 0))
        )
        return softplus(-aligned).mean() + softplus(shuffled).mean()


def jensen_shannon(loss: Tensor) -> float:
    """The lower bound, in nats, that a critic's loss gives: 0 for independent pairs, and log 2 at most."""
    return math.log(2) - loss.item() / 2


class CedNetwork(VedNetwork):
    def __init__(self, system: CedControl, words: int) -> None:
        super().__init__(system, words, layers=2)
        # Every variant has both, so that one seed gives them all the same first weights.
        self.encoder_critic = InformationCritic(system.hidden)
        self.decoder_critic = InformationCritic(system.latent)

    def with_own_terms(self, loss: Loss, batch: Batch, encoding: Encoding, predicted: NextWords) -> Loss:
        if len(batch.source) == 1:
            return loss
        if isinstance(self.system, CedE):  # Eq. 12
            term = self.encoder_critic(*encoding.finals.chunk(2, -1))
            loss = loss.plus(self.system.encoder_weight, term, encoder_information=jensen_shannon(term))
        if isinstance(self.system, CedD):  # Eq. 13
            term = self.decoder_critic(encoding.posterior.mean, encoding.code)
            loss = loss.plus(self.system.decoder_weight, term, decoder_information=jensen_shannon(term))
        return loss
