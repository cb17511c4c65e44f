"""Verification-RL (Nie et al. 2018) and its base model, in the order of the paper's section 2.

It trains by likelihood, and then by REINFORCE on word-level rewards from a relation extractor. Listing the
systems must load neither torch nor NumPy, so a function imports what it needs of them.

Another reward is a value of the option `reward` and a term in `Verifier.verify`. Another loss is a subclass
of `VerifyRl` that overrides `sampled_loss`. Add such a class to the list in the plugin's __init__.py.
"""

from __future__ import annotations

import random
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, cast

from factbench import Context, Example, option
from factbench_tables.critic import ExtractorKind, RecipeName, Relations, Statement
from factbench_tables.matching import Matcher
from factbench_tables.table import Table
from factbench_tables.writing.options import PAPER, STANDARD, Presets
from factbench_tables.writing.system import System

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from torch import Tensor

    from factbench_tables.writing.batches import Tables
    from factbench_tables.writing.coding import Coder
    from factbench_tables.writing.network import Choices, CopyingNetwork, State

    #: One for each word of a text.
    Rewards = NDArray[np.float64]

# Section 2.1: the base model

_PAPER_SEQ2SEQ = PAPER | {
    "size": 512,
    "hidden": 512,
    "encoder_layers": 2,
    "attention": "additive",
    "extractor_recipe": "paper",
}
#: The judge is instance 0, so a system cannot learn the very mistakes that it is marked by.
_OWN_INSTANCE = 1


@dataclass
class Seq2seqCopy(System):
    """Conditional copy over a BiLSTM of the records, trained by likelihood: where verify_rl starts."""

    name = "seq2seq_copy"
    presets: ClassVar[Presets] = {"standard": STANDARD, "paper": _PAPER_SEQ2SEQ}

    encoder_layers: int = option(1, "The BiLSTM's layers", minimum=1)
    tracking: bool = option(False, "Let the decoder track what it has copied, which the paper does not")
    extractor_recipe: RecipeName = option("quick", "Of the extractor that tracking and rewards use")

    def build_network(self, coder: Coder) -> CopyingNetwork:
        from factbench_tables.writing.network import CopyingNetwork

        return CopyingNetwork(self, coder, self.encoder_layers)

    def likelihood_key(self) -> Any:
        from factbench.nn import training_options

        return training_options(self, Seq2seqCopy, without=() if self.tracking else "extractor_recipe")

    def aligner(self, context: Context) -> Relations | None:
        return self.own_extractor(context) if self.tracking else None

    def own_extractor(self, context: Context, network: ExtractorKind = "ensemble") -> Relations:
        options = {"instance": _OWN_INSTANCE, "recipe": self.extractor_recipe, "network": network}
        return cast(Relations, context.critic(Relations.name, **options))


# Section 2.2: consistency verification, with the constants of section 3.1

_SCALE, _BALANCE = 1.5, 2 / 3
_LEAST, _MOST = -2.0, 1.0


def word_rewards(statements: Sequence[Statement], verified: Sequence[bool], starts: Sequence[int]) -> Rewards:
    """scale * (1[verified] - balance) for the name and the number of each statement, summed and bounded.

    That is +0.5 or -1 each. `starts` holds the character at which each word of the text begins.
    """
    import numpy as np

    rewards = np.zeros(len(starts))
    for statement, holds in zip(statements, verified, strict=True):
        for phrase in (statement.name, statement.number):
            words = slice(bisect_right(starts, phrase.start) - 1, bisect_left(starts, phrase.end))
            rewards[words] += _SCALE * (holds - _BALANCE)
    return rewards.clip(_LEAST, _MOST)


def smoothed(rewards: Rewards) -> Rewards:
    """By a Gaussian of variance 1 over five words."""
    import numpy as np

    bell = np.exp(-(np.arange(-2, 3) ** 2) / 2)
    return np.convolve(rewards, bell / bell.sum())[2:-2]


def fidelity_reward(
    statements: Sequence[Statement], in_table: Sequence[bool], starts: Sequence[int]
) -> Rewards:
    """Eq. 1: R_F, for which a statement is verified if the table holds it."""
    return smoothed(word_rewards(statements, in_table, starts))


def content_reward(
    statements: Sequence[Statement], in_reference: Sequence[bool], starts: Sequence[int]
) -> Rewards:
    """Eq. 2: R_C, for which a statement is verified if the reference makes it; less its mean, as baseline."""
    rewards = smoothed(word_rewards(statements, in_reference, starts))
    return rewards - rewards.mean()


