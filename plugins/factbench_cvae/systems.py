"""The systems' names, options and presets. Model code loads on first use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from factbench import Context, Example, Generator, Input, option

if TYPE_CHECKING:
    from factbench.nn import Writer
    from factbench_cvae.course import Course
    from factbench_cvae.generator import EncoderDecoder

Presets = Mapping[str, Mapping[str, Any]]
_UNLIMITED = 10**9
_DISCRIMINATOR_PRESETS: Presets = {
    "standard": {"discriminator_embedding": 128, "discriminator_hidden": 128, "discriminator_steps": 5000},
    "paper": {
        "discriminator_embedding": 300,
        "discriminator_hidden": 600,
        "discriminator_mlp": 600,
        "discriminator_steps": _UNLIMITED,
        "discriminator_epochs": 100,
        "discriminator_rate": 5e-4,
        "word_match": False,
    },
}
_BACKBONE = {
    "vocabulary": 8000,
    "source_length": 63,
    "length": 39,
    "no_repeat": 3,
    "batch": 32,
    "learning_rate": 7e-4,
    # At ten times this, the model learns to fool the discriminator with strings of "a".
    "tuning_rate": 1e-5,
}
_BACKBONE_PRESETS: Presets = {
    "quick": _BACKBONE | {"steps": 250, "tuning_steps": 30},
    "standard": _BACKBONE | {"steps": 1200, "tuning_steps": 40},
    "paper": _BACKBONE | {"vocabulary": 32_100, "epochs": 3, "tuning_epochs": 1},
}


def _commit(model: str) -> str:
    from factbench.nn import Pretrained

    return Pretrained(model).commit


def _extended(base: Presets, **more: Mapping[str, Any]) -> Presets:
    return {preset: {**base.get(preset, {}), **more.get(preset, {})} for preset in {**base, **more}}


@dataclass
class Recurrent(Generator):
    """What the family shares: the network, the data and the schedule."""

    needs = ("train", "references")
    presets: ClassVar[Presets] = {
        "standard": {
            "vocabulary": 10000,
            "embedding": 192,
            "dropout": 0.3,
            "steps": 9000,
            "epochs": 10,
            "tuning_steps": 1200,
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
            "steps": _UNLIMITED,
            "epochs": 100,
            "tuning_steps": _UNLIMITED,
            "tuning_epochs": 50,
            "learning_rate": 1e-3,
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
    tuning_steps: int = option(300, "Most steps of the second phase, on the system's own loss", minimum=0)
    tuning_epochs: int = option(1, "Most epochs of the second phase", minimum=0)
    tuning_rate: float = option(5e-4, "Adam's rate as the second phase starts", minimum=0)
    no_repeat: int = option(
        2, "Forbid repeated n-grams of this n; 0 allows them", affects="results", minimum=0
    )

    def __post_init__(self) -> None:
        self._writer: Writer[EncoderDecoder]

    def origin(self) -> dict[str, str]:
        """The commit of the pretrained model that it starts from, if any."""
        return {}

    def revisions(self, context: Context) -> Mapping[str, str]:
        return self.origin()

    def course(self) -> type[Course]:
        """How the system trains."""
        from factbench_cvae.course import Course

        return Course

    def fit(self, train: Sequence[Example], validation: Sequence[Example], context: Context) -> None:
        from factbench_cvae.fitting import fit

        self._writer = fit(self, train, validation, context)

    def save(self, folder: Path) -> None:
        self._writer.save(folder)

    def load(self, folder: Path) -> None:
        from factbench_cvae.fitting import load

        self._writer = load(self, folder)

    def generate(self, inputs: Sequence[Input], context: Context) -> list[list[str]]:
        from factbench.nn import Search

        search = Search(self.length, self.no_repeat)
        if isinstance(self, Cvae):
            return self._writer.drawn(inputs, context, search, self.latent)
        assert isinstance(self, As2s)
        return self._writer.best(inputs, context, search, self.beams)


@dataclass
class As2s(Recurrent):
    """Encoder-decoder with attention, trained by likelihood; its samples are its best beams."""

    name = "as2s"
    presets = _extended(Recurrent.presets, paper={"attention": "additive"})

    beams: int = option(5, "Least beam width", affects="results", minimum=1)


@dataclass
class Cvae(Recurrent):
    """Conditional VAE with a PI-controlled KL weight; each sample decodes one draw from the prior."""

    name = "cvae"
    presets = _extended(
        Recurrent.presets,
        paper={"latent": 128, "latent_every_step": False, "kl_target": 5.0, "kl_integral": 1e-4},
    )
    presets_with: ClassVar[Mapping[str, Presets]] = {"backbone": _BACKBONE_PRESETS}

    latent: int = option(16, "Size of the latent code", minimum=1)
    latent_every_step: bool = option(True, "Feed the code to every decoder step, not only the first")
    kl_target: float = option(3.4, "KL per sentence, in nats, that the controller holds", minimum=0)
    kl_integral: float = option(2e-3, "The controller's integral gain", minimum=0)
    backbone: str | None = option(None, "A pretrained T5 to use in the place of the recurrent layers")

    def origin(self) -> dict[str, str]:
        return {"backbone": _commit(self.backbone)} if self.backbone else {}

    def course(self) -> type[Course]:
        from factbench_cvae.course import CvaeCourse

        return CvaeCourse


@dataclass
class Discriminating(Recurrent):
    """A system that trains an HBMP entailment classifier beside its generator."""

    discriminator_embedding: int = option(64, "Size of the discriminator's word vectors", minimum=2)
    discriminator_hidden: int = option(32, "Units per direction in each of its three BiLSTMs", minimum=1)
    discriminator_mlp: int = option(128, "Size of its two dense layers", minimum=1)
    discriminator_steps: int = option(1500, "Most steps of its pre-training", minimum=0)
    discriminator_epochs: int = option(4, "Most epochs of its pre-training", minimum=0)
    discriminator_rate: float = option(3e-3, "Its peak learning rate", minimum=0)
    word_match: bool = option(True, "Tell it which words the two texts share")


@dataclass
class Adversarial(Discriminating, Cvae):
    """A CVAE that is tuned against a discriminator."""

    presets = _extended(Cvae.presets, **_DISCRIMINATOR_PRESETS)
    presets_with: ClassVar[Mapping[str, Presets]] = {
        "backbone": _extended(
            _BACKBONE_PRESETS,
            standard={"discriminator_embedding": 64, "discriminator_hidden": 32, "discriminator_steps": 3000},
        )
    }

    def course(self) -> type[Course]:
        from factbench_cvae.adversarial import AdversarialCourse

        return AdversarialCourse


@dataclass
class EntailmentTuned(Adversarial):
    presets = _extended(Adversarial.presets, paper={"relative_violation": False})

    relative_violation: bool = option(True, "Divide V by its batch mean, so that the NLL cannot fade away")
    reward: str | None = option(
        None, "A pretrained entailment model whose reward replaces the learned signal"
    )
    reward_weight: float = option(5.0, "Weight of that reward's policy gradient", minimum=0)
    reward_sources: int = option(8, "Sources per step whose texts are rewarded", minimum=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("reward_weight", "reward_sources"):
            if not self.reward and getattr(self, name) != getattr(EntailmentTuned, name):
                raise ValueError(f"{name} needs a model, as in --set reward=MODEL.")

    def revisions(self, context: Context) -> Mapping[str, str]:
        return self.origin() | ({"commit": _commit(self.reward)} if self.reward else {})


@dataclass
class RealismTuned(Adversarial):
    presets = _extended(Adversarial.presets, paper={"realism_weight": 0.1})

    realism_weight: float = option(1.0, "Weight of L_GR", minimum=0)


@dataclass
class CvaeGe(EntailmentTuned):
    """FA-CVAE's ablation with the entailment term L_GE alone."""

    name = "cvae_ge"


