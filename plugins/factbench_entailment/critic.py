from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from factbench import Context, Critic, Input, Verdict, option

if TYPE_CHECKING:
    from factbench_entailment.model import EntailmentModel


@dataclass
class Nli(Critic):
    """A Hugging Face entailment model's probability that the source entails the text."""

    name = "nli"
    is_default = True

    model: str = option("cross-encoder/nli-deberta-v3-xsmall", "Hub name or local folder")
    revision: str | None = option(
        None, "Branch, tag or commit; the signature holds the commit", affects="speed"
    )
    batch_tokens: int = option(
        1024, "Tokens per batch; 16 times as many on a GPU", affects="speed", minimum=1
    )
    bfloat16: bool = option(True, "Use bfloat16 where the hardware has it", affects="speed")

    @cached_property
    def _model(self) -> EntailmentModel:
        from factbench_entailment.model import EntailmentModel

        return EntailmentModel(self.model, self.revision, self.batch_tokens)

    def revisions(self, context: Context) -> Mapping[str, str]:
        return {"commit": self._model.pretrained.commit}

    def prepare(self, context: Context) -> None:
        self._model.load(context.device, self.bfloat16)

    def judge(self, inputs: Sequence[Input], texts: Sequence[str]) -> list[Verdict | None]:
        return self._model.judge([item.source for item in inputs], texts)
