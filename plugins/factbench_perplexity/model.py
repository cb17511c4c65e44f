"""A causal language model's loss on texts of any length."""

from collections.abc import Collection, Sequence
from typing import Any

import torch

from factbench import Context, FactbenchError
from factbench.nn import Pretrained, length_batches

_MOST_TOKENS = 1024
_IGNORED = -100


class LanguageModel:
    def __init__(self, name: str, revision: str | None, batch_tokens: int) -> None:
        self.pretrained, self._batch_tokens = Pretrained(name, revision), batch_tokens
        self._tokenizer: Any = None
        self._network: Any = None

    def losses(self, texts: Collection[str], context: Context) -> dict[str, tuple[float, int]]:
        """Each text's summed loss in nats, and its number of tokens."""
        if self._network is None:
            # bfloat16 would shift a perplexity by more than the gaps between systems.
            self._tokenizer, self._network = self.pretrained.load(
                "AutoModelForCausalLM", context.device, False
            )
        pieces = [(text, piece) for text in sorted(texts) for piece in self._pieces(text)]
        totals = dict.fromkeys(texts, (0.0, 0))
        with context.progress("Perplexity", len(pieces)) as advance:
            for batch in length_batches([len(piece) for _, piece in pieces], self._batch_tokens):
                for index, loss in zip(batch, self._loss([pieces[i][1] for i in batch]), strict=True):
                    text, piece = pieces[index]
                    totals[text] = (totals[text][0] + loss, totals[text][1] + len(piece) - 1)
                advance(len(batch))
        return totals

    def _pieces(self, text: str) -> list[list[int]]:
        """Runs of ids whose first is context only. An empty text is scored as ending at once."""
        tokenizer = self._tokenizer
        if tokenizer.eos_token_id is None:
            raise FactbenchError(f"{self.pretrained.name} has no end-of-text token. Name another model.")
        start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
        ids = [start, *(tokenizer(text, add_special_tokens=False)["input_ids"] or [tokenizer.eos_token_id])]
        size = min(getattr(self._network.config, "max_position_embeddings", _MOST_TOKENS), _MOST_TOKENS)
        return [ids[first : first + size + 1] for first in range(0, len(ids) - 1, size)]

    @torch.inference_mode()
    def _loss(self, pieces: Sequence[Sequence[int]]) -> list[float]:
        """Padded on the right, where a causal model's real tokens never look."""
        rows = [torch.tensor(piece) for piece in pieces]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=_IGNORED)
        ids = ids.to(self._network.device)
        logits = self._network(input_ids=ids[:, :-1].clamp(min=0), use_cache=False).logits
        losses = torch.nn.functional.cross_entropy(
            logits.flatten(0, 1), ids[:, 1:].flatten(), reduction="none"
        )
        return losses.view(len(rows), -1).sum(1).tolist()
