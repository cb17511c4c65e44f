"""Latent codes, and the controller that keeps them in use."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn


@dataclass(frozen=True)
class Gaussian:
    """Independent normal variables, [batch, size]."""

    mean: Tensor
    log_variance: Tensor

    @classmethod
    def of(cls, parameters: Tensor) -> "Gaussian":
        """From a layer's output [batch, 2 * size]."""
        mean, log_variance = parameters.float().chunk(2, dim=-1)
        return cls(mean, log_variance.clamp(-12, 12))

    @classmethod
    def around(cls, mean: Tensor) -> "Gaussian":
        """With unit variance."""
        return cls(mean, torch.zeros_like(mean))

    def sample(self, noise: Tensor | None = None) -> Tensor:
        noise = torch.randn_like(self.mean) if noise is None else noise
        return self.mean + noise * (self.log_variance / 2).exp()

    def divergence(self, other: "Gaussian") -> Tensor:
        """KL(self || other) in nats, summed over the dimensions."""
        log_ratio = self.log_variance - other.log_variance
        distance = (self.mean - other.mean).square() / other.log_variance.exp()
        return (log_ratio.exp() + distance - 1 - log_ratio).sum(-1) / 2


class KlController(nn.Module):
    """ControlVAE's PI controller (Shao et al. 2020): the weight that holds a KL term at its target."""

    errors: Tensor

    def __init__(self, target: float, proportional: float = 0.01, integral: float = 1e-4) -> None:
        super().__init__()
        self.target, self.proportional, self.integral = target, proportional, integral
        self.register_buffer("errors", torch.zeros(()))

    def forward(self, divergence: float) -> float:
        """Take this step's KL; return its weight, in 0..1."""
        error = self.target - divergence
        errors = float(self.errors) + error
        weight = self.proportional / (1 + math.exp(min(error, 50))) - self.integral * errors
        # The sum may not wind further into a clipped range, but may always unwind.
        if not (weight < 0 < error or (weight > 1 and error < 0)):
            self.errors.fill_(errors)
        return min(max(weight, 0.0), 1.0)
