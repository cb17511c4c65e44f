"""A causal language model's loss on texts of any length."""

from collections.abc import Collection, Sequence
from weakref import WeakValueDictionary

import torch

from factbench.nn.cpu import fast_float32
from factbench.nn.pretrained import Pretrained, length_batches
from factbench.plugin.contract import Context
from factbench.support.errors import FactbenchError

_MOST_TOKENS = 1024
_IGNORED = -100


class LanguageModel:
    """A causal language model, which tells how well it predicts texts.

    Instances with one model share its weights and their answers, so a second metric pays for neither again.
    """

    def __init__(self, name: str, revision: str | None = None, batch_tokens: int = 512) -> None:
        self.pretrained, self._batch_tokens = Pretrained(name, revision), batch_tokens
        self._loaded: _Loaded | None = None

    def losses(self, texts: Collection[str], context: Context) -> dict[str, tuple[float, int]]:
        """Each text's summed loss in nats, and its number of tokens."""
        key = (self.pretrained.commit, context.device)
        loaded = self._loaded = _IN_USE[key] = _IN_USE.get(key) or _Loaded(self.pretrained, context.device)
        new = sorted(set(texts) - loaded.losses.keys())
        pieces = [(text, piece) for text in new for piece in loaded.pieces(text)]
        totals = dict.fromkeys(new, (0.0, 0))
        with context.progress("Measuring fluency", len(pieces)) as advance:
            for batch in length_batches([len(piece) for _, piece in pieces], self._batch_tokens):
                for index, loss in zip(batch, loaded.loss([pieces[i][1] for i in batch]), strict=True):
                    text, piece = pieces[index]
                    totals[text] = (totals[text][0] + loss, totals[text][1] + len(piece) - 1)
                advance(len(batch))
        loaded.losses |= totals
        return {text: loaded.losses[text] for text in texts}


class _Loaded:
    def __init__(self, pretrained: Pretrained, device: str) -> None:
        self._name = pretrained.name
        # bfloat16 would shift a perplexity by more than the gaps between systems.
        self._tokenizer, self._network = pretrained.load("AutoModelForCausalLM", device, False)
        self.losses: dict[str, tuple[float, int]] = {}

    def pieces(self, text: str) -> list[list[int]]:
        """Runs of ids whose first is context only. An empty text is scored as ending at once."""
        tokenizer = self._tokenizer
        if tokenizer.eos_token_id is None:
            raise FactbenchError(f"{self._name} has no end-of-text token. Name another model.")
        start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
        ids = [start, *(tokenizer(text, add_special_tokens=False)["input_ids"] or [tokenizer.eos_token_id])]
        size = min(getattr(self._network.config, "max_position_embeddings", _MOST_TOKENS), _MOST_TOKENS)
        return [ids[first : first + size + 1] for first in range(0, len(ids) - 1, size)]

    @torch.inference_mode()
    def loss(self, pieces: Sequence[Sequence[int]]) -> list[float]:
        """Padded on the right, where a causal model's real tokens never look."""
        rows = [torch.tensor(piece) for piece in pieces]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=_IGNORED)
        ids = ids.to(self._network.device)
        with fast_float32(str(ids.device)):
            logits = self._network(input_ids=ids[:, :-1].clamp(min=0), use_cache=False).logits
        losses = torch.nn.functional.cross_entropy(
            logits.flatten(0, 1), ids[:, 1:].flatten(), reduction="none"
        )
        return losses.view(len(rows), -1).sum(1).tolist()


_IN_USE: WeakValueDictionary[tuple[str, str], _Loaded] = WeakValueDictionary()
