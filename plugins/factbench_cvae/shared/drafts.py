"""The texts that a generator writes while it is tuned, and how a gradient passes their discrete words."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import pad

from factbench import Critic, Input, Verdict
from factbench.nn import PAD, Batch, DecoderState, Search, greedy
from factbench_cvae.shared.corpus import Corpus
from factbench_cvae.shared.discriminator import Scorer
from factbench_cvae.shared.networks import CvaeNetwork

# CPU kernels are compiled per shape, so the shapes are kept few.
_LENGTH_STEP = 8


@dataclass(frozen=True)
class Drafts:
    """Several texts for each source, in neighbouring rows."""

    sources: Tensor  # [batch * each, source length]
    texts: Tensor  # [batch * each, steps]
    log_p: Tensor  # [batch, each]

    @classmethod
    def of(cls, network: CvaeNetwork, start: DecoderState, each: int, length: int) -> Self:
        """Written as at test time: greedily, from drawn codes.

        Sampled words would mostly be rewarded for avoiding slips that greedy search never makes.
        """
        training = network.training
        # The default search, since `no_repeat` must not affect training.
        texts = greedy(network.eval().decoder, start, Search(length))
        texts = pad(texts, (0, -texts.shape[1] % _LENGTH_STEP), value=PAD)
        return cls(start.source, texts, -network.train(training).nll(start, texts).view(-1, each))

    @property
    def first(self) -> Tensor:
        return self.texts[:: self.log_p.shape[1]]

    def expected(self, costs: Tensor) -> Tensor:
        """[batch] the mean cost of each source's texts, with the policy gradient as its gradient.

        A text's baseline is the mean cost of the other texts for its source.
        """
        costs = costs.float().view_as(self.log_p)
        mean = costs.mean(1, keepdim=True)
        excess = (costs - mean) / (costs.shape[1] - 1)
        return mean[:, 0] + (excess * (self.log_p - self.log_p.detach())).sum(1)


def repeated(batch: Batch, times: int) -> Batch:
    parts = (batch.source, batch.shapes, batch.target, batch.label)
    return Batch(*(part.repeat_interleave(times, 0) for part in parts))


def scorer_of(critic: Critic, corpus: Corpus) -> Scorer:
    """A critic's support for texts, where these and their sources are given as ids."""

    def support(source_ids: Tensor, text_ids: Tensor) -> Tensor:
        sources = list(map(corpus.source_of, source_ids.tolist()))
        texts = list(map(corpus.vocabulary.decode, text_ids.tolist(), sources))
        with torch.autocast(text_ids.device.type, enabled=False):
            verdicts = critic.judge([Input("", source) for source in sources], texts)
        supports = [verdict.support if isinstance(verdict, Verdict) else 0.0 for verdict in verdicts]
        return torch.tensor(supports, device=text_ids.device)

    return support
