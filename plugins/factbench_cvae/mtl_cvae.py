"""MTL-CVAE (Dai et al. 2024, section 4.7): a CVAE whose posterior code must also recognise entailment.

    loss = NLL + beta * KL + w * cross-entropy(head(z), label),    z ~ q(z | premise, hypothesis)

The KL pulls the posterior towards the prior, and the head pulls it apart by label.
"""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from factbench.nn import Batch
from factbench_cvae.course import CvaeCourse, Objective
from factbench_cvae.discriminator import entailment_head
from factbench_cvae.generator import CvaeNetwork
from factbench_cvae.losses import Loss, cvae_loss
from factbench_cvae.systems import MtlCvae, Recurrent


class CodeClassifier(nn.Module):
    """The CVAE with a head on its posterior code. The head plays no part in generation."""

    def __init__(self, system: MtlCvae, network: CvaeNetwork) -> None:
        super().__init__()
        self.network, self.head = network, entailment_head(system.latent, system.hidden)

    def forward(self, pairs: Batch) -> Tensor:
        _, premise = self.network.encode(pairs)
        return self.head(self.network.posterior(pairs, premise).sample()).float()


def joint_loss(classifier: CodeClassifier, weight: float, batch: Batch, labelled: Batch) -> Loss:
    generation, figures = cvae_loss(classifier.network, batch)
    recognition = cross_entropy(classifier(labelled), labelled.label)
    return generation + weight * recognition, figures | {"entailment_loss": recognition.item()}


@dataclass
class MtlCvaeCourse(CvaeCourse):
    """Joint from the first step, on `cvae`'s first weights and batches, so that the KL curves compare."""

    pretrained_as: ClassVar[type[Recurrent]] = MtlCvae

    system: MtlCvae

    def run(self) -> None:
        torch.manual_seed(self.context.seed_for("head"))
        classifier = CodeClassifier(self.system, self.network).to(self.context.device)
        self.pretrain(self._jointly(classifier, "head's pre-training"))
        self.tune(self._jointly(classifier, "head's tuning"))

    def _jointly(self, classifier: CodeClassifier, purpose: str) -> Objective:
        weight, labelled = self.system.head_weight, self.labelled_batches(purpose, self.system.head_batch)
        return Objective(
            classifier,
            [lambda number, batch: joint_loss(classifier, weight, batch, labelled[number])],
            lambda: self.held_out_accuracy(classifier),
        )
