"""The neural systems' names, options and presets. Model code loads on first use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from factbench import Context, Example, Generator, Input, option
from factbench_tables.critic import Network, RecipeName

if TYPE_CHECKING:
    from factbench_tables.writing.writer import Writer

Presets = Mapping[str, Mapping[str, Any]]
_STANDARD = {"epochs": 16, "vocabulary": 2000, "dropout": 0.2}
_PAPER = {
    "vocabulary": 100_000,
    "players": None,
    "ranks": False,
    "layers": 2,
    "dropout": 0.5,
    "optimizer": "sgd",
    "learning_rate": 1.0,
    "epochs": 30,
    "window": 100,
    "length": 800,
    "beams": 5,
    "no_repeat": 0,
    "shortest": 0.0,
}
_PAPER_SEQ2SEQ = _PAPER | {
    "size": 512,
    "hidden": 512,
    "encoder_layers": 2,
    "attention": "additive",
    "extractor_recipe": "paper",
}


@dataclass
class CopyingSystem(Generator):
    """What the family shares: an attentional LSTM decoder with a supervised switch for copying."""

    needs = ("train", "references", "records")

    size: int = option(128, "Size of a word's and of a record's vector", minimum=2)
    hidden: int = option(256, "Size of the decoder's state", minimum=2)
    layers: int = option(1, "The decoder's layers", minimum=1)
    attention: Literal["dot", "additive"] = option("dot", "dot or additive")
    vocabulary: int = option(1200, "Most words that can be written without copying", minimum=8)
    players: int | None = option(
        8, "A team's best scorers that are read; none reads all, in row order", minimum=1
    )
    ranks: bool = option(True, "Mark each record by its rank among its type, and its entity's rank")
    dropout: float = option(0.1, "Dropout rate", minimum=0, maximum=0.9)
    optimizer: Literal["adam", "sgd"] = option("adam", "adam or sgd")
    learning_rate: float = option(6e-3, "The peak rate", minimum=0)
    batch: int = option(16, "Texts per step", minimum=1)
    epochs: float = option(5.0, "Passes over the training split, by likelihood", minimum=0)
    fewest_steps: int = option(300, "A small dataset gets more passes, up to this many steps", minimum=1)
    window: int | None = option(None, "Words that a gradient flows back through; none is all", minimum=1)
    length: int = option(600, "Most words in an output or a training text", minimum=1)
    beams: int = option(1, "Least beam width", affects="results", minimum=1)
    no_repeat: int = option(
        4, "Forbid repeated n-grams of this n; 0 allows them", affects="results", minimum=0
    )
    shortest: float = option(
        0.85,
        "Least length, as a share of the training texts' mean, if that is over 200 words",
        affects="results",
        minimum=0,
        maximum=2,
    )

    def __post_init__(self) -> None:
        self.writer: Writer

    def fit(self, train: Sequence[Example], validation: Sequence[Example], context: Context) -> None:
        from factbench_tables.writing.likelihood import trained_writer

        self.writer = trained_writer(self, train, validation, context)

    def save(self, folder: Path) -> None:
        self.writer.save(folder)

    def load(self, folder: Path) -> None:
        from factbench_tables.writing.writer import Writer

        self.writer = Writer.load(self, folder)

    def generate(self, inputs: Sequence[Input], context: Context) -> list[list[str]]:
        return self.writer.write(inputs, context.samples, context.device)


@dataclass
class Wiseman(CopyingSystem):
    """Wiseman et al.'s conditional copy model, which encodes each record on its own."""

    name = "wiseman"
    presets: ClassVar[Presets] = {"standard": _STANDARD, "paper": _PAPER | {"size": 600, "hidden": 600}}


@dataclass
class Seq2seqCopy(CopyingSystem):
    """Conditional copy over a BiLSTM of the records, trained by likelihood: where verify_rl starts."""

    name = "seq2seq_copy"
    presets: ClassVar[Presets] = {"standard": _STANDARD, "paper": _PAPER_SEQ2SEQ}

    encoder_layers: int = option(1, "The BiLSTM's layers", minimum=1)
    tracking: bool = option(False, "Let the decoder track what it has copied, which the paper does not")
    extractor_recipe: RecipeName = option("quick", "Of the extractor that tracking and rewards use")


@dataclass
class VerifyRl(Seq2seqCopy):
    """seq2seq_copy tuned by REINFORCE on word-level rewards from a relation extractor (Nie et al. 2018)."""

    name = "verify_rl"
    presets: ClassVar[Presets] = {
        "standard": _STANDARD,
        "paper": _PAPER_SEQ2SEQ | {"rl_steps": 1000, "rl_rate": 0.01, "temperature": 1.0},
    }

    reward: Literal["combined", "fidelity", "content"] = option("combined", "combined, fidelity or content")
    extractor: Network = option("ensemble", "The reward's extractor: ensemble or linear")
    rl_steps: int = option(40, "Most steps of reinforcement learning", minimum=0)
    rl_rate: float | None = option(
        None, "Their peak learning rate; none is 9e-5, or 4e-5 with tracking", minimum=0
    )
    temperature: float = option(
        0.7, "Of the sampled texts; at 1, a weak model learns to say less", minimum=0.3, maximum=1
    )
    bleu_tolerance: float = option(1.0, "Stop before validation BLEU has fallen by more than this", minimum=0)

    def fit(self, train: Sequence[Example], validation: Sequence[Example], context: Context) -> None:
        from factbench_tables.writing.reinforcement import reinforce

        super().fit(train, validation, context)
        reinforce(self, self.writer, train, validation, context)
