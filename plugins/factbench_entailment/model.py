"""Running an entailment classifier over pairs of any length."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch

from factbench import FactbenchError, Verdict
from factbench.nn import Pretrained, as_plain_text, fast_float32, length_batches
from factbench_entailment.deberta import narrow_positions

# Longer inputs are beyond what entailment models are trained on, whatever their tokenizer allows.
_MOST_TOKENS = 512
_LEAST_SOURCE_TOKENS = 64
_ENTAILED = ("entailment", "entailed", "entails", "supports", "supported")
_CONTRADICTED = ("contradiction", "contradicted", "contradicts", "refutes")


class EntailmentModel:
    def __init__(self, name: str, revision: str | None, batch_tokens: int) -> None:
        self.pretrained = Pretrained(name, revision)
        self._batch_tokens = batch_tokens

    def load(self, device: str, bfloat16: bool) -> None:
        self._tokenizer, self._network = self.pretrained.load(
            "AutoModelForSequenceClassification", device, bfloat16
        )
        config = self._network.config
        self._entailed, self._contradicted = (_find(config.id2label, n) for n in (_ENTAILED, _CONTRADICTED))
        if self._entailed is None or len(config.id2label) < 2:
            raise FactbenchError(
                f"Cannot tell which label of {self.pretrained.name} means entailment: they are "
                f"{', '.join(config.id2label.values())}. Name them in id2label in a local copy's "
                "config.json. For a copy of MiniCheck or FactCG, use --judge minicheck or --judge factcg."
            )
        positions = getattr(config, "max_position_embeddings", _MOST_TOKENS)
        self._limit = min(self._tokenizer.model_max_length, positions, _MOST_TOKENS)
        probe = [self._tokenizer("The owl that the fox had chased sat in an oak.", "An owl chased a fox.")]
        self.is_narrowed = narrow_positions(self._network, lambda: self._logits(probe)[0].tolist())

    def judge(self, sources: Sequence[str], texts: Sequence[str]) -> list[Verdict | None]:
        """The verdict of the source's most supportive window; none where the text leaves it no room."""
        windows = [
            (index, window)
            for index, (source, text) in enumerate(zip(sources, texts, strict=True))
            for window in self._windows(source, text)
        ]
        verdicts: list[Verdict | None] = [None] * len(texts)
        tokens = self._batch_tokens * (1 if self._network.device.type == "cpu" else 16)
        for batch in length_batches([len(window["input_ids"]) for _, window in windows], tokens):
            rows = self._logits([windows[number][1] for number in batch]).softmax(-1).tolist()
            for number, row in zip(batch, rows, strict=True):
                index = windows[number][0]
                best, support = verdicts[index], row[self._entailed or 0]
                if best is None or support > best.support:
                    contradiction = None if self._contradicted is None else row[self._contradicted]
                    verdicts[index] = Verdict(support, contradiction=contradiction)
        return verdicts

    def _windows(self, source: str, text: str) -> list[Mapping[str, Any]]:
        tokenizer = self._tokenizer
        source, text = as_plain_text(source, tokenizer), as_plain_text(text, tokenizer)
        whole = tokenizer(source, text)
        excess = len(whole["input_ids"]) - self._limit
        if excess <= 0:
            return [whole]
        spans = tokenizer(source, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]
        room = len(spans) - excess
        if room < min(_LEAST_SOURCE_TOKENS, self._limit // 4):
            return []
        # Windows overlap by a third, so that a sentence at one's edge is whole in the next.
        stride = room - room // 3
        starts = [*range(0, len(spans) - room, stride), len(spans) - room]
        parts = [source[spans[start][0] : spans[start + room - 1][1]] for start in starts]
        return [tokenizer(part, text, truncation="only_first", max_length=self._limit) for part in parts]

    @torch.inference_mode()
    def _logits(self, windows: Sequence[Mapping[str, Any]]) -> torch.Tensor:
        batch = self._tokenizer.pad(list(windows), return_tensors="pt").to(self._network.device)
        with fast_float32(str(self._network.device)):
            return self._network(**batch).logits.float()


def _find(labels: Mapping[int, str], names: Sequence[str]) -> int | None:
    return next((int(index) for index, label in labels.items() if label.lower() in names), None)
