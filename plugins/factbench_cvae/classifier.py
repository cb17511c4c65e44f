"""Training an entailment classifier on its own, and using a trained one as a scorer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from factbench.nn import Batch, Learner, Phase, autocast, train, training_options, warm_then_cool
from factbench_cvae.course import Course
from factbench_cvae.discriminator import ENTAILED, Discriminator
from factbench_cvae.losses import Figures
from factbench_cvae.systems import Discriminating

#: From the ids of premises and texts to P(entailed), [batch], without a gradient.
Scorer = Callable[[Tensor, Tensor], Tensor]
# The presets give the generators different attention, which must not keep them from sharing the phase.
_IRRELEVANT = ("tuning_", "attention")


@dataclass(frozen=True)
class ClassifierPhase:
    """Learning the labels of real pairs. It changes `model` alone, and makes no generator step."""

    name: str
    key: Any
    most_steps: int
    batch: int
    model: nn.Module
    classify: Callable[[Batch], Tensor]

    def run(self, course: Course, system: Discriminating) -> None:
        batches = course.labelled_batches(self.name, self.batch)
        steps = min(self.most_steps, system.discriminator_epochs * batches.per_epoch)
        learner = Learner(self.model, warm_then_cool(system.discriminator_rate, steps, floor=0.1))

        def step(number: int) -> Figures:
            batch = batches[number]
            with autocast(course.context.device):
                loss = cross_entropy(self.classify(batch), batch.label)
            learner.update(loss, number)
            return {"entailment_loss": loss.item()}

        def evaluate() -> Figures:
            return course.held_out_accuracy(self.classify)

        train(Phase(self.name, self.key, steps, self.model, [learner], step, evaluate), course.context)


def pretrain_discriminator(course: Course, system: Discriminating) -> Discriminator:
    """The same phase for every system that has one, so they share it through the cache."""
    torch.manual_seed(course.context.seed_for("discriminator"))
    network = Discriminator(system, len(course.corpus.vocabulary)).to(course.context.device)
    key = [training_options(system, Discriminating, without=_IRRELEVANT), system.origin()]
    steps = system.discriminator_steps
    ClassifierPhase("discriminator", key, steps, system.batch, network, network.classify).run(course, system)
    return network


def frozen(discriminator: Discriminator) -> Scorer:
    discriminator.eval().requires_grad_(False)
    return lambda premise, text: discriminator(premise, text).entailment.softmax(-1)[:, ENTAILED]
