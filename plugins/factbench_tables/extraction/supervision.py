"""Training the extractor by distant supervision: a pair's labels are the cells that hold its number."""

import hashlib
import json
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path

import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from factbench import Context, Example, FactbenchError
from factbench.nn import Learner, Phase, train, warm_then_cool
from factbench_tables.candidates import Candidate, Reader, pairs_in
from factbench_tables.extraction.extractor import NONE, WEIGHTS, Extractor, word_of
from factbench_tables.extraction.network import Recipe
from factbench_tables.rules import Protocol, Rules
from factbench_tables.table import Table

#: A small dataset is gone through several times.
_FEWEST_STEPS = 300
_VALIDATION_EXAMPLES = 1000

Labels = Sequence[str]


def trained_extractor(
    name: str, recipe: Recipe, linear: bool, threshold: float, rules: Rules, context: Context
) -> Extractor:
    """From the cache if it is there. `name` seeds it. Its validation figures are noted with the run."""
    with context.workspace(name, asdict(recipe), linear) as folder:
        if not (extractor := _cached(folder, recipe, linear, context)):
            with _one_thread():
                _fit(name, recipe, linear, rules, context).save(folder)
            extractor = Extractor.load(folder, recipe, linear, context.device)
        file = folder / f"validation at {threshold}.json"
        try:
            figures = json.loads(file.read_bytes())
        except (FileNotFoundError, ValueError):
            figures = accuracy(extractor, rules, context.validation[:_VALIDATION_EXAMPLES], threshold)
            file.write_text(json.dumps(figures))
        weights = hashlib.sha256((folder / WEIGHTS).read_bytes()).hexdigest()[:12]
        context.note(name, {"weights": weights, **figures})
    return extractor


def _cached(folder: Path, recipe: Recipe, linear: bool, context: Context) -> Extractor | None:
    """None if a file is missing or cut off."""
    try:
        return Extractor.load(folder, recipe, linear, context.device)
    except (FileNotFoundError, ValueError, SafetensorError):
        return None


def accuracy(
    extractor: Extractor, rules: Rules, examples: Sequence[Example], threshold: float
) -> dict[str, float]:
    """Precision and recall over all candidate pairs, against the distant labels."""
    candidates, labels = labelled(Reader(rules, extractor.lexicon), examples, ["puduppully"])
    types = extractor.classify(candidates, threshold)
    correct = sum(kind in right for kind, right in zip(types, labels, strict=True))
    found, wanted = sum(kind is not None for kind in types), sum(map(bool, labels))
    if not (found and wanted):
        return {}
    return {"validation_precision": 100 * correct / found, "validation_recall": 100 * correct / wanted}


def labelled(
    reader: Reader, examples: Iterable[Example], protocols: Sequence[Protocol]
) -> tuple[list[Candidate], list[Labels]]:
    """The references' candidates under any of the protocols, each with the types that it may have."""
    candidates: list[Candidate] = []
    labels: list[Labels] = []
    for example in examples:
        table = Table(example.records)
        resolve, equal_to = cache(partial(reader.rules.resolve, table=table)), cache(table.equal_to)
        for text in example.references:
            pairs: dict[tuple[int, int], Candidate] = {}
            for sentence in (each for protocol in protocols for each in reader.sentences(text, protocol)):
                for pair in pairs_in(sentence):
                    pairs.setdefault((pair.name.start, pair.number.start), pair)
            for pair in pairs.values():
                candidates.append(pair)
                cells = equal_to(resolve(pair.name.text, pair.name.kind), pair.number.text)
                labels.append(tuple(record.type for record in cells))
    return candidates, labels


def marginal_loss(log_probabilities: Tensor, allowed: Tensor) -> Tensor:
    """Minus the log of the probability summed over each pair's labels."""
    return -log_probabilities.masked_fill(~allowed, -torch.inf).logsumexp(-1).mean()


@contextmanager
def _one_thread() -> Iterator[None]:
    """The number of threads changes the order of sums, and must not change the judge."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _fit(name: str, recipe: Recipe, linear: bool, rules: Rules, context: Context) -> Extractor:
    examples = context.train
    lexicon = rules.lexicon((Table(e.records) for e in examples), (t for e in examples for t in e.references))
    candidates, labels = labelled(Reader(rules, lexicon), examples, ["puduppully", "wiseman"])
    types = ["", *sorted({kind for right in labels for kind in right})]
    if len(types) == 1:
        raise FactbenchError(
            "No sentence of the training references names an entity together with one of its numbers, so "
            "there are no relations to learn. Check the records, or use another --judge."
        )
    sentences = {id(candidate.sentence): candidate.sentence for candidate in candidates}.values()
    counts = Counter(word_of(phrase) for sentence in sentences for phrase in sentence)
    words = ["", *sorted(word for word, count in counts.items() if count > 1)]
    torch.manual_seed(context.seed_for(name))
    extractor = Extractor(recipe, linear, lexicon, words, types, context.device)

    allowed = torch.zeros(len(labels), len(types), dtype=torch.bool)
    index_of = {kind: index for index, kind in enumerate(types)}
    places = [(pair, index_of[kind]) for pair, right in enumerate(labels) for kind in right]
    allowed[torch.tensor(places).unbind(1)] = True
    allowed[:, NONE] = ~allowed.any(1)
    groups = [(rows, allowed[indices]) for indices, rows in extractor.by_length(candidates)]
    for number, member in enumerate(extractor.members, 1):
        title = f"{name}, network {number} of {len(extractor.members)}"
        _fit_member(title, member, groups, recipe, context)
    return extractor


def _fit_member(
    name: str, member: nn.Module, groups: Sequence[tuple[Tensor, Tensor]], recipe: Recipe, context: Context
) -> None:
    @cache
    def epoch(number: int) -> list[tuple[int, Tensor]]:
        seed = context.seed_for(name, "epoch", number)
        generator = torch.Generator().manual_seed(seed)
        batches = [
            (group, part)
            for group, (rows, _) in enumerate(groups)
            for part in torch.randperm(len(rows), generator=generator).split(recipe.batch)
        ]
        random.Random(seed).shuffle(batches)
        return batches

    per_epoch = len(epoch(0))
    steps = max(_FEWEST_STEPS, round(recipe.epochs * per_epoch))
    learner = Learner(member, warm_then_cool(recipe.learning_rate, steps))

    def step(number: int) -> dict[str, float]:
        group, part = epoch(number // per_epoch)[number % per_epoch]
        rows, allowed = (tensor[part].to(context.device) for tensor in groups[group])
        loss = marginal_loss(member(rows[:, 2:], rows[:, 0], rows[:, 1]), allowed)
        learner.update(loss * len(part) / recipe.batch, number)  # a short batch weighs less
        return {"loss": loss.item()}

    train(Phase(name, asdict(recipe), steps, member, [learner], step), context)
