"""VED + VAttn: each step's context is a Gaussian too, so attention cannot bypass the code for free."""

from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor, nn

from factbench.nn import PAD, Batch, Decoder, DecoderState, Gaussian, NextWords
from factbench_ced.network import Loss, per_word
from factbench_ced.systems import Ved
from factbench_ced.variational import Encoding, VedNetwork


@dataclass(frozen=True)
class NoisyState(DecoderState):
    noise: Tensor  # [batch, steps to come, memory size]


class VariationalDecoder(Decoder):
    """A NoisyState fixes each step's noise. With any other state, it is drawn."""

    def __init__(self, *sizes: Any, memory: int, **options: Any) -> None:
        super().__init__(*sizes, memory=memory, **options)
        self.log_deviation = nn.Sequential(nn.Linear(memory, memory), nn.Tanh(), nn.Linear(memory, memory))

    def posterior(self, attended: Tensor) -> Gaussian:
        return Gaussian.of(torch.cat([attended, 2 * self.log_deviation(attended)], -1))

    def context(self, attended: Tensor, state: DecoderState) -> Tensor:
        noise = state.noise[:, : attended.shape[1]] if isinstance(state, NoisyState) else None
        return self.posterior(attended).sample(noise)

    def forward(
        self, words: Tensor, state: DecoderState, blind: bool = False
    ) -> tuple[NextWords, DecoderState]:
        predicted, state = super().forward(words, state, blind)
        if isinstance(state, NoisyState):
            state = replace(state, noise=state.noise[:, words.shape[1] :])
        return predicted, state


class VariationalAttentionNetwork(VedNetwork):
    system: Ved
    decoder: VariationalDecoder

    def __init__(self, system: Ved, words: int) -> None:
        super().__init__(system, words, decoder=VariationalDecoder)
        self.noise = system.latent + system.length * system.hidden

    def start(self, batch: Batch, noise: Tensor | None = None) -> NoisyState:
        if noise is None:
            noise = torch.zeros(len(batch.source), self.noise, device=batch.source.device)
        state = self.encoding(batch, noise[:, : self.system.latent]).state
        steps = noise[:, self.system.latent :].unflatten(1, (self.system.length, -1))
        return NoisyState(**vars(state), noise=steps)

    def prior(self, state: DecoderState) -> Gaussian:
        """[batch, 1, size]"""
        real = (state.source != PAD)[:, :, None]
        mean = (state.memory.float() * real).sum(1, keepdim=True) / real.sum(1, keepdim=True)
        return Gaussian.around(mean if self.system.attention_prior == "mean" else torch.zeros_like(mean))

    def with_own_terms(self, loss: Loss, batch: Batch, encoding: Encoding, predicted: NextWords) -> Loss:
        if predicted.attended is None:
            return loss
        divergences = self.decoder.posterior(predicted.attended).divergence(self.prior(encoding.state))
        kl = per_word(divergences, batch.target)
        return loss.plus(
            self.system.attention_kl_weight * loss.figures["kl_weight"], kl, attention_kl=kl.item()
        )
