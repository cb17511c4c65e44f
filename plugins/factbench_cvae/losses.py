"""The objectives, in the paper's terms. NLL is summed over a sentence's words, and KL over dimensions."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from factbench.nn import END, UNKNOWN, Batch, DecoderState, Gaussian, Search, shifted
from factbench_cvae.discriminator import ENTAILED, GENERATED, REAL, Judgement
from factbench_cvae.generator import CvaeNetwork, EncoderDecoder
from factbench_cvae.gumbel import gumbel_sample

Discriminate = Callable[..., Judgement]
Figures = dict[str, float]
#: What to lower, and figures for the curves.
Loss = tuple[Tensor, Figures]


@dataclass(frozen=True)
class Reconstruction:
    nll: Tensor  # [batch]
    kl: Tensor  # [batch]
    #: Where to write a text from, with the prior's code.
    prior_start: DecoderState


def negative_log_likelihood(network: EncoderDecoder, state: DecoderState, target: Tensor) -> Tensor:
    return -network.decoder(shifted(target), state)[0].log_likelihood(target).sum(1)


def reconstruct(network: CvaeNetwork, batch: Batch) -> Reconstruction:
    memory, summary = network.encode(batch)
    prior, posterior = Gaussian.of(network.prior(summary)), network.posterior(batch, summary)
    state = network.start_from(batch, memory, summary, posterior.sample())
    return Reconstruction(
        nll=negative_log_likelihood(network, state, batch.target),
        kl=posterior.divergence(prior),
        prior_start=network.start_from(batch, memory, summary, prior.sample()),
    )


def as2s_loss(network: EncoderDecoder, batch: Batch) -> Loss:
    loss = negative_log_likelihood(network, network.start(batch), batch.target).mean()
    return loss, {"nll": loss.item()}


def cvae_loss(network: CvaeNetwork, batch: Batch) -> Loss:
    """NLL + beta * KL. It moves the controller of beta one step."""
    parts = reconstruct(network, batch)
    kl = parts.kl.mean().item()
    beta = network.controller(kl)
    return generator_loss(parts.nll, parts.kl, beta), {"nll": parts.nll.mean().item(), "kl": kl, "beta": beta}


@dataclass(frozen=True)
class Critique:
    """Generated texts, and the discriminator's differentiable view of them."""

    texts: Tensor  # [batch, steps]
    violation: Tensor  # [batch] V = 1 - P(entailed)
    unrealism: Tensor  # [batch] L_GR = -log P(real)


def criticise(
    network: CvaeNetwork, discriminator: Discriminate, start: DecoderState, search: Search
) -> Critique:
    texts, rows = gumbel_sample(network.decoder, start, search)
    # The gradient at END asks for one more word, blind to the words that would follow it.
    rows = torch.where((texts == END)[:, :, None], rows.detach(), rows)
    realism, entailment = discriminator(start.source, texts, rows)
    return Critique(texts, 1 - entailment.softmax(-1)[:, ENTAILED], -realism.log_softmax(-1)[:, REAL])


def relative(violation: Tensor) -> Tensor:
    """V with its own gradient, but scaled in value to a mean of 1.

    The paper's V * NLL is least for any text that fools the discriminator, and such text is easy to find.
    """
    value = violation.detach()
    return value / value.mean().clamp(min=1e-6) + (violation - value)


def generator_loss(
    nll: Tensor, kl: Tensor, beta: float, violation: Tensor | None = None, unrealism: Tensor | None = None
) -> Tensor:
    """beta * KL + V * NLL + the weighted L_GR. Without V and L_GR it is the plain CVAE's loss."""
    loss = beta * kl + (nll if violation is None else violation * nll)
    return (loss if unrealism is None else loss + unrealism).mean()


def entailment_loss(discriminator: Discriminate, labelled: Batch) -> Tensor:
    """L_E. It sees real pairs only: a generated text has no label."""
    return cross_entropy(discriminator(labelled.source, labelled.target).entailment, labelled.label)


def realism_loss(discriminator: Discriminate, real: Batch, generated: Tensor) -> tuple[Tensor, float]:
    """L_R, on each premise's real and generated text, and the share that is told apart.

    A premise does not count if its real text has the unknown word, which would give it away.
    """
    logits = torch.cat([discriminator(real.source, text).realism for text in (real.target, generated)])
    truth = torch.tensor([REAL, GENERATED], device=logits.device).repeat_interleave(len(generated))
    counts = (real.target != UNKNOWN).all(1).repeat(2).float()
    weights = counts / counts.sum().clamp(min=1)
    told_apart = ((logits.argmax(-1) == truth) * weights).sum()
    return (cross_entropy(logits, truth, reduction="none") * weights).sum(), told_apart.item()
