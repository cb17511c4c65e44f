"""From examples to a trained writer, by the course that the system names."""

from collections.abc import Sequence

import torch

from factbench import Context, Example, FactbenchError
from factbench.nn import Vocabulary, Writer, report_cuts
from factbench_cvae.corpus import Corpus, generator_texts
from factbench_cvae.generator import EncoderDecoder, build_network
from factbench_cvae.systems import Recurrent


def fit(
    system: Recurrent, examples: Sequence[Example], held_out: Sequence[Example], context: Context
) -> Writer[EncoderDecoder]:
    sources, targets = generator_texts(system, examples)
    if not targets:
        raise FactbenchError(f"{system.name} has nothing to learn from: no training example has a reference.")
    vocabulary = Vocabulary.build(sources, targets, system.vocabulary)
    report_cuts(system, vocabulary, sources, targets, context)
    corpus = Corpus(system, vocabulary, examples)
    torch.manual_seed(context.seed_for("generator"))
    network = build_network(system, len(vocabulary)).to(context.device)
    context.note("training_pairs", len(corpus.targets))
    context.note("parameters", sum(parameter.numel() for parameter in network.parameters()))
    course = system.course()(system, network, corpus, Corpus(system, vocabulary, held_out), context)
    course.run()
    return Writer(system, vocabulary, network)
