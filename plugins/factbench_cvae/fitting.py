"""From examples to a trained writer, by the course that the system names."""

from collections.abc import Sequence
from pathlib import Path

import torch

from factbench import Context, Example, FactbenchError
from factbench.nn import Vocabulary, Writer, report_cuts
from factbench_cvae import backbone
from factbench_cvae.corpus import Corpus, generator_texts
from factbench_cvae.generator import EncoderDecoder, build_network
from factbench_cvae.systems import Cvae, Recurrent


def fit(
    system: Recurrent, examples: Sequence[Example], held_out: Sequence[Example], context: Context
) -> Writer[EncoderDecoder]:
    sources, targets = generator_texts(system, examples)
    if not targets:
        raise FactbenchError(f"{system.name} has nothing to learn from: no training example has a reference.")
    torch.manual_seed(context.seed_for("generator"))
    writer = _untrained(system, sources, targets)
    vocabulary, network = writer.vocabulary, writer.network.to(context.device)
    report_cuts(system, vocabulary, sources, targets, context)
    corpus = Corpus(system, vocabulary, examples)
    context.note("training_pairs", len(corpus.targets))
    context.note("parameters", sum(parameter.numel() for parameter in network.parameters()))
    course = system.course()(system, network, corpus, Corpus(system, vocabulary, held_out), context)
    course.run()
    return writer


def load(system: Recurrent, folder: Path) -> Writer[EncoderDecoder]:
    if isinstance(system, Cvae) and system.backbone:
        return backbone.load_writer(system, folder)
    return Writer.load(system, folder, lambda words: build_network(system, words))


def _untrained(system: Recurrent, sources: Sequence[str], targets: Sequence[str]) -> Writer[EncoderDecoder]:
    if isinstance(system, Cvae) and system.backbone:
        return backbone.new_writer(system, [*sources, *targets])
    vocabulary = Vocabulary.build(sources, targets, system.vocabulary)
    return Writer(system, vocabulary, build_network(system, len(vocabulary)))
