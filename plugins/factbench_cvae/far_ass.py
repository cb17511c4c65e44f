"""FAR-ASS (Zhang et al. 2021), with entailment as its factual reward, as Dai et al. (2024) adapt it.

Pre-trained AS2S is tuned by self-critical policy gradient, mixed with likelihood:

    loss = (1 - w) * NLL - w * (r(sample) - r(greedy)) * log p(sample),    r = (ROUGE-L + P(entailed)) / 2
"""

from dataclasses import dataclass

import torch
from rapidfuzz.distance import Indel
from torch import Tensor

from factbench.nn import END, PAD, UNKNOWN, Batch, DecoderState, Search, greedy, sample, shifted
from factbench_cvae.classifier import Scorer, frozen, pretrain_discriminator
from factbench_cvae.course import Course, Objective
from factbench_cvae.generator import EncoderDecoder
from factbench_cvae.losses import Loss, negative_log_likelihood
from factbench_cvae.systems import FarAss


def self_critical_loss(system: FarAss, network: EncoderDecoder, entailed: Scorer, batch: Batch) -> Loss:
    sampled, best = write(network, batch, system.length)
    reward, baseline = (rewards(entailed, batch, texts) for texts in (sampled, best))
    state = network.start(batch)
    nll = negative_log_likelihood(network, state, batch.target).mean()
    policy = ((reward - baseline) * sampled_nll(network, state, sampled)).mean()
    return (1 - system.policy_weight) * nll + system.policy_weight * policy, {
        "nll": nll.item(),
        "policy_loss": policy.item(),
        "reward": reward.mean().item(),
        "greedy_reward": baseline.mean().item(),
    }


def sampled_nll(network: EncoderDecoder, state: DecoderState, texts: Tensor) -> Tensor:
    """As the texts were drawn: without the unknown word, onto which bad samples would else push the model."""
    predicted, _ = network.decoder(shifted(texts), state)
    unknown = predicted.log_likelihood(torch.full_like(texts, UNKNOWN)).exp() * (texts != PAD)
    return ((1 - unknown).clamp(min=1e-6).log() - predicted.log_likelihood(texts)).sum(1)


@torch.no_grad()
def write(network: EncoderDecoder, batch: Batch, length: int) -> tuple[Tensor, Tensor]:
    """A sampled and the greedy text for each source, without dropout."""
    training = network.training
    state = network.eval().start(batch)
    # The sample may repeat itself: log p knows of no ban, so one would bias the gradient.
    sampled = sample(network.decoder, state, Search(length, no_repeat=0))
    best = greedy(network.decoder, state, Search(length))
    network.train(training)
    return sampled, best


def rewards(entailed: Scorer, batch: Batch, texts: Tensor) -> Tensor:
    return (rouge_l(texts, batch.target) + entailed(batch.source, texts)) / 2


def rouge_l(texts: Tensor, targets: Tensor) -> Tensor:
    """Each row's F1 over ids. That is 2 * LCS / both lengths, which is the Indel similarity."""
    words = ([[i for i in row if i not in (PAD, END)] for row in ids.tolist()] for ids in (texts, targets))
    return torch.tensor(list(map(Indel.normalized_similarity, *words)), device=texts.device)


@dataclass
class FarAssCourse(Course):
    system: FarAss

    def run(self) -> None:
        system, network = self.system, self.network
        self.pretrain(self.likelihood())
        entailed = frozen(pretrain_discriminator(self, system))
        self.tune(Objective(network, [lambda n, batch: self_critical_loss(system, network, entailed, batch)]))
