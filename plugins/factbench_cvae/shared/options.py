"""The options that the systems share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from factbench import Context, Generator, option

Presets = Mapping[str, Mapping[str, Any]]
UNLIMITED = 10**9
_BACKBONE = {
    "vocabulary": 8000,
    "source_length": 63,
    "length": 39,
    "no_repeat": 3,
    "batch": 32,
    "learning_rate": 7e-4,
    "tuning_rate": 1e-4,
    "held_out_pairs": 192,
}
#: For a system whose network is a pretrained T5.
BACKBONE_PRESETS: Presets = {
    "quick": _BACKBONE | {"steps": 250, "tuning_steps": 20},
    "standard": _BACKBONE | {"steps": 800, "tuning_steps": 40},
    "paper": _BACKBONE | {"vocabulary": 32_100, "epochs": 3, "tuning_epochs": 1},
}


def extended(base: Presets, **more: Mapping[str, Any]) -> Presets:
    return {preset: {**base.get(preset, {}), **more.get(preset, {})} for preset in {**base, **more}}


@dataclass
class Options(Generator):
    """The network, the data and the schedule."""

    version = 2
    needs = ("train", "references")
    presets: ClassVar[Presets] = {
        "standard": {
            "vocabulary": 10000,
            "embedding": 192,
            "dropout": 0.3,
            "steps": 9000,
            "tuning_steps": 200,
            "tuning_epochs": 2,
        },
        "paper": {
            "vocabulary": 30000,
            "embedding": 300,
            "cell": "gru",
            "bidirectional": False,
            "attention": None,
            "copy": False,
            "source_length": 30,
            "steps": UNLIMITED,
            "epochs": 100,
            "tuning_steps": UNLIMITED,
            "tuning_epochs": 50,
            "learning_rate": 1e-3,
            "tuning_rate": 5e-4,
        },
    }

    vocabulary: int = option(4000, "Most words to embed", minimum=8)
    embedding: int = option(128, "Size of a word vector", minimum=2)
    hidden: int = option(256, "Size of the recurrent states", minimum=2)
    cell: Literal["lstm", "gru"] = option("lstm", "lstm or gru")
    bidirectional: bool = option(True, "Encode in both directions")
    attention: Literal["dot", "additive"] | None = option("dot", "dot, additive or none")
    copy: bool = option(True, "Let the decoder copy source words")
    dropout: float = option(0.2, "Dropout rate", minimum=0, maximum=0.9)
    source_length: int = option(47, "Source words read", minimum=1)
    length: int = option(30, "Most words in an output or a training target", minimum=1)
    targets: Literal["entailed", "all"] = option("entailed", "Train on entailed texts, or on all labels")
    batch: int = option(64, "Pairs per step", minimum=1)
    learning_rate: float = option(3e-3, "Adam's peak rate", minimum=0)
    steps: int = option(1800, "Most pre-training steps", minimum=0)
    epochs: int = option(5, "Most pre-training epochs", minimum=0)
    tuning_steps: int = option(100, "Most steps of the second phase, on the system's own loss", minimum=0)
    tuning_epochs: int = option(1, "Most epochs of the second phase", minimum=0)
    tuning_rate: float = option(1e-3, "Adam's rate as the second phase starts", minimum=0)
    held_out_pairs: int = option(1536, "About how many validation pairs a held-out curve uses", minimum=1)
    no_repeat: int = option(
        2, "Forbid repeated n-grams of this n; 0 allows them", affects="results", minimum=0
    )

    def origin(self) -> dict[str, str]:
        """The commit of the pretrained model that it starts from, if any."""
        return {}

    def revisions(self, context: Context) -> Mapping[str, str]:
        return self.origin()


@dataclass
class MultiTask(Options):
    """A generator that shares layers with an entailment head."""

    head_weight: float = option(1.0, "Weight of the entailment head's loss", minimum=0)
    head_batch: int = option(64, "Labelled pairs per step for that head", minimum=1)
