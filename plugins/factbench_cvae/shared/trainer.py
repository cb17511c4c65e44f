"""The phases that the family shares: pre-training, tuning, and a classifier's own.

Systems whose pre-training is the same share it through the cache, and all make the same number of steps.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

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
from factbench_cvae.shared.corpus import Corpus
from factbench_cvae.shared.discriminator import entailment_head
from factbench_cvae.shared.options import Options

_HELD_OUT_BATCH = 64

Network = TypeVar("Network", bound=nn.Module)
Figures = dict[str, float]
#: What to lower, and figures for the curves.
Loss = tuple[Tensor, Figures]
#: From a step's number and its batch of targets to a loss.
Task = Callable[[int, Batch], Loss]


class Classifier(NamedTuple):
    #: The layers that are its own, and not the generator's.
    layers: nn.Module
    #: From labelled pairs to the logits of the three labels.
    classify: Callable[[Batch], Tensor]

    def loss(self, labelled: Batch) -> Tensor:
        return cross_entropy(self.classify(labelled), labelled.label)


@dataclass
class Trainer(Generic[Network]):
    options: Options
    network: Network
    nll_bound: Callable[[Network, Batch], Tensor]
    corpus: Corpus
    held_out: Corpus
    context: Context

    def pretrain(self, task: Task, *, shared_by: type[Options], head: Classifier | None = None) -> None:
        """Only the options of `shared_by` may bear on it, since that class's subclasses share the result."""
        options, batches = self.options, self.batches("pre-training")
        steps = min(options.steps, options.epochs * batches.per_epoch)
        rate = warm_then_cool(options.learning_rate, steps, floor=0.15)
        key = [shared_by.__name__, training_options(options, shared_by, without="tuning_"), options.origin()]
        self._train("pre-training", key, [task], head, batches, steps, rate)

    def tune(self, *tasks: Task, head: Classifier | None = None) -> None:
        """A step makes one update for each task, in turn."""
        self._train("tuning", self.tuning_key(), tasks, head, *self.tuning_schedule())

    def tuning_schedule(self) -> tuple[Batches, int, Callable[[int], float]]:
        """The second phase's batches, steps and learning rate."""
        batches = self.batches("tuning")
        steps = min(self.options.tuning_steps, self.options.tuning_epochs * batches.per_epoch)
        return batches, steps, warm_then_cool(self.options.tuning_rate, steps)

    def tuning_key(self) -> Any:
        return [self.options.name, training_options(self.options), dict(self.options.revisions(self.context))]

    def new_head(self, size: int, features: Callable[[Batch], Tensor]) -> Classifier:
        """On `size` features that the generator computes of a pair. It plays no part in generation."""
        torch.manual_seed(self.context.seed_for("head"))
        layers = entailment_head(size, self.options.hidden).to(self.context.device)
        return Classifier(layers, lambda pairs: layers(features(pairs)).float())

    def learn_labels(
        self, name: str, key: Any, classifier: Classifier, *, batch: int, steps: int, epochs: int, rate: float
    ) -> None:
        """A phase on real pairs, which changes the classifier's own layers alone."""
        batches = self.labelled_batches(name, batch)
        steps = min(steps, epochs * batches.per_epoch)
        learner = Learner(classifier.layers, warm_then_cool(rate, steps, floor=0.1))

        def step(number: int) -> Figures:
            with autocast(self.context.device):
                loss = classifier.loss(batches[number])
            learner.update(loss, number)
            return {"entailment_loss": loss.item()}

        def evaluate() -> Figures:
            return self.held_out_accuracy(classifier.classify)

        train(Phase(name, key, steps, classifier.layers, [learner], step, evaluate), self.context)

    def batches(self, purpose: str) -> Batches:
        seed = self.context.seed_for(purpose)
        return Batches(self.corpus.targets, self.options.batch, seed, self.context.device)

    def labelled_batches(self, purpose: str, size: int) -> Batches:
        return Batches(self.corpus.labelled, size, self.context.seed_for(purpose), self.context.device)

    def held_out_likelihood(self) -> Figures:
        return self._held_out_mean(
            "held_out_nll", self.held_out.targets, lambda batch: self.nll_bound(self.network, batch)
        )

    def held_out_accuracy(self, classify: Callable[[Batch], Tensor]) -> Figures:
        """In percent, of a function from labelled pairs to logits."""
        mean = self._held_out_mean(
            "held_out_accuracy", self.held_out.labelled, lambda b: classify(b).argmax(-1) == b.label
        )
        return {name: 100 * share for name, share in mean.items()}

    def _held_out_mean(self, name: str, pairs: Sequence[Pair], measure: Callable[[Batch], Tensor]) -> Figures:
        batches = Batches(pairs, _HELD_OUT_BATCH, 0, self.context.device)
        with autocast(self.context.device):
            values = list(map(measure, batches.first(-(-self.options.held_out_pairs // _HELD_OUT_BATCH))))
        return {name: torch.cat(values).float().mean().item()} if values else {}

    def _train(
        self,
        name: str,
        key: Any,
        tasks: Sequence[Task],
        head: Classifier | None,
        batches: Batches,
        steps: int,
        rate: Callable[[int], float],
    ) -> None:
        model = nn.ModuleList([self.network, head.layers]) if head else self.network
        learner = Learner(model, rate)

        def step(number: int) -> Figures:
            batch, figures = batches[number], {}
            for task in tasks:
                with autocast(self.context.device):
                    loss, more = task(number, batch)
                learner.update(loss, number)
                figures.update(more)
            return figures

        def evaluate() -> Figures:
            return self.held_out_likelihood() | (self.held_out_accuracy(head.classify) if head else {})

        train(Phase(name, key, steps, model, [learner], step, evaluate), self.context)
