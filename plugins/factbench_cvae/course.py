"""The schedule that the family shares: pre-training, then tuning on each system's own loss.

Systems whose pre-training is the same share it through the cache, and all make the same number of steps.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from factbench import Context
from factbench.nn import (
    Batch,
    Batches,
    Learner,
    Pair,
    Phase,
    autocast,
    train,
    training_options,
    warm_then_cool,
)
from factbench_cvae.corpus import Corpus
from factbench_cvae.generator import CvaeNetwork, EncoderDecoder
from factbench_cvae.losses import Figures, Loss, as2s_loss, cvae_loss, negative_log_likelihood, reconstruct
from factbench_cvae.systems import Cvae, Recurrent

_HELD_OUT_BATCHES = 16


@dataclass(frozen=True)
class Objective:
    #: All that it changes.
    model: nn.Module
    #: Each takes a step's number and its batch of targets. A step makes one update for each, in turn.
    losses: Sequence[Callable[[int, Batch], Loss]]
    #: Figures on held-out data, besides the likelihood.
    evaluate: Callable[[], Figures] = dict


@dataclass
class Course:
    """AS2S's course, by likelihood throughout. Other systems override `run`."""

    #: The class whose options decide the pre-training.
    pretrained_as: ClassVar[type[Recurrent]] = Recurrent

    system: Recurrent
    network: EncoderDecoder
    corpus: Corpus
    held_out: Corpus
    context: Context

    def run(self) -> None:
        self.pretrain(self.likelihood())
        self.tune(self.likelihood())

    def likelihood(self) -> Objective:
        return Objective(self.network, [lambda number, batch: as2s_loss(self.network, batch)])

    def nll_bound(self, batch: Batch) -> Tensor:
        """Each target's NLL, or an upper bound on it."""
        return negative_log_likelihood(self.network, self.network.start(batch), batch.target)

    def pretrain(self, objective: Objective) -> None:
        system, batches = self.system, self.batches("pre-training")
        steps = min(system.steps, system.epochs * batches.per_epoch)
        learner = Learner(objective.model, warm_then_cool(system.learning_rate, steps, floor=0.15))
        options = training_options(system, self.pretrained_as, without="tuning_")
        key = [self.pretrained_as.__name__, options, system.origin()]
        self._train("pre-training", key, objective, batches, steps, learner)

    def tune(self, objective: Objective) -> None:
        self._train("tuning", self.tuning_key(), objective, *self.tuning(objective.model))

    def tuning(self, model: nn.Module) -> tuple[Batches, int, Learner]:
        """The second phase's batches, steps and optimiser."""
        batches = self.batches("tuning")
        steps = min(self.system.tuning_steps, self.system.tuning_epochs * batches.per_epoch)
        return batches, steps, Learner(model, warm_then_cool(self.system.tuning_rate, steps))

    def tuning_key(self) -> Any:
        return [self.system.name, training_options(self.system), dict(self.system.revisions(self.context))]

    def batches(self, purpose: str) -> Batches:
        seed = self.context.seed_for(purpose)
        return Batches(self.corpus.targets, self.system.batch, seed, self.context.device)

    def labelled_batches(self, purpose: str, size: int) -> Batches:
        return Batches(self.corpus.labelled, size, self.context.seed_for(purpose), self.context.device)

    def held_out_likelihood(self) -> Figures:
        return self._held_out_mean("held_out_nll", self.held_out.targets, self.nll_bound)

    def held_out_accuracy(self, classify: Callable[[Batch], Tensor]) -> Figures:
        """In percent, of a function from labelled pairs to logits."""
        mean = self._held_out_mean(
            "held_out_accuracy", self.held_out.labelled, lambda b: classify(b).argmax(-1) == b.label
        )
        return {name: 100 * share for name, share in mean.items()}

    def _held_out_mean(self, name: str, pairs: Sequence[Pair], measure: Callable[[Batch], Tensor]) -> Figures:
        batches = Batches(pairs, 128, 0, self.context.device)
        with autocast(self.context.device):
            values = [measure(batch) for batch in batches.first(_HELD_OUT_BATCHES)]
        return {name: torch.cat(values).float().mean().item()} if values else {}

    def _train(
        self, name: str, key: Any, objective: Objective, batches: Batches, steps: int, learner: Learner
    ) -> None:
        def step(number: int) -> Figures:
            batch, figures = batches[number], {}
            for loss_of in objective.losses:
                with autocast(self.context.device):
                    loss, more = loss_of(number, batch)
                learner.update(loss, number)
                figures.update(more)
            return figures

        def evaluate() -> Figures:
            return self.held_out_likelihood() | objective.evaluate()

        train(Phase(name, key, steps, objective.model, [learner], step, evaluate), self.context)


@dataclass
class CvaeCourse(Course):
    """The same, with NLL + KL in the place of the NLL."""

    pretrained_as: ClassVar[type[Recurrent]] = Cvae

    system: Cvae
    network: CvaeNetwork

    def likelihood(self) -> Objective:
        return Objective(self.network, [lambda number, batch: cvae_loss(self.network, batch)])

    def nll_bound(self, batch: Batch) -> Tensor:
        parts = reconstruct(self.network, batch)
        return parts.nll + parts.kl
