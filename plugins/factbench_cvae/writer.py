"""A trained generator with its vocabulary: saved, loaded, and asked for texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from factbench import Context, Input
from factbench.nn import Batch, Search, Vocabulary, beam, greedy, load_weights, save_weights
from factbench_cvae.generator import CvaeNetwork, EncoderDecoder, build_network
from factbench_cvae.systems import As2s, Cvae, Recurrent

_ROWS_AT_ONCE = 320


@dataclass
class Writer:
    system: Recurrent
    vocabulary: Vocabulary
    network: EncoderDecoder

    @classmethod
    def load(cls, system: Recurrent, folder: Path) -> "Writer":
        vocabulary = Vocabulary.load(folder / "vocabulary.json")
        network = build_network(system, len(vocabulary))
        load_weights(network, folder / "generator.safetensors")
        return cls(system, vocabulary, network)

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder / "vocabulary.json")
        save_weights(self.network, folder / "generator.safetensors")

    @torch.no_grad()
    def write(self, inputs: Sequence[Input], context: Context) -> list[list[str]]:
        self.network.to(context.device).eval()
        size = max(1, _ROWS_AT_ONCE // context.samples)
        texts = []
        for first in range(0, len(inputs), size):
            part = inputs[first : first + size]
            for item, samples in zip(part, self._decode(part, context).tolist(), strict=True):
                texts.append([self.vocabulary.decode(ids, item.source) for ids in samples])
        return texts

    def _decode(self, inputs: Sequence[Input], context: Context) -> Tensor:
        """Ids, [inputs, samples, steps]."""
        system, network, samples = self.system, self.network, context.samples
        search = Search(system.length, system.no_repeat)
        pairs = [
            self.vocabulary.encode(item.source, source_length=system.source_length, target_length=0)
            for item in inputs
        ]
        if isinstance(system, As2s):
            state = network.start(Batch.of(pairs, context.device))
            return beam(network.decoder, state, search, max(system.beams, samples))[:, :samples]
        assert isinstance(system, Cvae) and isinstance(network, CvaeNetwork)
        seeds = [context.seed_for(item.id, index) for item in inputs for index in range(samples)]
        noise = [torch.randn(system.latent, generator=torch.Generator().manual_seed(s)) for s in seeds]
        batch = Batch.of([pair for pair in pairs for _ in range(samples)], context.device)
        state = network.start(batch, torch.stack(noise).to(context.device))
        return greedy(network.decoder, state, search).view(len(inputs), samples, -1)
