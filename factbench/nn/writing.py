"""A trained network with its vocabulary: saved, loaded, and asked for texts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Protocol, Self, TypeVar

import torch
from torch import Tensor, nn

from factbench.nn.batching import Batch
from factbench.nn.cpu import fast_float32
from factbench.nn.decoder import Decoder, DecoderState
from factbench.nn.decoding import Search, beam, greedy
from factbench.nn.training import load_weights, save_weights
from factbench.nn.vocabulary import Vocabulary
from factbench.plugin.contract import Context
from factbench.plugin.values import Input

_ROWS_AT_ONCE = 320
_TOLERATED_CUTS = 10  # percent

Network = TypeVar("Network", bound=nn.Module)


class Lengths(Protocol):
    """The options of a system that limit the words of a source and of an output."""

    source_length: int
    length: int


@dataclass
class Writer(Generic[Network]):
    """The network needs a `decoder`, and a method `start(batch)` or `start(batch, noise)` for its state."""

    system: Lengths
    vocabulary: Vocabulary
    network: Network

    @classmethod
    def load(cls, system: Lengths, folder: Path, build: Callable[[int], Network]) -> Self:
        """`build` makes the network for a number of words."""
        vocabulary = Vocabulary.load(folder / "vocabulary.json")
        network = build(len(vocabulary))
        load_weights(network, folder / "generator.safetensors")
        return cls(system, vocabulary, network)

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder / "vocabulary.json")
        save_weights(self.network, folder / "generator.safetensors")

    def best(self, inputs: Sequence[Input], context: Context, search: Search, beams: int) -> list[list[str]]:
        """Each input's best beams."""
        width = max(beams, context.samples)

        def decode(part: Sequence[Input]) -> Tensor:
            decoder, state = self._start(part, context)
            return beam(decoder, state, search, width)[:, : context.samples]

        return self._write(inputs, context, width, decode)

    def drawn(self, inputs: Sequence[Input], context: Context, search: Search, noise: int) -> list[list[str]]:
        """Greedy texts, each from `noise` normal numbers that depend on its input's id and the seed alone."""
        samples = range(context.samples)

        def decode(part: Sequence[Input]) -> Tensor:
            seeds = [context.seed_for(item.id, index) for item in part for index in samples]
            draws = [torch.randn(noise, generator=torch.Generator().manual_seed(seed)) for seed in seeds]
            rows = [item for item in part for _ in samples]
            decoder, state = self._start(rows, context, torch.stack(draws).to(context.device))
            return greedy(decoder, state, search).view(len(part), len(samples), -1)

        return self._write(inputs, context, len(samples), decode)

    def _start(self, rows: Sequence[Input], context: Context, *noise: Tensor) -> tuple[Decoder, DecoderState]:
        limit = self.system.source_length
        pairs = [self.vocabulary.encode(item.source, source_length=limit, target_length=0) for item in rows]
        state = self.network.start(Batch.of(pairs, context.device), *noise)  # type: ignore[operator]
        return self.network.decoder, state  # type: ignore[return-value]

    @torch.no_grad()
    def _write(
        self,
        inputs: Sequence[Input],
        context: Context,
        rows: int,
        decode: Callable[[Sequence[Input]], Tensor],
    ) -> list[list[str]]:
        self.network.to(context.device).eval()
        size = max(1, _ROWS_AT_ONCE // rows)
        texts = []
        for first in range(0, len(inputs), size):
            part = inputs[first : first + size]
            with fast_float32(context.device):
                decoded = decode(part).tolist()
            for item, samples in zip(part, decoded, strict=True):
                texts.append([self.vocabulary.decode(ids, item.source) for ids in samples])
        return texts


def report_cuts(
    system: Lengths, vocabulary: Vocabulary, sources: Sequence[str], targets: Sequence[str], context: Context
) -> None:
    """Record how many training texts are longer than the system reads or writes, and warn of many."""
    for kind, texts, option in (("sources", sources, "source_length"), ("targets", targets, "length")):
        limit = getattr(system, option)
        percent = 100 * sum(len(vocabulary.split(text)) > limit for text in texts) / len(texts)
        context.note(f"percent_of_{kind}_cut", round(percent, 1))
        if percent > _TOLERATED_CUTS:
            context.warn(
                f"{percent:.0f}% of the training {kind} are cut to {limit} words. Raise --set {option}."
            )
