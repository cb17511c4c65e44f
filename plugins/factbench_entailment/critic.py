from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from factbench import Context, Critic, Input, Verdict, option
from factbench_entailment.formats import checker_named
from factbench_entailment.scripts import is_mostly_other_scripts

if TYPE_CHECKING:
    from factbench_entailment.model import EntailmentModel

_TOO_LONG = "nli cannot read a text with a sentence that is too long for the model (about 300 words)."
_NOT_ENGLISH = (
    "Many texts are not in Latin letters, and the default model of nli and its tokeniser know English only. "
    "Name a multilingual entailment model with --set judge.model."
)


@dataclass
class Nli(Critic):
    """A Hugging Face entailment model's probability that the source entails each sentence of the text.

    The model needs safetensors weights and no custom code. Its labels are read by name. The default model
    knows English only. Such models learn from single sentences and do badly on a whole article, so:

    1. The output is split into sentences, its claims. A line that only announces a summary is passed over.
    2. Each claim gets up to three sentences of the source as evidence, by the word stems that they share. A
       source of up to 35 words, or of up to three sentences and 200 words, is read whole.
    3. The model reads the claim against the best sentence alone, and against all of them. The claim's support
       is the higher probability of entailment, times the probability that the other reading does not
       contradict it.
    4. The output's support is the mean over its claims.

    Its limits:

    - A true claim may be flagged if it sums up a whole article, or shares no words with its evidence.
    - Each claim is read alone. It passes if its "she" fits anyone in the source. It also passes if the source
      states it, and then denies it in other words.
    - An output with a sentence of over about 300 words counts as unsupported. Long evidence is never cut off.
    - It is not made for chat answers or objects. Use `grounded` for those.

    It computes in bfloat16 on a GPU that has it, an AMD CPU with AVX-512 BF16, or an Intel CPU with AMX.
    """

    name = "nli"
    version = 2

    model: str = option("cross-encoder/nli-deberta-v3-xsmall", "Hub name or local folder")
    revision: str | None = option(
        None, "Branch, tag or commit; the signature holds the commit", affects="speed"
    )
    batch_tokens: int = option(
        1024, "Tokens per batch; 16 times as many on a GPU", affects="speed", minimum=1
    )
    bfloat16: bool = option(True, "Use bfloat16 where the hardware has it", affects="speed")

    def __post_init__(self) -> None:
        if checker := checker_named(self.model):
            raise ValueError(
                f"{self.model} reads another input than an entailment model does. "
                f"Use --judge {checker} --set judge.model={self.model}."
            )

    @cached_property
    def _model(self) -> EntailmentModel:
        from factbench_entailment.model import EntailmentModel

        return EntailmentModel(self.model, self.revision, self.batch_tokens)

    def revisions(self, context: Context) -> Mapping[str, str]:
        return {"commit": self._model.pretrained.commit}

    def prepare(self, context: Context) -> None:
        self._model.load(context.device, self.bfloat16)
        self._warn = context.warn

    def judge(self, inputs: Sequence[Input], texts: Sequence[str]) -> list[Verdict | None]:
        from factbench_entailment.claims import questions, verdict

        if self.model == Nli.model and is_mostly_other_scripts(texts):
            self._warn(_NOT_ENGLISH)
        asked = [questions(item.source, text) for item, text in zip(inputs, texts, strict=True)]
        pairs = [(premise, q.hypothesis) for each in asked for q in each for premise in q.premises]
        given = iter(self._model.judge([pair[0] for pair in pairs], [pair[1] for pair in pairs]))
        verdicts: list[Verdict | None] = []
        for each in asked:
            # A claim that fits the model beside its best passage alone is judged by that.
            answers = [list(filter(None, islice(given, len(q.premises)))) for q in each]
            verdicts.append(verdict(each, answers) if all(answers) else None)
        if None in verdicts:
            self._warn(_TOO_LONG)
        return verdicts
