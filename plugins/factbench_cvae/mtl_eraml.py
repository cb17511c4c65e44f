"""MTL-ERAML (Li et al. 2018): AS2S with an entailment-aware encoder and decoder.

Batches alternate between two tasks. The encoder learns to recognise entailment. The generator learns by
reward-augmented likelihood, from candidates y that are the target and random edits of it:

    loss = sum over y of softmax(P(entailed | premise, y) / tau) * NLL(y)
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from factbench.nn import END, PAD, UNKNOWN, Batch, Pair, training_options
from factbench_cvae.classifier import ClassifierPhase, Scorer, frozen, pretrain_discriminator
from factbench_cvae.course import Course, Objective
from factbench_cvae.discriminator import entailment_head, pair_features
from factbench_cvae.generator import EncoderDecoder
from factbench_cvae.losses import Loss, negative_log_likelihood
from factbench_cvae.systems import MtlEraml


class EncoderClassifier(nn.Module):
    """AS2S with a head on its encoder, which reads both texts. The head plays no part in generation."""

    def __init__(self, system: MtlEraml, network: EncoderDecoder) -> None:
        super().__init__()
        self.network, self.head = network, entailment_head(4 * system.hidden, system.hidden)

    def forward(self, pairs: Batch) -> Tensor:
        network = self.network
        _, premise = network.encode(pairs)
        _, hypothesis = network.encoder(network.dropout(network.embedding(pairs.target)), pairs.target != PAD)
        return self.head(pair_features(premise, hypothesis)).float()


def recognition_loss(classifier: EncoderClassifier, weight: float, labelled: Batch) -> Loss:
    loss = cross_entropy(classifier(labelled), labelled.label)
    return weight * loss, {"entailment_loss": loss.item()}


def raml_loss(system: MtlEraml, network: EncoderDecoder, entailed: Scorer, batch: Batch) -> Loss:
    rows = torch.arange(len(batch.source), device=batch.source.device).repeat_interleave(system.raml_texts)
    texts = candidates(system, batch.target, network.embedding.words.num_embeddings)
    scores = entailed(batch.source[rows], texts).view(-1, system.raml_texts)
    weights = (scores / system.temperature).softmax(-1)
    nll = negative_log_likelihood(network, network.start(batch).select(rows), texts).view_as(weights)
    loss = (weights * nll).sum(-1).mean()
    return loss, {
        "raml_loss": loss.item(),
        "nll": nll[:, 0].mean().item(),
        "reward": (weights * scores).sum(-1).mean().item(),
        "target_weight": weights[:, 0].mean().item(),
    }


def candidates(system: MtlEraml, targets: Tensor, words: int) -> Tensor:
    """[targets * raml_texts, steps]: each target, followed by its edited forms."""
    rng = random.Random(torch.randint(2**62, ()).item())  # torch's seed is set for each step
    choices = range(END + 1, words) or [UNKNOWN]
    texts = []
    for row in targets.tolist():
        target = row[: row.index(END)]
        texts += [target, *(_edited(target, system.edits, choices, rng) for _ in range(1, system.raml_texts))]
    return Batch.of([Pair([END], [0], [*text, END]) for text in texts], targets.device).target


def _edited(target: list[int], edits: int, choices: Sequence[int], rng: random.Random) -> list[int]:
    text = target.copy()
    for _ in range(edits):
        # An insertion, a substitution or a deletion; a text keeps at least one word.
        removed, added = rng.choice([(0, 1), (1, 1), (1, 0)][: len(text) + 1])
        at = rng.randrange(len(text) - removed + 1)
        text[at : at + removed] = rng.choices(choices, k=added)
    return text


@dataclass
class MtlEramlCourse(Course):
    system: MtlEraml

    def run(self) -> None:
        system, network = self.system, self.network
        self.pretrain(self.likelihood())
        entailed = frozen(pretrain_discriminator(self, system))
        classifier = self._pretrain_head()
        labelled = self.labelled_batches("head's tuning", system.head_batch)
        tasks = [
            lambda number, batch: recognition_loss(classifier, system.head_weight, labelled[number]),
            lambda number, batch: raml_loss(system, network, entailed, batch),
        ]
        self.tune(Objective(classifier, tasks, lambda: self.held_out_accuracy(classifier)))

    def _pretrain_head(self) -> EncoderClassifier:
        """On the frozen encoder. Tuning is too short and gentle for a new head to learn anything."""
        system = self.system
        torch.manual_seed(self.context.seed_for("head"))
        classifier = EncoderClassifier(system, self.network).to(self.context.device)
        key = [system.name, training_options(system, without="tuning_")]
        phase = ClassifierPhase(
            "head", key, system.head_steps, system.head_batch, classifier.head, classifier
        )
        phase.run(self, system)
        return classifier
