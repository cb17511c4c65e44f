"""One plugin of each kind. They test whether a small network can shorten a sentence and keep its number.

    factbench plugin check examples/plugins.py
    factbench run --plugin examples/plugins.py --system shortener --dataset orders
    factbench show last

The test orders have numbers that training never saw, so the network must learn to copy them. A second run
finds the model in the cache, until this file, an option or the data changes.
"""

import re
from dataclasses import dataclass

import factbench


class Orders(factbench.Dataset):
    """Made-up orders, each with a short form."""

    name = "orders"
    default_judge = "numbers"
    default_metrics = ("factual", "number_recall", "rougeL")

    def load(self, split, folder):
        ids = {"train": range(600), "validation": range(600, 650), "test": range(650, 750)}[split]
        return [self.example(n, ["pens", "cups", "hats"][n % 3]) for n in ids]

    def example(self, n, goods):
        return factbench.Example(str(n), f"The shop ordered {n} {goods} today.", (f"It bought {n} {goods}.",))


class Numbers(factbench.Critic):
    """A text is supported if its source has all its numbers."""

    name = "numbers"

    def judge(self, inputs, texts):
        return [self.verdict(item.source, text) for item, text in zip(inputs, texts, strict=True)]

    def verdict(self, source, text):
        known = {found[0]: found.span() for found in re.finditer(r"\d+", source)}
        claims = tuple(
            factbench.Claim(found.span(), float(found[0] in known), evidence=known.get(found[0]))
            for found in re.finditer(r"\d+", text)
        )
        return factbench.Verdict(min((claim.support for claim in claims), default=1.0), claims)


class NumberRecall(factbench.Metric):
    """The share of all the sources' numbers that the outputs keep.

    The judge `numbers` is content with a text that has no number, so read its score beside this one.
    """

    name = "number_recall"
    bounds = (0, 100)

    def measure(self, predictions, context):
        rows = []
        for prediction in predictions:
            wanted = set(re.findall(r"\d+", prediction.source))
            kept = [len(wanted & set(re.findall(r"\d+", text))) for text in prediction.outputs]
            rows.append([sum(kept) / len(kept), len(wanted)])
        return rows

    def reduce(self, totals, count):
        """The score, from the sums of the rows. Intervals and paired tests call it on resamples."""
        return 100 * totals[0] / totals[1] if totals[1] else 0.0


def build_network(words, size):
    """torch is imported inside functions, since every command loads this file."""
    import torch

    from factbench import nn

    class Network(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.embedding = nn.WordEmbedding(words, size)
            self.encoder = nn.Encoder(size, size)
            self.decoder = nn.Decoder(self.embedding, size, copy=True)

        def start(self, batch):
            memory, final = self.encoder(self.embedding(batch.source), batch.source != nn.PAD)
            return self.decoder.start(batch.source, memory, final)

        def loss(self, batch):
            predicted, _ = self.decoder(nn.shifted(batch.target), self.start(batch))
            return -predicted.log_likelihood(batch.target).sum(1).mean()

    return Network()


@dataclass
class Shortener(factbench.Generator):
    """An encoder-decoder that can copy.

    `factbench.nn` has the vocabulary, the layers, the training loop and the search.
    """

    name = "shortener"
    needs = ("train", "references")

    size: int = factbench.option(32, "Size of its vectors", minimum=2)
    steps: int = factbench.option(60, "Training steps", minimum=1)
    source_length: int = 30
    length: int = 12

    def fit(self, train, validation, context):
        import torch

        from factbench import nn

        sources, targets = [e.source for e in train], [e.references[0] for e in train]
        vocabulary = nn.Vocabulary.build(sources, targets, 16)
        pairs = [
            vocabulary.encode(source, target, source_length=self.source_length, target_length=self.length)
            for source, target in zip(sources, targets, strict=True)
        ]
        torch.manual_seed(context.seed_for("network"))
        network = build_network(len(vocabulary), self.size).to(context.device)
        batches = nn.Batches(pairs, 32, context.seed_for("batches"), context.device)
        learner = nn.Learner(network, nn.warm_then_cool(0.02, self.steps))

        def step(number):
            loss = network.loss(batches[number])
            learner.update(loss, number)
            return {"nll": loss.item()}

        nn.train(
            nn.Phase("training", nn.training_options(self), self.steps, network, [learner], step), context
        )
        self.writer = nn.Writer(self, vocabulary, network)

    def save(self, folder):
        self.writer.save(folder)

    def load(self, folder):
        from factbench import nn

        self.writer = nn.Writer.load(self, folder, lambda words: build_network(words, self.size))

    def generate(self, inputs, context):
        from factbench import nn

        return self.writer.best(inputs, context, nn.Search(self.length), beams=1)


@factbench.hookimpl
def factbench_datasets():
    return [Orders]


@factbench.hookimpl
def factbench_critics():
    return [Numbers]


@factbench.hookimpl
def factbench_metrics():
    return [NumberRecall]


@factbench.hookimpl
def factbench_generators():
    return [Shortener]
