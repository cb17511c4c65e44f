"""The systems' names, options and presets. Model code loads on first use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from factbench import Context, Example, Generator, Input, option

if TYPE_CHECKING:
    from factbench.nn import Writer
    from factbench_ced.network import Network

Presets = Mapping[str, Mapping[str, Any]]
_STANDARD = {"vocabulary": 8000, "dropout": 0.25, "steps": 7000}
_PAPER = {
    "vocabulary": 40_000,
    "embedding": 300,
    "hidden": 200,
    "source_length": 30,
    "length": 20,
    "batch": 100,
    "learning_rate": 0.005,
    "rate_decay": 0.75,
    "steps": 10**9,
    "epochs": 30,
    "no_repeat": 0,
}
_PAPER_LATENT = _PAPER | {"latent": 100}


@dataclass
class Family(Generator):
    """What the family shares: the sizes, the data and the schedule."""

    needs = ("train", "references")

    vocabulary: int = option(4000, "Most words to embed", minimum=8)
    embedding: int = option(128, "Size of a word vector", minimum=2)
    hidden: int = option(192, "Size of the decoder's state, and of a BiLSTM's two together", minimum=2)
    dropout: float = option(0.2, "Dropout rate", minimum=0, maximum=0.9)
    source_length: int = option(47, "Source words read", minimum=1)
    length: int = option(31, "Most words in an output or a training target", minimum=1)
    batch: int = option(64, "Pairs per step", minimum=1)
    learning_rate: float = option(4e-3, "Adam's peak rate", minimum=0)
    rate_decay: float | None = option(
        None, "The rate's factor per epoch; none lets it fall in a straight line", minimum=0, maximum=1
    )
    steps: int = option(1800, "Most training steps", minimum=0)
    epochs: int = option(15, "Most training epochs", minimum=0)
    beams: int = option(1, "Least beam width, where no code is drawn", affects="results", minimum=1)
    no_repeat: int = option(
        2, "Forbid repeated n-grams of this n; 0 allows them", affects="results", minimum=0
    )

    def __post_init__(self) -> None:
        self._writer: Writer[Network]

    def fit(self, train: Sequence[Example], validation: Sequence[Example], context: Context) -> None:
        from factbench_ced.fitting import fit

        self._writer = fit(self, train, validation, context)

    def save(self, folder: Path) -> None:
        self._writer.save(folder)

    def load(self, folder: Path) -> None:
        from factbench.nn import Writer
        from factbench_ced.fitting import build_network

        self._writer = Writer.load(self, folder, lambda words: build_network(self, words))

    def generate(self, inputs: Sequence[Input], context: Context) -> list[list[str]]:
        from factbench.nn import Search

        search = Search(self.length, self.no_repeat)
        if isinstance(self, Stochastic) and self.decoding == "sample":
            return self._writer.drawn(inputs, context, search, self._writer.network.noise)
        return self._writer.best(inputs, context, search, self.beams)


@dataclass
class Copying(Family):
    copy: bool = option(True, "Let a decoder with attention copy source words, which the paper's cannot")


@dataclass
class Latent(Family):
    latent: int = option(32, "Size of the latent code", minimum=1)


@dataclass
class Stochastic(Latent):
    decoding: Literal["sample", "map"] = option(
        "sample", "sample draws the latent variables; map takes their means", affects="results"
    )


@dataclass
class Variational(Stochastic, Copying):
    presets: ClassVar[Presets] = {"standard": _STANDARD, "paper": _PAPER_LATENT | {"copy": False}}

    kl_weight: float = option(0.047, "The KL's weight once it has risen", minimum=0)
    word_dropout: float = option(0.25, "Share of the decoder's input words hidden", minimum=0, maximum=1)


@dataclass
class Ded(Copying):
    """Deterministic encoder-decoder: a BiLSTM whose final state starts the decoder."""

    name = "ded"
    presets: ClassVar[Presets] = {"standard": _STANDARD, "paper": _PAPER | {"copy": False}}

    attention: Literal["deterministic"] | None = option("deterministic", "deterministic or none")


@dataclass
class Ved(Variational):
    """Variational encoder-decoder, whose code comes from the source alone (Bahuleyan et al. 2018)."""

    name = "ved"

    attention: Literal["deterministic", "variational"] | None = option(
        "deterministic", "deterministic, variational or none"
    )
    attention_prior: Literal["zero", "mean"] = option(
        "zero", "Of variational attention: centred on zero, or on the mean of the encoder's states"
    )
    attention_kl_weight: float = option(0.1, "Weight of its KL, as a share of kl_weight", minimum=0)
    two_stage: bool = option(False, "Train the first half of the steps without attention")
    rising_word_dropout: bool = option(False, "Raise word dropout from 0 in ten equal stages")

    def __post_init__(self) -> None:
        if self.two_stage and self.attention is None:
            raise ValueError("two_stage=true switches attention on halfway, so attention cannot be none.")
        if self.attention_prior == "mean" and self.attention != "variational":
            raise ValueError("attention_prior=mean needs --set attention=variational.")
        if self.attention_kl_weight != Ved.attention_kl_weight and self.attention != "variational":
            raise ValueError("attention_kl_weight needs --set attention=variational.")


@dataclass
class Wasserstein(Latent):
    presets: ClassVar[Presets] = {"standard": _STANDARD, "paper": _PAPER_LATENT}

    mmd_weight: float = option(3.0, "Weight of the MMD between a batch's codes and N(0, I)", minimum=0)


@dataclass
class WedD(Wasserstein):
    """Wasserstein encoder-decoder with a deterministic code and no attention (Bahuleyan et al. 2019)."""

    name = "wed_d"


@dataclass
class WaeS(Wasserstein, Stochastic):
    """wed_d with a sampled code, whose variance a small KL keeps from collapsing."""

    name = "wae_s"

    kl_weight: float = option(0.01, "Weight of KL(N(mean, variance) || N(mean, I))", minimum=0)


@dataclass
class CedControl(Variational):
    """CED's network with neither mutual-information term."""

    name = "ced_control"


@dataclass
class CedE(CedControl):
    """CED's ablation with the term between its two encoder layers alone."""

    name = "ced_e"

    encoder_weight: float = option(1.0, "Weight of the term between the encoder's layers", minimum=0)


@dataclass
class CedD(CedControl):
    """CED's ablation with the term between the code's mean and its sample alone."""

    name = "ced_d"

    decoder_weight: float = option(1.0, "Weight of the term between the code's mean and sample", minimum=0)


@dataclass
class Ced(CedD, CedE):
    """Correlation encoder-decoder: a two-layer VED that maximises two mutual informations."""

    name = "ced"
