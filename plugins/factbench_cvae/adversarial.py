"""FA-CVAE and its ablations: the two sides of an adversarial step, and the course that alternates them."""

from dataclasses import dataclass

from torch import Tensor, nn

from factbench.nn import Batch, Learner, Phase, Search, autocast, train, warm_then_cool
from factbench_cvae import losses
from factbench_cvae.classifier import pretrain_discriminator
from factbench_cvae.course import CvaeCourse
from factbench_cvae.generator import CvaeNetwork
from factbench_cvae.reward import Reward
from factbench_cvae.systems import Adversarial, EntailmentTuned, RealismTuned


@dataclass
class Adversary:
    system: Adversarial
    network: CvaeNetwork
    discriminator: losses.Discriminate
    reward: Reward | None
    device: str

    def generator_loss(self, batch: Batch) -> tuple[Tensor, Tensor, dict[str, float]]:
        """The loss, the texts generated for it, and figures for the curves."""
        system = self.system
        search = Search(system.length)  # not `no_repeat`, which must not affect training
        with autocast(self.device):
            parts = losses.reconstruct(self.network, batch)
            critique = losses.criticise(self.network, self.discriminator, parts.prior_start, search)
        kl = parts.kl.mean().item()
        beta = self.network.controller(kl)
        violation = None
        if isinstance(system, EntailmentTuned) and self.reward is None:
            violation = critique.violation
            violation = losses.relative(violation) if system.relative_violation else violation
        loss = losses.generator_loss(
            parts.nll,
            parts.kl,
            beta,
            violation,
            system.realism_weight * critique.unrealism if isinstance(system, RealismTuned) else None,
        )
        figures = {
            "nll": parts.nll.mean().item(),
            "kl": kl,
            "beta": beta,
            "violation": critique.violation.mean().item(),
            "unrealism": critique.unrealism.mean().item(),
        }
        if self.reward is not None:
            with autocast(self.device):
                gradient_loss, figures["reward"] = self.reward.loss(self.network, batch, search)
            loss = loss + gradient_loss
        return loss, critique.texts, figures

    def discriminator_loss(
        self, real: Batch, generated: Tensor, labelled: Batch
    ) -> tuple[Tensor, dict[str, float]]:
        """L_R + L_E. An ablation trains only the head that it uses."""
        terms, figures = [], {}
        with autocast(self.device):
            if isinstance(self.system, RealismTuned):
                loss, told_apart = losses.realism_loss(self.discriminator, real, generated)
                terms.append(loss)
                figures["told_apart"] = 100 * told_apart
            if isinstance(self.system, EntailmentTuned):
                terms.append(losses.entailment_loss(self.discriminator, labelled))
                figures["entailment_loss"] = terms[-1].item()
        return sum(terms[1:], terms[0]), figures


@dataclass
class AdversarialCourse(CvaeCourse):
    system: Adversarial

    def run(self) -> None:
        system, context = self.system, self.context
        reward = self._reward()  # first, so that an unfit model fails before any training
        self.pretrain(self.likelihood())
        discriminator = pretrain_discriminator(self, system)
        adversary = Adversary(system, self.network, discriminator, reward, context.device)
        batches, steps, learner = self.tuning(self.network)
        labelled = self.labelled_batches("adversary", system.batch)
        rival = Learner(discriminator, warm_then_cool(system.discriminator_rate / 4, steps))

        def step(number: int) -> losses.Figures:
            batch = batches[number]
            loss, texts, figures = adversary.generator_loss(batch)
            learner.update(loss, number)
            loss, more = adversary.discriminator_loss(batch, texts, labelled[number])
            rival.update(loss, number)
            return figures | more

        def evaluate() -> losses.Figures:
            return self.held_out_likelihood() | self.held_out_accuracy(discriminator.classify)

        both = nn.ModuleList([self.network, discriminator])
        train(Phase("tuning", self.tuning_key(), steps, both, [learner, rival], step, evaluate), context)

    def _reward(self) -> Reward | None:
        if isinstance(self.system, EntailmentTuned) and self.system.reward:
            return Reward(self.system, self.corpus, self.context.critic("nli", model=self.system.reward))
        return None
