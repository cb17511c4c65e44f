"""A departure from the paper: entailment from a pretrained critic, as a policy-gradient reward."""

from dataclasses import dataclass

import torch
from torch import Tensor

from factbench import Critic, Input
from factbench.nn import DecoderState, Search, sample
from factbench_cvae.corpus import Corpus
from factbench_cvae.generator import CvaeNetwork
from factbench_cvae.losses import negative_log_likelihood
from factbench_cvae.systems import EntailmentTuned


@dataclass
class Reward:
    system: EntailmentTuned
    corpus: Corpus
    critic: Critic

    def loss(self, network: CvaeNetwork, start: DecoderState, search: Search) -> tuple[Tensor, float]:
        """REINFORCE on two texts per source, each the other's baseline; and their mean reward."""
        rows = torch.arange(min(self.system.reward_sources, len(start.source)), device=start.source.device)
        start = start.select(rows.repeat_interleave(2))
        ids = sample(network.decoder, start, search)
        sources = [self.corpus.source_of(row) for row in start.source.tolist()]
        texts = list(map(self.corpus.vocabulary.decode, ids.tolist(), sources))
        with torch.autocast(ids.device.type, enabled=False):
            verdicts = self.critic.judge([Input("", source) for source in sources], texts)
        rewards = torch.tensor([v.support if v else 0.0 for v in verdicts], device=ids.device).view(-1, 2)
        advantages = (rewards - rewards.flip(1)).flatten()
        loss = (advantages * negative_log_likelihood(network, start, ids)).mean()
        return self.system.reward_weight * loss, rewards.mean().item()