@dataclass
class CvaeGr(RealismTuned):
    """FA-CVAE's ablation with the real-or-generated term L_GR alone."""

    name = "cvae_gr"


@dataclass
class FaCvae(RealismTuned, EntailmentTuned):
    """CVAE tuned against a discriminator that judges both entailment and realism."""

    name = "fa_cvae"
    presets = _extended(RealismTuned.presets, **EntailmentTuned.presets)


@dataclass
class MultiTask(Recurrent):
    """A generator that shares layers with an entailment head."""

    head_weight: float = option(1.0, "Weight of the entailment head's loss", minimum=0)
    head_batch: int = option(64, "Labelled pairs per step for that head", minimum=1)


@dataclass
class MtlCvae(MultiTask, Cvae):
    """CVAE trained jointly with an entailment classifier on its posterior code."""

    name = "mtl_cvae"
    presets = Cvae.presets

    def course(self) -> type[Course]:
        from factbench_cvae.mtl_cvae import MtlCvaeCourse

        return MtlCvaeCourse


@dataclass
class MtlEraml(MultiTask, Discriminating, As2s):
    """AS2S tuned with an entailment task on its encoder, and on edited targets weighted by entailment."""

    name = "mtl_eraml"
    presets = _extended(As2s.presets, **_DISCRIMINATOR_PRESETS)

    head_steps: int = option(1000, "Most steps in which the head learns alone, before tuning", minimum=0)
    raml_texts: int = option(4, "Texts per pair: the target, and edits of it", minimum=1)
    edits: int = option(1, "Words inserted, replaced or deleted in each edited text", minimum=1)
    temperature: float = option(0.85, "Tau of the softmax that weighs the candidates", minimum=0.001)

    def course(self) -> type[Course]:
        from factbench_cvae.mtl_eraml import MtlEramlCourse

        return MtlEramlCourse


@dataclass
class FarAss(Discriminating, As2s):
    """AS2S tuned by policy gradient, with ROUGE-L and entailment as the reward."""

    name = "far_ass"
    presets = _extended(As2s.presets, **_DISCRIMINATOR_PRESETS)

    policy_weight: float = option(
        0.9, "Weight of the policy gradient; the NLL has the rest", minimum=0, maximum=1
    )

    def course(self) -> type[Course]:
        from factbench_cvae.far_ass import FarAssCourse

        return FarAssCourse
