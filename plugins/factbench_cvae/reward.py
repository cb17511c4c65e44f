"""A departure from the paper: entailment from a pretrained critic, as a policy-gradient reward."""

from dataclasses import dataclass

import torch
from torch import Tensor

from factbench import Critic, Input
from factbench.nn import Batch, Search, greedy
from factbench_cvae.corpus import Corpus
from factbench_cvae.generator import CvaeNetwork
from factbench_cvae.losses import negative_log_likelihood
from factbench_cvae.systems import EntailmentTuned

_TEXTS = 4


@dataclass
class Reward:
    system: EntailmentTuned
    corpus: Corpus
    critic: Critic

    def loss(self, network: CvaeNetwork, batch: Batch, search: Search) -> tuple[Tensor, float]:
        """The weighted policy-gradient loss on a few of the batch's sources, and their mean reward.

        Texts are written as at test time, greedily from drawn codes, since sampled words are mostly
        rewarded for avoiding slips that greedy decoding never makes. A text's baseline is the mean
        reward of its source's other texts.
        """
        sources = min(self.system.reward_sources, len(batch.source))
        rows = torch.arange(sources, device=batch.source.device).repeat_interleave(_TEXTS)
        batch = Batch(batch.source[rows], batch.shapes[rows], batch.target[rows], batch.label[rows])
        noise = torch.randn(len(rows), self.system.latent, device=rows.device)
        with torch.no_grad():
            ids = greedy(network.decoder, network.eval().start(batch, noise), search)
        rewards = self._rewards(batch.source, ids).view(sources, _TEXTS)
        advantages = (rewards - rewards.mean(1, keepdim=True)).flatten() * _TEXTS / (_TEXTS - 1)
        nll = negative_log_likelihood(network, network.train().start(batch, noise), ids)
        return self.system.reward_weight * (advantages * nll).mean(), rewards.mean().item()

    def _rewards(self, source_ids: Tensor, text_ids: Tensor) -> Tensor:
        sources = [self.corpus.source_of(row) for row in source_ids.tolist()]
        texts = list(map(self.corpus.vocabulary.decode, text_ids.tolist(), sources))
        with torch.autocast(text_ids.device.type, enabled=False):
            verdicts = self.critic.judge([Input("", source) for source in sources], texts)
        return torch.tensor([v.support if v else 0.0 for v in verdicts], device=text_ids.device)
