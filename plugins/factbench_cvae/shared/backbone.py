"""The CVAE on a pretrained T5, of which only the decoder's attention learns, with the code's layers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from factbench import FactbenchError
from factbench.nn import (
    PAD,
    Batch,
    DecoderState,
    Encoder,
    Gaussian,
    KlController,
    NextWords,
    Pretrained,
    Vocabulary,
    Writer,
    autocast,
    has_bfloat16,
    load_weights,
)
from factbench_cvae.shared.networks import Code, CvaeNetwork
from factbench_cvae.shared.options import Options
from factbench_cvae.shared.overlap import MARKS, overlap_marks
from factbench_cvae.shared.pieces import Pieces

# The other weights are most of the model. Frozen, they need no gradient and no optimiser state.
_LEARNT = re.compile(r"decoder\..*(SelfAttention|EncDecAttention\.[qo]\.|layer_norm)")
#: The size of a word's vector where the recognition network reads it.
_READ = 64


@dataclass(frozen=True)
class BackboneState(DecoderState):
    #: [batch, source length] the model's id for each of the source's own ids, then padding.
    own: Tensor
    #: The keys and values of the words read so far. Each step changes it in place.
    cache: Any = None

    def select(self, rows: Tensor) -> Self:
        if self.cache is not None:
            self.cache.batch_select_indices(rows)
        return super().select(rows)


class BackboneDecoder(nn.Module):
    """The code is added to every input vector, and to the last layer's output."""

    model_ids: Tensor

    def __init__(self, model: Any, pieces: Pieces, latent: int) -> None:
        super().__init__()
        width = model.config.d_model
        self.stack, self.head = model.get_decoder(), model.get_output_embeddings()
        self.common_head = nn.Linear(width, len(pieces), bias=False).requires_grad_(False)
        self.common_head.weight.copy_(self.head.weight[pieces.model_ids])
        self.register_buffer("model_ids", torch.tensor(pieces.model_ids), persistent=False)
        self.code_in, self.code_out = (nn.Linear(latent, width, bias=False) for _ in range(2))
        # At first, the model is the pretrained one.
        nn.init.zeros_(self.code_in.weight)
        nn.init.zeros_(self.code_out.weight)
        self._input_scale = self.stack.get_input_embeddings().weight.std().item()
        self._output_scale = width**-0.5 if model.config.scale_decoder_outputs else 1.0

    def own_ids(self, batch: Batch) -> Tensor:
        slots = (batch.source - len(self.model_ids) + 1).clamp(min=0)
        return batch.shapes.new_zeros(len(slots), slots.shape[1] + 1).scatter_(1, slots, batch.shapes)[:, 1:]

    def translated(self, words: Tensor, own: Tensor) -> Tensor:
        return torch.cat([self.model_ids.expand(len(own), -1), own], 1).gather(1, words)

    def forward(self, words: Tensor, state: BackboneState) -> tuple[NextWords, BackboneState]:
        with autocast(words.device.type):
            return self._predict(words, state)

    def _predict(self, words: Tensor, state: BackboneState) -> tuple[NextWords, BackboneState]:
        code = state.condition[:, None]
        vectors = self.stack.get_input_embeddings()(self.translated(words, state.own))
        result = self.stack(
            inputs_embeds=vectors + self._input_scale * self.code_in(code),
            encoder_hidden_states=state.memory,
            encoder_attention_mask=state.source != PAD,
            cache=state.cache,
            use_cache=words.shape[1] == 1,
        )
        outputs = (result.last_hidden_state + self.code_out(code)) * self._output_scale
        common = self.common_head(outputs)
        own = (outputs @ self.head.weight[state.own].mT).masked_fill(state.own[:, None] == 0, -torch.inf)
        return NextWords(torch.cat([common, own], -1), state.source, None), replace(state, cache=result.cache)


