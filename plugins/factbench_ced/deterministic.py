"""DED: the encoder's final state starts the decoder, and the loss is the likelihood alone."""

from torch import Tensor

from factbench.nn import Batch, DecoderState, shifted
from factbench_ced.network import Loss, Network, likelihood_loss
from factbench_ced.systems import Ded


class DedNetwork(Network):
    def __init__(self, system: Ded, words: int) -> None:
        super().__init__(system, words, attends=system.attention is not None)

    def start(self, batch: Batch, noise: Tensor | None = None) -> DecoderState:
        return self.decoder.start(batch.source, *self.encode(batch))

    def loss(self, batch: Batch, progress: float) -> Loss:
        predicted, _ = self.decoder(shifted(batch.target), self.start(batch))
        return likelihood_loss(predicted, batch.target)