@dataclass(frozen=True)
class Verifier:
    """Extracts what texts state, and gives R = R_F + R_C, or the one of them that `reward` names."""

    critic: Relations
    reward: str

    def verify(
        self, examples: Sequence[Example], texts: Sequence[tuple[str, Sequence[int]]]
    ) -> tuple[list[Rewards], dict[str, float]]:
        """The reward of each word of each text, given where its words start; and figures for the curves."""
        import numpy as np

        stated = self.critic.extract([text for text, _ in texts])
        references = ["" if self.reward == "fidelity" else "\n".join(e.references) for e in examples]
        wanted = self.critic.extract(references)
        totals, checks = [], []
        for example, (_, starts), found, reference in zip(examples, texts, stated, wanted, strict=True):
            table = Table(example.records)
            statements = self.critic.meant(found, table)
            in_table = [bool(self.critic.check(statement, table).support) for statement in statements]
            total = np.zeros(len(starts))
            if self.reward != "content":
                total += fidelity_reward(statements, in_table, starts)
            if self.reward != "fidelity":
                total += content_reward(statements, _also_in(reference, statements, example), starts)
            totals.append(total)
            checks += in_table
        figures = {
            "precision": 100 * sum(checks) / max(1, len(checks)),
            "relations": len(checks) / len(texts),
            "reward": sum(float(total.sum()) for total in totals) / len(texts),
        }
        return totals, figures


def _also_in(reference: Sequence[Statement], statements: Sequence[Statement], example: Example) -> list[bool]:
    matcher = Matcher(example.records, "puduppully")
    wanted = [statement.relation for statement in reference]
    return [any(matcher.matches(s.relation, other) for other in wanted) for s in statements]


# Section 2.3: policy gradient

_TINY = 1e-12
#: A model with tracking has few mistakes left, and at the higher rate it mostly loses BLEU.
_RATE, _RATE_WITH_TRACKING = 9e-5, 4e-5


@dataclass(frozen=True)
class Tempered:
    """The distribution that texts are sampled from: sharpened, and without the ids that are no word."""

    choices: Choices
    temperature: float

    def probabilities(self) -> Tensor:
        import torch

        from factbench.nn import NEVER_WRITTEN

        weights = (self.choices.probabilities() + _TINY) ** (1 / self.temperature)
        no_words = torch.tensor(NEVER_WRITTEN, device=weights.device)
        return weights.index_fill(-1, no_words, 0)


def policy_loss(
    network: CopyingNetwork, tables: Tables, ids: Tensor, rewards: Sequence[Rewards], temperature: float = 1.0
) -> Tensor:
    """Eq. 5 with one sample and no discount: -sum over t of R_t * log p(y_t), per text."""
    import torch

    from factbench.nn import shifted

    weights = torch.zeros(ids.shape)
    for row, own in zip(weights, rewards, strict=True):
        row[: len(own)] = torch.from_numpy(own)
    choices, _ = network(shifted(ids), network.encode(tables))
    odds = Tempered(choices, temperature).probabilities()
    chosen = odds.gather(-1, ids[:, :, None])[..., 0] / odds.sum(-1)
    return -(weights.to(ids.device) * (chosen + _TINY).log()).sum() / len(ids)


