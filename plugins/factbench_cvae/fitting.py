"""Pre-training, then tuning on each system's own loss.

Systems with the same network share their pre-trained generator, and make the same number of steps.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import torch
from torch import nn

from factbench import Context, Example, FactbenchError
from factbench.nn import Batch, Batches, Learner, Phase, autocast, train, warm_then_cool
from factbench_cvae.adversarial import Adversary
from factbench_cvae.corpus import Corpus, build_vocabulary, report_cuts
from factbench_cvae.discriminator import Discriminator
from factbench_cvae.generator import CvaeNetwork, EncoderDecoder, build_network
from factbench_cvae.losses import entailment_loss, generator_loss, negative_log_likelihood, reconstruct
from factbench_cvae.reward import Reward
from factbench_cvae.systems import Adversarial, Cvae, EntailmentTuned, Recurrent
from factbench_cvae.writer import Writer

Figures = dict[str, float]
_HELD_OUT_BATCHES = 16


def fit(
    system: Recurrent, examples: Sequence[Example], held_out: Sequence[Example], context: Context
) -> Writer:
    vocabulary = build_vocabulary(system, examples)
    corpus = Corpus(system, vocabulary, examples)
    if not corpus.targets:
        raise FactbenchError(f"{system.name} has nothing to learn from: no training example has a reference.")
    report_cuts(system, examples, context)
    torch.manual_seed(context.seed_for("generator"))
    network = build_network(system, len(vocabulary)).to(context.device)
    context.note("training_pairs", len(corpus.targets))
    context.note("parameters", sum(parameter.numel() for parameter in network.parameters()))
    course = _Course(system, network, corpus, Corpus(system, vocabulary, held_out), context)
    course.pretrain_generator()
    if isinstance(system, Adversarial):
        course.tune_adversarially(system, course.pretrain_discriminator(system))
    else:
        course.tune_plainly()
    return Writer(system, vocabulary, network)


@dataclass
class _Course:
    system: Recurrent
    network: EncoderDecoder
    corpus: Corpus
    held_out: Corpus
    context: Context

    def pretrain_generator(self) -> None:
        system = self.system
        batches = self._batches("pre-training")
        steps = min(system.steps, system.epochs * batches.per_epoch)
        learner = Learner(self.network, warm_then_cool(system.learning_rate, steps, floor=0.15))
        key = _options(system, Cvae if isinstance(system, Cvae) else Recurrent, without="tuning_")
        self._train_by_likelihood("pre-training", key, steps, batches, learner)

    def tune_plainly(self) -> None:
        batches, steps, learner = self._tuning()
        self._train_by_likelihood("tuning", self._whole_key(), steps, batches, learner)

    def pretrain_discriminator(self, system: Adversarial) -> Discriminator:
        context = self.context
        torch.manual_seed(context.seed_for("discriminator"))
        discriminator = Discriminator(system, len(self.corpus.vocabulary)).to(context.device)
        batches = self._batches("discriminator", labelled=True)
        steps = min(system.discriminator_steps, system.discriminator_epochs * batches.per_epoch)
        learner = Learner(discriminator, warm_then_cool(system.discriminator_rate, steps, floor=0.1))

        def step(number: int) -> Figures:
            with autocast(context.device):
                loss = entailment_loss(discriminator, batches[number])
            learner.update(loss, number)
            return {"entailment_loss": loss.item()}

        def evaluate() -> Figures:
            return self._held_out_accuracy(discriminator)

        key = _options(system, Adversarial, without=("tuning_", "kl_", "latent"))
        train(Phase("discriminator", key, steps, discriminator, [learner], step, evaluate), context)
        return discriminator

    def tune_adversarially(self, system: Adversarial, discriminator: Discriminator) -> None:
        assert isinstance(self.network, CvaeNetwork)
        context = self.context
        batches, steps, learner = self._tuning()
        labelled = self._batches("adversary", labelled=True)
        rival = Learner(discriminator, warm_then_cool(system.discriminator_rate / 4, steps))
        reward = None
        if isinstance(system, EntailmentTuned) and system.reward:
            reward = Reward(system, self.corpus, context.critic("nli", model=system.reward))
        adversary = Adversary(system, self.network, discriminator, reward, context.device)

        def step(number: int) -> Figures:
            batch = batches[number]
            loss, texts, figures = adversary.generator_loss(batch)
            learner.update(loss, number)
            loss, more = adversary.discriminator_loss(batch, texts, labelled[number])
            rival.update(loss, number)
            return figures | more

        def evaluate() -> Figures:
            return self._held_out_likelihood() | self._held_out_accuracy(discriminator)

        key = [self._whole_key(), system.revisions(context)]
        both = nn.ModuleList([self.network, discriminator])
        train(Phase("tuning", key, steps, both, [learner, rival], step, evaluate), context)

    def _train_by_likelihood(
        self, name: str, key: Any, steps: int, batches: Batches, learner: Learner
    ) -> None:
        network = self.network

        def step(number: int) -> Figures:
            batch = batches[number]
            with autocast(self.context.device):
                if isinstance(network, CvaeNetwork):
                    parts = reconstruct(network, batch)
                    kl = parts.kl.mean().item()
                    beta = network.controller(kl)
                    loss = generator_loss(parts.nll, parts.kl, beta)
                    figures = {"nll": parts.nll.mean().item(), "kl": kl, "beta": beta}
                else:
                    loss = negative_log_likelihood(network, network.start(batch), batch.target).mean()
                    figures = {"nll": loss.item()}
            learner.update(loss, number)
            return figures

        train(Phase(name, key, steps, network, [learner], step, self._held_out_likelihood), self.context)

    def _tuning(self) -> tuple[Batches, int, Learner]:
        batches = self._batches("tuning")
        steps = min(self.system.tuning_steps, self.system.tuning_epochs * batches.per_epoch)
        return batches, steps, Learner(self.network, warm_then_cool(self.system.tuning_rate, steps))

    def _whole_key(self) -> Any:
        return [self.system.name, _options(self.system, type(self.system))]

    def _batches(self, purpose: str, labelled: bool = False) -> Batches:
        pairs = self.corpus.labelled if labelled else self.corpus.targets
        return Batches(pairs, self.system.batch, self.context.seed_for(purpose), self.context.device)

    def _held_out_batches(self, labelled: bool = False) -> list[Batch]:
        pairs = self.held_out.labelled if labelled else self.held_out.targets
        batches = Batches(pairs, 128, 0, self.context.device)
        return [batches[number] for number in range(min(batches.per_epoch, _HELD_OUT_BATCHES))]

    def _held_out_likelihood(self) -> Figures:
        """The NLL per sentence; for a CVAE, its upper bound NLL + KL."""
        network, bounds = self.network, []
        for batch in self._held_out_batches():
            with autocast(self.context.device):
                if isinstance(network, CvaeNetwork):
                    parts = reconstruct(network, batch)
                    bounds.append(parts.nll + parts.kl)
                else:
                    bounds.append(negative_log_likelihood(network, network.start(batch), batch.target))
        return {"held_out_nll": torch.cat(bounds).mean().item()} if bounds else {}

    def _held_out_accuracy(self, discriminator: Discriminator) -> Figures:
        with autocast(self.context.device):
            hits = [
                discriminator(batch.source, batch.target).entailment.argmax(-1) == batch.label
                for batch in self._held_out_batches(labelled=True)
            ]
        return {"held_out_accuracy": 100 * torch.cat(hits).float().mean().item()} if hits else {}


def _options(
    system: Recurrent, level: type[Recurrent], without: str | tuple[str, ...] = ()
) -> dict[str, Any]:
    """The values of the training options that `level` declares, except those with a given prefix."""
    return {
        field.name: getattr(system, field.name)
        for field in fields(level)
        if field.metadata["affects"] == "training" and not field.name.startswith(without)
    }
