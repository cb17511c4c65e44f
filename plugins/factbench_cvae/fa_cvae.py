"""FA-CVAE (Dai, Cheng and Liu 2024) and its ablations, in the order of the paper's section 3.

c is a premise, x its hypothesis and z the latent code. An NLL is summed over a text's words, and a KL over
the code's dimensions. Listing the systems must not load torch, so a function imports what it needs of it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from factbench import Context, Input, option
from factbench_cvae.shared.options import BACKBONE_PRESETS, UNLIMITED, Options, Presets, extended
from factbench_cvae.shared.system import System

if TYPE_CHECKING:
    from torch import Tensor

    from factbench.nn import Batch, DecoderState, Writer
    from factbench_cvae.shared.backbone import Backbone
    from factbench_cvae.shared.discriminator import Discriminator, Scorer
    from factbench_cvae.shared.drafts import Drafts
    from factbench_cvae.shared.networks import Code, CvaeNetwork
    from factbench_cvae.shared.system import Network
    from factbench_cvae.shared.trainer import Figures, Loss, Trainer

# Section 3.2: the CVAE


@dataclass
class Cvae(System["CvaeNetwork"]):
    """Conditional VAE with a PI-controlled KL weight; each sample decodes one draw from the prior."""

    name = "cvae"
    presets = extended(
        Options.presets,
        paper={"latent": 128, "latent_every_step": False, "kl_target": 5.0, "kl_integral": 1e-4},
    )
    presets_with: ClassVar[Mapping[str, Presets]] = {"backbone": BACKBONE_PRESETS}

    latent: int = option(16, "Size of the latent code", minimum=1)
    latent_every_step: bool = option(True, "Feed the code to every decoder step, not only the first")
    kl_target: float = option(3.4, "KL per sentence, in nats, that the controller holds", minimum=0)
    kl_integral: float = option(2e-3, "The controller's integral gain", minimum=0)
    backbone: str | None = option(None, "A pretrained T5 to use in the place of the recurrent layers")

    def build_network(self, words: int) -> CvaeNetwork:
        from factbench_cvae.shared.networks import CvaeNetwork

        return CvaeNetwork(self, words, self._code())

    def nll_bound(self, network: CvaeNetwork, batch: Batch) -> Tensor:
        parts = reconstruct(network, batch)
        return parts.nll + parts.kl

    def pretrain(self, trainer: Trainer[CvaeNetwork]) -> None:
        trainer.pretrain(lambda _, batch: cvae_loss(trainer.network, batch), shared_by=Cvae)

    def run_phases(self, trainer: Trainer[CvaeNetwork]) -> None:
        self.pretrain(trainer)
        trainer.tune(lambda _, batch: cvae_loss(trainer.network, batch))

    def generate(self, inputs: Sequence[Input], context: Context) -> list[list[str]]:
        from factbench.nn import Search

        return self.writer.drawn(inputs, context, Search(self.length, self.no_repeat), self.latent)

    def _code(self) -> Code:
        from factbench_cvae.shared.networks import Code

        return Code(self.latent, self.latent_every_step, self.kl_target, self.kl_integral)

    # A backbone, which the paper leaves as future work, replaces the vocabulary and the network.

    def origin(self) -> dict[str, str]:
        return {"backbone": _commit(self.backbone)} if self.backbone else {}

    def new_writer(self, sources: Sequence[str], targets: Sequence[str]) -> Writer[CvaeNetwork]:
        if self.backbone:
            return self._backbone(self.backbone).new_writer([*sources, *targets])
        return super().new_writer(sources, targets)

    def load(self, folder: Path) -> None:
        if self.backbone:
            self.writer = self._backbone(self.backbone).load_writer(folder)
        else:
            super().load(folder)

    def _backbone(self, name: str) -> Backbone:
        from factbench_cvae.shared.backbone import Backbone

        return Backbone(name, self, self._code())


@dataclass(frozen=True)
class Reconstruction:
    nll: Tensor  # [batch]
    kl: Tensor  # [batch]
    #: From a number n to where n texts for each source start, each with a code drawn from the prior.
    prior_starts: Callable[[int], DecoderState]

    def figures(self) -> Figures:
        return {"nll": self.nll.mean().item(), "kl": self.kl.mean().item()}


def reconstruct(network: CvaeNetwork, batch: Batch) -> Reconstruction:
    """The terms of Eq. 3: NLL = -log p(x | z, c) with z ~ q(z | x, c), and KL(q(z | x, c) || p(z | c))."""
    from factbench.nn import Gaussian
    from factbench_cvae.shared.drafts import repeated

    memory, summary = network.encode(batch)
    prior, posterior = Gaussian.of(network.prior(summary)), network.posterior(batch, summary)
    state = network.start_from(batch, memory, summary, posterior.sample())

    def prior_starts(texts: int) -> DecoderState:
        def each(rows: Tensor) -> Tensor:
            return rows.repeat_interleave(texts, 0)

        codes = Gaussian(each(prior.mean), each(prior.log_variance)).sample()
        return network.start_from(repeated(batch, texts), each(memory), each(summary), codes)

    return Reconstruction(network.nll(state, batch.target), posterior.divergence(prior), prior_starts)


def cvae_loss(network: CvaeNetwork, batch: Batch) -> Loss:
    """Eq. 3 as a loss: beta * KL + NLL. It moves the controller of beta one step."""
    parts = reconstruct(network, batch)
    figures = parts.figures()
    beta = figures["beta"] = network.controller(figures["kl"])
    return (beta * parts.kl + parts.nll).mean(), figures


# Section 3.3: the discriminator

DISCRIMINATOR_PRESETS: Presets = {
    "standard": {"discriminator_steps": 5000},
    "paper": {
        "discriminator_embedding": 300,
        "discriminator_hidden": 600,
        "discriminator_mlp": 600,
        "discriminator_steps": UNLIMITED,
        "discriminator_epochs": 100,
        "discriminator_rate": 5e-4,
        "word_match": False,
    },
}


@dataclass
class Discriminating(Options):
    """A system that trains an HBMP entailment classifier beside its generator."""

    discriminator_embedding: int = option(64, "Size of the discriminator's word vectors", minimum=2)
    discriminator_hidden: int = option(32, "Units per direction in each of its three BiLSTMs", minimum=1)
    discriminator_mlp: int = option(128, "Size of its two dense layers", minimum=1)
    discriminator_steps: int = option(1500, "Most steps of its pre-training", minimum=0)
    discriminator_epochs: int = option(4, "Most epochs of its pre-training", minimum=0)
    discriminator_rate: float = option(3e-3, "Its peak learning rate", minimum=0)
    word_match: bool = option(True, "Tell it which words and word pairs the two texts share")

    def build_discriminator(self, words: int) -> Discriminator:
        from factbench_cvae.shared.discriminator import Discriminator

        return Discriminator(
            words,
            width=self.discriminator_embedding,
            size=self.discriminator_hidden,
            dense=self.discriminator_mlp,
            word_match=self.word_match,
        )

    def pretrain_discriminator(self, trainer: Trainer[Network]) -> Discriminator:
        """On L_E alone. It is the same phase for every system that has one, so they share it in the cache."""
        import torch

        from factbench.nn import training_options
        from factbench_cvae.shared.trainer import Classifier

        torch.manual_seed(trainer.context.seed_for("discriminator"))
        discriminator = self.build_discriminator(len(trainer.corpus.vocabulary)).to(trainer.context.device)
        # The presets give the generators different attention, which must not keep them from sharing it.
        key = [training_options(self, Discriminating, without=("tuning_", "attention")), self.origin()]
        trainer.learn_labels(
            "discriminator",
            key,
            Classifier(discriminator, discriminator.classify),
            batch=self.batch,
            steps=self.discriminator_steps,
            epochs=self.discriminator_epochs,
            rate=self.discriminator_rate,
        )
        return discriminator


def realism_loss(discriminator: Discriminator, real: Batch, generated: Tensor) -> tuple[Tensor, float]:
    """Eq. 7: L_R = -log D(x, c) - log(1 - D(G(z, c), c)), as a mean over texts; and the share told apart.

    A premise does not count if its real text has the unknown word, which would give it away.
    """
    import torch
    from torch.nn.functional import cross_entropy

    from factbench.nn import UNKNOWN
    from factbench_cvae.shared.discriminator import GENERATED, REAL

    logits = torch.cat([discriminator(real.source, text).realism for text in (real.target, generated)])
    truth = torch.tensor([REAL, GENERATED], device=logits.device).repeat_interleave(len(generated))
    counts = (real.target != UNKNOWN).all(1).repeat(2).float()
    weights = counts / counts.sum().clamp(min=1)
    told_apart = ((logits.argmax(-1) == truth) * weights).sum()
    return (cross_entropy(logits, truth, reduction="none") * weights).sum(), told_apart.item()


def entailment_loss(discriminator: Discriminator, labelled: Batch) -> Tensor:
    """Eq. 8: L_E = -log P(label | x, c). It sees real pairs only, since a generated text has no label."""
    from torch.nn.functional import cross_entropy

    return cross_entropy(discriminator.classify(labelled), labelled.label)


# Section 3.4: the penalty term and the objective


@dataclass(frozen=True)
class Critique:
    """Generated texts G(z, c), and the discriminator's view of them, as a mean over each source's texts."""

    texts: Tensor  # [batch, steps] one text for each source
    violation: Tensor  # [batch]
    unrealism: Tensor  # [batch]


def criticise(discriminator: Discriminator, drafts: Drafts, reward: Scorer | None = None) -> Critique:
    """Eq. 9: V = 1 - P(entailed | G(z, c), c). Eq. 11: L_GR = -log D(G(z, c), c)."""
    import torch

    with torch.no_grad():
        judgement = discriminator.eval()(drafts.sources, drafts.texts)
        entailed = reward(drafts.sources, drafts.texts) if reward else judgement.p_entailed
    return Critique(drafts.first, drafts.expected(1 - entailed), drafts.expected(-judgement.log_p_real))


@dataclass
class Adversarial(Discriminating, Cvae):
    """A CVAE that is tuned against a discriminator. A subclass switches on the terms that it uses."""

    presets = extended(Cvae.presets, **DISCRIMINATOR_PRESETS)
    presets_with: ClassVar[Mapping[str, Presets]] = {
        "backbone": extended(BACKBONE_PRESETS, quick={"tuning_texts": 2}, standard={"tuning_texts": 2})
    }
    #: An ablation trains only the head that it uses.
    trains_realism: ClassVar[bool] = False
    trains_entailment: ClassVar[bool] = False

    tuning_texts: int = option(4, "Texts written for each source at a tuning step", minimum=2)

    def run_phases(self, trainer: Trainer[CvaeNetwork]) -> None:
        reward = self.load_reward(trainer)  # first, so that an unfit model fails before any training
        self.pretrain(trainer)
        self.alternate(trainer, self.pretrain_discriminator(trainer), reward)

    def alternate(
        self, trainer: Trainer[CvaeNetwork], discriminator: Discriminator, reward: Scorer | None
    ) -> None:
        """The tuning phase, in which the generator and the discriminator take one step each in turn."""
        from torch.nn import ModuleList

        from factbench.nn import Learner, Phase, train, warm_then_cool

        network, labelled = trainer.network, trainer.labelled_batches("adversary", self.batch)
        batches, steps, rate = trainer.tuning_schedule()
        learner = Learner(network, rate)
        rival = Learner(discriminator, warm_then_cool(self.discriminator_rate / 4, steps))

        def step(number: int) -> Figures:
            batch = batches[number]
            loss, texts, figures = self.generator_loss(network, discriminator, batch, reward)
            learner.update(loss, number)
            loss, more = self.discriminator_loss(discriminator.train(), batch, texts, labelled[number])
            rival.update(loss, number)
            return figures | more

        def evaluate() -> Figures:
            return trainer.held_out_likelihood() | trainer.held_out_accuracy(discriminator.classify)

        both = ModuleList([network, discriminator])
        phase = Phase("tuning", trainer.tuning_key(), steps, both, [learner, rival], step, evaluate)
        train(phase, trainer.context)

    def discriminator_loss(
        self, discriminator: Discriminator, real: Batch, generated: Tensor, labelled: Batch
    ) -> Loss:
        """L_R + L_E."""
        from factbench.nn import autocast

        terms, figures = [], {}
        with autocast(generated.device.type):
            if self.trains_realism:
                loss, told_apart = realism_loss(discriminator, real, generated)
                terms.append(loss)
                figures["told_apart"] = 100 * told_apart
            if self.trains_entailment:
                terms.append(entailment_loss(discriminator, labelled))
                figures["entailment_loss"] = terms[-1].item()
        return sum(terms[1:], terms[0]), figures

    def generator_loss(
        self, network: CvaeNetwork, discriminator: Discriminator, batch: Batch, reward: Scorer | None = None
    ) -> tuple[Tensor, Tensor, Figures]:
        """Eq. 12: L = beta * KL + L_GE + lambda * L_GR. Also the texts generated for it, and figures."""
        from factbench.nn import autocast
        from factbench_cvae.shared.drafts import Drafts

        with autocast(batch.source.device.type):
            parts = reconstruct(network, batch)
            start = parts.prior_starts(self.tuning_texts)
            critique = criticise(
                discriminator, Drafts.of(network, start, self.tuning_texts, self.length), reward
            )
        figures = parts.figures()
        beta = figures["beta"] = network.controller(figures["kl"])
        figures["violation"] = critique.violation.mean().item()
        figures["unrealism"] = critique.unrealism.mean().item()
        loss = beta * parts.kl + self.reconstruction_term(parts.nll, critique) + self.realism_term(critique)
        return loss.mean(), critique.texts, figures

    def reconstruction_term(self, nll: Tensor, critique: Critique) -> Tensor:
        return nll

    def realism_term(self, critique: Critique) -> Tensor | float:
        return 0.0

    def load_reward(self, trainer: Trainer[CvaeNetwork]) -> Scorer | None:
        return None


@dataclass
class CvaeGe(Adversarial):
    """FA-CVAE's ablation with the entailment term L_GE alone."""

    name = "cvae_ge"
    trains_entailment = True
    presets = extended(Adversarial.presets, paper={"relative_violation": False, "violation_weight": 1.0})

    relative_violation: bool = option(True, "Divide V by its batch mean, so that the NLL cannot fade away")
    violation_weight: float = option(0.6, "Weight of the gradient that passes through V", minimum=0)
    reward: str | None = option(
        None, "A pretrained entailment model that gives V, in place of the learnt head"
    )

    def revisions(self, context: Context) -> Mapping[str, str]:
        return self.origin() | ({"commit": _commit(self.reward)} if self.reward else {})

    def reconstruction_term(self, nll: Tensor, critique: Critique) -> Tensor:
        """Eq. 10: L_GE = V * NLL."""
        weight = relative(critique.violation) if self.relative_violation else critique.violation
        return weight.detach().lerp(weight, self.violation_weight) * nll

    def load_reward(self, trainer: Trainer[CvaeNetwork]) -> Scorer | None:
        from factbench_cvae.shared.drafts import scorer_of

        if not self.reward:
            return None
        return scorer_of(trainer.context.critic("nli", model=self.reward), trainer.corpus)


@dataclass
class CvaeGr(Adversarial):
    """FA-CVAE's ablation with the real-or-generated term L_GR alone."""

    name = "cvae_gr"
    trains_realism = True
    presets = extended(Adversarial.presets, paper={"realism_weight": 0.1})

    realism_weight: float = option(1.0, "Weight of L_GR", minimum=0)

    def realism_term(self, critique: Critique) -> Tensor:
        """lambda * L_GR."""
        return self.realism_weight * critique.unrealism


@dataclass
class FaCvae(CvaeGr, CvaeGe):
    """CVAE tuned against a discriminator that judges both entailment and realism."""

    name = "fa_cvae"
    presets = extended(CvaeGr.presets, **CvaeGe.presets)


# Departures from the paper


def relative(violation: Tensor) -> Tensor:
    """V with its own gradient, but scaled in value to a mean of 1.

    The paper's V * NLL is least for any text that fools the discriminator, and such text is easy to find.
    """
    value = violation.detach()
    return value / value.mean().clamp(min=1e-6) + (violation - value)


def _commit(model: str) -> str:
    from factbench.nn import Pretrained

    return Pretrained(model).commit