@dataclass
class VerifyRl(Seq2seqCopy):
    """seq2seq_copy tuned by REINFORCE on word-level rewards from a relation extractor (Nie et al. 2018).

    It first trains by likelihood, and shares that model with `seq2seq_copy` through the cache. Then it
    samples one text for each table, without dropout. The name and the number of each stated relation get a
    reward:

    - `fidelity` gives +0.5 if the table holds the relation, and otherwise -1.
    - `content` gives +0.5 if the reference states it, and otherwise -1. The text's mean reward is its
      baseline.
    - `combined` is the sum of the two.

    Reinforcement can ruin the texts while its reward looks fine. So BLEU is measured four times on 128
    validation tables. Training falls back to the last check that lost at most `bleu_tolerance`, and warns.
    """

    name = "verify_rl"
    presets: ClassVar[Presets] = {
        "standard": STANDARD,
        "paper": _PAPER_SEQ2SEQ | {"rl_steps": 1000, "rl_rate": 0.01, "temperature": 1.0},
    }

    reward: Literal["combined", "fidelity", "content"] = option("combined", "combined, fidelity or content")
    extractor: ExtractorKind = option("ensemble", "The reward's extractor: ensemble or linear")
    rl_steps: int = option(40, "Most steps of reinforcement learning", minimum=0)
    rl_rate: float | None = option(
        None, "Their peak learning rate; none is 9e-5, or 4e-5 with tracking", minimum=0
    )
    temperature: float = option(
        0.7, "Of the sampled texts; at 1, a weak model learns to say less", minimum=0.3, maximum=1
    )
    bleu_tolerance: float = option(1.0, "Stop before validation BLEU has fallen by more than this", minimum=0)

    def fit(self, train: Sequence[Example], validation: Sequence[Example], context: Context) -> None:
        super().fit(train, validation, context)
        if self.rl_steps:
            self.reinforce(train, validation, context)

    def reinforce(self, examples: Sequence[Example], validation: Sequence[Example], context: Context) -> None:
        """The second phase, which stops early if validation BLEU falls."""
        from factbench.nn import Learner, Phase, train, training_options, warm_then_cool
        from factbench_tables.writing.likelihood import for_checks, usable

        network = self.writer.network
        verifier = Verifier(self.own_extractor(context, self.extractor), self.reward)
        usual_rate = _RATE_WITH_TRACKING if self.tracking else _RATE
        rate = usual_rate if self.rl_rate is None else self.rl_rate
        learner = Learner(network, warm_then_cool(rate, self.rl_steps, 0.5), method=self.optimizer)
        examples, held_out = usable(examples), for_checks(validation)
        network.switch_dropout_off()

        def step(number: int) -> Mapping[str, float]:
            rng = random.Random(context.seed_for("games", number))
            batch = rng.sample(examples, min(self.batch, len(examples)))
            loss, figures = self.sampled_loss(verifier, batch, context.device)
            learner.update(loss, number)
            return figures

        def evaluate() -> dict[str, float]:
            return {"validation_bleu": self._bleu(held_out, context.device)} if held_out else {}

        before = evaluate()
        for name, value in before.items():
            context.record(f"reinforcement/{name}", 0, value)
        if not before:
            context.warn(
                "There is no validation split to stop on, so reinforcement learning may ruin the texts."
            )

        def accept(figures: Mapping[str, float]) -> bool:
            return all(figures[name] >= value - self.bleu_tolerance for name, value in before.items())

        key = training_options(self)
        phase = Phase("reinforcement", key, self.rl_steps, network, [learner], step, evaluate, accept)
        if (kept := train(phase, context)) < self.rl_steps:
            context.warn(
                f"Reinforcement learning kept {kept} of {self.rl_steps} steps: after those, validation "
                f"BLEU fell by more than {self.bleu_tolerance:g}. A lower rl_rate may get further."
            )

    def sampled_loss(
        self, verifier: Verifier, batch: Sequence[Example], device: str
    ) -> tuple[Tensor, dict[str, float]]:
        """Sample a text for each table, verify it, and give its loss with figures for the curves."""
        import torch

        from factbench.nn import Search, sample
        from factbench_tables.writing.batches import Tables

        writer, network = self.writer, self.writer.network

        def policy(ids: Tensor, state: State) -> tuple[Tempered, State]:
            choices, state = network(ids, state)
            return Tempered(choices, self.temperature), state

        sheets = [writer.sheet(example.records) for example in batch]
        tables = Tables.of(sheets, device)
        with torch.no_grad():
            ids = sample(policy, network.encode(tables), Search(self.length, no_repeat=0))
        texts = [writer.coder.text(row, sheet) for row, sheet in zip(ids.tolist(), sheets, strict=True)]
        rewards, figures = verifier.verify(batch, texts)
        return policy_loss(network, tables, ids, rewards, self.temperature), figures

    def _bleu(self, examples: Sequence[Example], device: str) -> float:
        from sacrebleu import corpus_bleu

        # The default search, since options of decoding must not change what is trained.
        search = self.writer.search(VerifyRl.no_repeat, VerifyRl.shortest)
        sheets = [self.writer.sheet(example.records) for example in examples]
        texts = [text for (text,) in self.writer.decode(sheets, search, 1, device)]
        return corpus_bleu(texts, [[example.references[0] for example in examples]], force=True).score
