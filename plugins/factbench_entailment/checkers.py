"""Published checkers as critics: MiniCheck (Tang et al., 2024) and FactCG (Lei et al., 2025)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import fmean
from typing import TYPE_CHECKING

from factbench import Claim, Context, Critic, Input, Unjudged, Verdict, option
from factbench_entailment.formats import checker_named
from factbench_entailment.scripts import is_mostly_other_scripts

if TYPE_CHECKING:
    from factbench.prose import Statement
    from factbench_entailment.checker_model import CheckerModel

_MODEL = "Hub name or local folder"
#: The authors' threshold.
_SUPPORTED = 0.5


@dataclass
class Checker(Critic):
    model: str
    revision: str | None = option(
        None, "Branch, tag or commit; by default one that has safetensors weights", affects="speed"
    )
    batch_tokens: int = option(
        1024, "Tokens per batch; 16 times as many on a GPU", affects="speed", minimum=1
    )
    bfloat16: bool = option(False, "Use bfloat16 where the hardware has it", affects="speed")

    def __post_init__(self) -> None:
        if (checker := checker_named(self.model)) not in (None, self.name):
            raise ValueError(f"{self.model} reads another input. Use --judge {checker}.")

    @cached_property
    def _model(self) -> CheckerModel:
        from factbench_entailment.checker_model import CheckerModel

        return CheckerModel(self.name, self.model, self.revision, self.batch_tokens)

    def revisions(self, context: Context) -> Mapping[str, str]:
        return {"commit": self._model.pretrained.commit}

    def prepare(self, context: Context) -> None:
        self._model.load(context.device, self.bfloat16)
        self._warn = context.warn

    def judge(self, inputs: Sequence[Input], texts: Sequence[str]) -> list[Verdict | Unjudged]:
        from factbench.prose import statements

        if is_mostly_other_scripts(texts):
            self._warn(f"Many texts are not in Latin letters, and {self.name} was trained on English only.")
        found = [statements(text, item.question) for item, text in zip(inputs, texts, strict=True)]
        readable = {n: row for n, row in enumerate(found) if all(self._model.can_read(s.text) for s in row)}
        asked = [(n, statement) for n, row in readable.items() for statement in row]
        claims = self._claims(inputs, asked, with_context=True)
        # A false sentence must not take down the next one, for which it only names the subject.
        again = [
            (n, statement)
            for n, row in readable.items()
            for failed in [[s for s in row if claims[n, s].support < _SUPPORTED]]
            for before, statement in pairwise(failed)
            if statement.context.endswith(before.text)
            and not inputs[n].question.strip().endswith(before.text)
        ]
        claims |= self._claims(inputs, again, with_context=False)
        too_long = Unjudged(
            f"A sentence is too long for {self.name}'s model. Split it, or use another judge."
        )
        return [
            _verdict([claims[n, statement] for statement in row]) if n in readable else too_long
            for n, row in enumerate(found)
        ]

    def _claims(
        self, inputs: Sequence[Input], asked: Sequence[tuple[int, Statement]], with_context: bool
    ) -> dict[tuple[int, Statement], Claim]:
        """The context goes before the claim. Beside the source, it would be evidence."""
        pairs = []
        for n, statement in asked:
            whole = f"{statement.context} {statement.text}".lstrip() if with_context else statement.text
            pairs.append((inputs[n].source, whole if self._model.can_read(whole) else statement.text))
        answers = self._model.judge(pairs)
        return {key: Claim(key[1].span, *answer) for key, answer in zip(asked, answers, strict=True)}


def _verdict(claims: Sequence[Claim]) -> Verdict:
    if not claims:
        return Verdict(1.0, makes_claim=False)
    return Verdict(fmean(claim.support for claim in claims), tuple(claims))


@dataclass
class MiniCheck(Checker):
    """MiniCheck's probability that some chunk of the source supports each claim.

    The default model reads chunks of 500 words. `lytang/MiniCheck-DeBERTa-v3-Large` and
    `lytang/MiniCheck-RoBERTa-Large` read chunks of 400 tokens. Each claim is read against every chunk. The
    best chunk gives its support, and is its evidence. The model knows English only, and tells no
    `contradiction`. Its real weights have not been run with factbench.

    Other users report that MiniCheck's main branches hold only pickled weights, which factbench never loads.
    It then takes the safetensors from a pull request of the Hub's bot, SFconvertbot. If there is none, the
    error says how to get one.
    """

    name = "minicheck"

    model: str = option("lytang/MiniCheck-Flan-T5-Large", _MODEL)


@dataclass
class FactCg(Checker):
    """FactCG's probability that some chunk of the source supports each claim.

    It reads chunks of 550 words and marks. Each claim is read against every chunk. The best chunk gives its
    support, and is its evidence. The model knows English only, and tells no `contradiction`. Its real weights
    have not been run with factbench.
    """

    name = "factcg"

    model: str = option("yaxili96/FactCG-DeBERTa-v3-Large", _MODEL)