class BackboneNetwork(CvaeNetwork):
    decoder: BackboneDecoder  # type: ignore[assignment]

    def __init__(self, model: Any, pieces: Pieces, hidden: int, code: Code) -> None:
        nn.Module.__init__(self)  # none of the recurrent layers
        width, latent = model.config.d_model, code.size
        for name, weights in model.named_parameters():
            weights.requires_grad_(bool(_LEARNT.match(name)))
        for layer in model.modules():
            # transformers spells this function out in eight operations.
            if type(getattr(layer, "act", None)).__name__ == "NewGELUActivation":
                layer.act = nn.GELU(approximate="tanh")
        self.reader = model.get_encoder()
        self.decoder = BackboneDecoder(model, pieces, latent)
        self.prior = nn.Sequential(nn.Linear(width, hidden), nn.Tanh(), nn.Linear(hidden, 2 * latent))
        self.target_words, self.target_marks = nn.Linear(width, _READ), nn.Linear(MARKS + 1, _READ)
        self.target_encoder = Encoder(_READ, hidden)
        self.recognition = nn.Linear(hidden + width, 2 * latent)
        self.controller = KlController(code.kl_target, integral=code.kl_integral)
        _unlist_frozen(self)

    def train(self, mode: bool = True) -> Self:
        """No dropout: it is slow on a CPU, and the model sees a pair once or twice."""
        super().train(False)
        self.target_encoder.train(mode)  # cuDNN gives a recurrent layer no gradient in eval mode
        return self

    def encode(self, batch: Batch) -> tuple[Tensor, Tensor]:
        device = batch.source.device.type
        if has_bfloat16(device):
            _halve_frozen(self)
        # A source stands in one row for each of its samples, and is read once.
        ids = batch.shapes.masked_fill(batch.source == PAD, -1)
        ids, rows = ids.unique_consecutive(dim=0, return_inverse=True)
        mask = ids >= 0
        with autocast(device):
            states = self.reader(input_ids=ids.clamp(min=0), attention_mask=mask).last_hidden_state.float()
        mean = (states * mask[:, :, None]).sum(1) / mask.sum(1, keepdim=True)
        return states[rows], layer_norm(mean, mean.shape[1:])[rows]

    def posterior(self, batch: Batch, summary: Tensor) -> Gaussian:
        """From the target's words, and from which of them the source has, and where."""
        ids = self.decoder.translated(batch.target, self.decoder.own_ids(batch))
        words = self.reader.get_input_embeddings()(ids)
        matches = (batch.target[:, :, None] == batch.source[:, None]).byte()
        place = matches.argmax(2, keepdim=True) / (batch.source != PAD).sum(1)[:, None, None]
        marks = torch.cat([overlap_marks(batch.target, batch.source), 2 * place], -1)
        vectors = self.target_words(layer_norm(words, words.shape[2:])) + 3 * self.target_marks(marks)
        _, target = self.target_encoder(vectors, batch.target != PAD)
        return Gaussian.of(self.recognition(torch.cat([target, summary / 4], -1)))

    def start_from(self, batch: Batch, memory: Tensor, summary: Tensor, code: Tensor) -> DecoderState:
        unused = code[:, :0]
        own = self.decoder.own_ids(batch)
        return BackboneState(batch.source, memory, code, unused, unused, unused, unused, own)


def _unlist_frozen(network: nn.Module) -> None:
    """Turn frozen weights into unsaved buffers, so that a checkpoint holds only what was learnt."""
    for layer in network.modules():
        for name, weights in list(layer.named_parameters(recurse=False)):
            if not weights.requires_grad:
                delattr(layer, name)
                layer.register_buffer(name, weights.data, persistent=False)


def _halve_frozen(network: nn.Module) -> None:
    """Else autocast would convert them again at every step of decoding."""
    for layer in network.modules():
        if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
            layer.weight = layer.weight.bfloat16()


@dataclass(frozen=True)
class Backbone:
    """Makes writers of the model that `name` names."""

    name: str
    options: Options
    code: Code

    def new_writer(self, texts: Sequence[str]) -> Writer[CvaeNetwork]:
        tokenizer, model = self._pretrained()
        pieces = Pieces.commonest(tokenizer, texts, self.options.vocabulary)
        return Writer(self.options, pieces, BackboneNetwork(model, pieces, self.options.hidden, self.code))

    def load_writer(self, folder: Path) -> Writer[CvaeNetwork]:
        tokenizer, model = self._pretrained()
        pieces = Pieces(tokenizer, Vocabulary.load(folder / "vocabulary.json").words)
        network = BackboneNetwork(model, pieces, self.options.hidden, self.code)
        load_weights(network, folder / "generator.safetensors")
        return Writer(self.options, pieces, network)

    def _pretrained(self) -> tuple[Any, Any]:
        # The learnt weights stay in float32, in which small updates are not lost.
        tokenizer, model = Pretrained(self.name).load("AutoModelForSeq2SeqLM", "cpu", bfloat16=False)
        if model.config.model_type != "t5" or not hasattr(tokenizer, "backend_tokenizer"):
            raise FactbenchError(
                f"The backbone {self.name} is a {model.config.model_type} model with a "
                f"{type(tokenizer).__name__}. Name a T5, such as google/flan-t5-small."
            )
        return tokenizer, model
