"""One phase of training, on the network's own loss."""

from collections.abc import Callable, Sequence
from statistics import fmean

import torch

from factbench import Context, Example, FactbenchError
from factbench.nn import (
    Batches,
    Learner,
    Pair,
    Phase,
    Vocabulary,
    Writer,
    autocast,
    report_cuts,
    train,
    training_options,
    warm_then_cool,
)
from factbench_ced.correlation import CedNetwork
from factbench_ced.deterministic import DedNetwork
from factbench_ced.network import Network
from factbench_ced.systems import CedControl, Ded, Family, Ved, Wasserstein
from factbench_ced.variational import VedNetwork
from factbench_ced.variational_attention import VariationalAttentionNetwork
from factbench_ced.wasserstein import WassersteinNetwork

_HELD_OUT_BATCHES = 16


def build_network(system: Family, words: int) -> Network:
    match system:
        case Ded():
            return DedNetwork(system, words)
        case Ved(attention="variational"):
            return VariationalAttentionNetwork(system, words)
        case Ved():
            return VedNetwork(system, words)
        case Wasserstein():
            return WassersteinNetwork(system, words)
    assert isinstance(system, CedControl)
    return CedNetwork(system, words)


def fit(
    system: Family, examples: Sequence[Example], validation: Sequence[Example], context: Context
) -> Writer[Network]:
    # A source with several rows counts once, or every word of it would look common.
    sources = list(dict.fromkeys(example.source for example in examples if example.references))
    targets = [text for example in examples for text in example.references]
    if not targets:
        raise FactbenchError(f"{system.name} has nothing to learn from: no training example has a reference.")
    vocabulary = Vocabulary.build(sources, targets, system.vocabulary)
    report_cuts(system, vocabulary, sources, targets, context)
    torch.manual_seed(context.seed_for("network"))
    network = build_network(system, len(vocabulary)).to(context.device)
    context.note("training_pairs", len(targets))
    context.note("parameters", sum(parameter.numel() for parameter in network.parameters()))

    seed, device = context.seed_for("batches"), context.device
    batches = Batches(_pairs(system, vocabulary, examples), system.batch, seed, device)
    held_out = Batches(_pairs(system, vocabulary, validation), system.batch, 0, device).first(
        _HELD_OUT_BATCHES
    )
    steps = min(system.steps, system.epochs * batches.per_epoch)
    learner = Learner(network, _rate(system, steps, batches.per_epoch))

    def step(number: int) -> dict[str, float]:
        with autocast(device):
            loss = network.loss(batches[number], number / steps)
        learner.update(loss.value, number)
        return loss.figures

    def evaluate() -> dict[str, float]:
        with autocast(device):
            losses = [network.loss(batch, 1.0).figures["nll"] for batch in held_out]
        return {"held_out_nll": fmean(losses)} if losses else {}

    key = [system.name, training_options(system)]
    train(Phase("training", key, steps, network, [learner], step, evaluate), context)
    return Writer(system, vocabulary, network)


def _pairs(system: Family, vocabulary: Vocabulary, examples: Sequence[Example]) -> list[Pair]:
    return [
        vocabulary.encode(
            example.source, text, source_length=system.source_length, target_length=system.length
        )
        for example in examples
        for text in example.references
    ]


def _rate(system: Family, steps: int, per_epoch: int) -> Callable[[int], float]:
    if (decay := system.rate_decay) is None:
        return warm_then_cool(system.learning_rate, steps, floor=0.02)
    return lambda step: system.learning_rate * decay ** (step // per_epoch)
