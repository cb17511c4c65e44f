"""Training by likelihood. seq2seq_copy and every verify_rl with the same options share the result."""

import random
from collections.abc import Sequence
from functools import cache
from typing import Any, cast

import torch
from torch import Tensor

from factbench import Context, Example, FactbenchError
from factbench.nn import PAD, Learner, Phase, autocast, shifted, train, training_options, warm_then_cool
from factbench_tables.critic import Network as ExtractorKind
from factbench_tables.critic import Relations
from factbench_tables.systems import CopyingSystem, Seq2seqCopy
from factbench_tables.writing.batches import Tables, Targets
from factbench_tables.writing.coding import Coder, Sheet, Target
from factbench_tables.writing.copying import CellIndex, Piece, realign
from factbench_tables.writing.network import Network
from factbench_tables.writing.writer import Writer, rows_of

#: The judge is instance 0, so a system cannot learn the very mistakes that it is marked by.
_OWN_INSTANCE = 1
_VALIDATION_TEXTS = 128
_WEIGHT_DECAY = 0.05

Pair = tuple[Sheet, Target]
Labelled = list[tuple[CellIndex, list[Piece]]]


def own_extractor(system: Seq2seqCopy, context: Context, network: ExtractorKind = "ensemble") -> Relations:
    options = {"instance": _OWN_INSTANCE, "recipe": system.extractor_recipe, "network": network}
    return cast(Relations, context.critic(Relations.name, **options))


def usable(examples: Sequence[Example]) -> list[Example]:
    return [example for example in examples if example.records and example.references]


def for_checks(validation: Sequence[Example]) -> list[Example]:
    return usable(validation)[:_VALIDATION_TEXTS]


def likelihood_key(system: CopyingSystem) -> dict[str, Any]:
    key = training_options(system, Seq2seqCopy if isinstance(system, Seq2seqCopy) else CopyingSystem)
    return key if key.get("tracking") else key | {"extractor_recipe": None}


def trained_writer(
    system: CopyingSystem, examples: Sequence[Example], validation: Sequence[Example], context: Context
) -> Writer:
    if not (examples := usable(examples)):
        raise FactbenchError("No training example has both records and a reference.")
    aligner = own_extractor(system, context) if isinstance(system, Seq2seqCopy) and system.tracking else None
    texts = _labelled(examples, system, aligner)
    if cut := sum(len(pieces) > system.length for _, pieces in texts):
        context.note("training_texts_cut", cut)
    tables, pieces = [index.rows for index, _ in texts], [pieces for _, pieces in texts]
    coder = Coder.build(tables, pieces, system.vocabulary, ranks=system.ranks, by_cell=aligner is not None)
    torch.manual_seed(context.seed_for("network"))
    writer = Writer(system, coder, Network(system, coder).to(context.device))
    pairs = _encoded(texts, writer)
    del texts, tables, pieces
    held_out = _encoded(_labelled(for_checks(validation), system, aligner), writer)
    _fit(writer, pairs, held_out, context)
    return writer


def _labelled(examples: Sequence[Example], system: CopyingSystem, aligner: Relations | None) -> Labelled:
    indexed = [(example, CellIndex(rows_of(example.records, system))) for example in examples]
    texts = [(e, text, index, index.pieces(text)) for e, index in indexed for text in e.references]
    if aligner:
        realign(texts, aligner)
    return [(index, pieces) for _, _, index, pieces in texts]


def _encoded(texts: Labelled, writer: Writer) -> list[Pair]:
    sheets = [writer.coder.sheet(index.rows) for index, _ in texts]
    return [
        (sheet, writer.coder.target(pieces, sheet, writer.system.length))
        for sheet, (_, pieces) in zip(sheets, texts, strict=True)
    ]


def _fit(writer: Writer, pairs: Sequence[Pair], held_out: Sequence[Pair], context: Context) -> None:
    system, network, device = writer.system, writer.network, context.device

    @cache
    def epoch(number: int) -> list[Sequence[Pair]]:
        rng = random.Random(context.seed_for("epoch", number))
        batches = _by_length(rng.sample(pairs, len(pairs)), system.batch)
        return rng.sample(batches, len(batches))

    def loss_of(batch: Sequence[Pair]) -> tuple[Tensor, int]:
        targets = Targets.of([target for _, target in batch], device)
        lengths = (targets.ids != PAD).sum(1)
        with autocast(device):
            state = network.encode(Tables.of([sheet for sheet, _ in batch], device), lengths)
            loss = network(shifted(targets.ids), state)[0].loss(targets)
        return loss, int(lengths.sum())

    def step(number: int) -> dict[str, float]:
        loss, words = loss_of(epoch(number // per_epoch)[number % per_epoch])
        learner.update(loss / system.batch, number)
        return {"loss": loss.item() / words}

    def evaluate() -> dict[str, float]:
        losses = [loss_of(batch) for batch in _by_length(held_out, system.batch)]
        total, words = sum(loss.item() for loss, _ in losses), sum(words for _, words in losses)
        return {"validation_loss": total / words} if words else {}

    per_epoch = len(epoch(0))
    steps = max(system.fewest_steps, round(system.epochs * per_epoch))
    rate = warm_then_cool(system.learning_rate, steps, floor=0.01)
    decay = _WEIGHT_DECAY * (system.optimizer == "adam")
    learner = Learner(network, rate, method=system.optimizer, weight_decay=decay)
    train(Phase("likelihood", likelihood_key(system), steps, network, [learner], step, evaluate), context)


def _by_length(pairs: Sequence[Pair], size: int) -> list[Sequence[Pair]]:
    """Batches of roughly equal length, mixed within that."""
    ordered = sorted(pairs, key=lambda pair: len(pair[1].ids) // 16)
    return [ordered[first : first + size] for first in range(0, len(ordered), size)]
