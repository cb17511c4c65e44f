"""WED-D and WAE-S: the codes of a whole batch are held to N(0, I), not each one (Bahuleyan et al. 2019)."""

import torch
from torch import Tensor, nn

from factbench.nn import Batch, DecoderState, Gaussian, shifted
from factbench_ced.network import Loss, Network, likelihood_loss
from factbench_ced.systems import WaeS, Wasserstein

_KERNEL_SCALES = (0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0)


class WassersteinNetwork(Network):
    def __init__(self, system: Wasserstein, words: int) -> None:
        super().__init__(system, words, attends=False, latent=system.latent)
        self.system, self.noise = system, system.latent
        self.recognition = nn.Linear(system.hidden, 2 * system.latent)

    def start(self, batch: Batch, noise: Tensor | None = None) -> DecoderState:
        memory, final = self.encode(batch)
        posterior = Gaussian.of(self.recognition(final))
        return self.start_from(batch, memory, posterior.mean if noise is None else posterior.sample(noise))

    def loss(self, batch: Batch, progress: float) -> Loss:
        system = self.system
        memory, final = self.encode(batch)
        posterior = Gaussian.of(self.recognition(final))
        code = posterior.sample() if isinstance(system, WaeS) else posterior.mean
        predicted, _ = self.decoder(shifted(batch.target), self.start_from(batch, memory, code))
        loss = likelihood_loss(predicted, batch.target)
        if len(code) > 1:
            distance = mmd(code, torch.randn_like(code))
            loss = loss.plus(system.mmd_weight, distance, mmd=distance.item())
        if isinstance(system, WaeS):
            kl = variance_divergence(posterior)
            loss = loss.plus(system.kl_weight, kl, kl=kl.item())
        return loss


def mmd(codes: Tensor, draws: Tensor) -> Tensor:
    """The unbiased estimate of the squared maximum mean discrepancy, with inverse multiquadric kernels."""

    def kernel(first: Tensor, second: Tensor) -> Tensor:
        # Not by a matrix product, which mixed precision would round.
        distances = (first[:, None] - second[None]).square().sum(-1)
        widths = 4 * codes.shape[1] * distances.new_tensor(_KERNEL_SCALES)[:, None, None]
        return (widths / (widths + distances)).sum(0)

    others = ~torch.eye(len(codes), dtype=torch.bool, device=codes.device)
    within = kernel(codes, codes) + kernel(draws, draws)
    return within[others].mean() - 2 * kernel(codes, draws).mean()


def variance_divergence(posterior: Gaussian) -> Tensor:
    return posterior.divergence(Gaussian.around(posterior.mean)).mean()
