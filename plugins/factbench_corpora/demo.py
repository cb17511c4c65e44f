"""A synthetic entailment corpus, made by rules from a seed."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import factbench
from factbench_corpora.nli import by_premise
from factbench_corpora.scenes import Scene

# As in FA-CVAE's paper, the systems also learn from false texts. That leaves its discriminator work to do.
_SMALL = {"hidden": 96, "targets": "all", "steps": 500, "tuning_steps": 60}


@dataclass
class Demo(factbench.Dataset):
    """Synthetic premises and hypotheses, made by rules. For trying factbench, not for publishing."""

    name = "demo"
    task = "entailment"
    licence = "MIT"
    default_samples = 5
    default_judge = "nli"
    default_metrics = (
        "faithful",
        "factual",
        "factual_lift",
        "copy_rate",
        "bleu2",
        "rougeL",
        "self_bleu2",
        "length",
    )
    default_options: ClassVar = {"metric.faithful.task": "restatement"}
    demo_systems: ClassVar = {
        "copy": {},
        "gold": {},
        "cvae": _SMALL,
        "fa_cvae": _SMALL | {"discriminator_steps": 600},
    }

    seed: int = factbench.option(0, "Seed of the rules")
    train_size: int = factbench.option(2000, "Training premises", minimum=1, maximum=100_000)
    test_size: int = factbench.option(100, "Premises in each of the other splits", minimum=1, maximum=100_000)

    def load(self, split: str, folder: Path | None) -> list[factbench.Example]:
        # One series of different scenes feeds all splits, so no premise is in two of them.
        scenes = self._different_scenes()
        sizes = {"test": self.test_size, "validation": self.test_size, "train": self.train_size}
        for name, size in sizes.items():
            chosen = [next(scenes) for _ in range(size)]
            if name == split:
                break
        rng = random.Random(f"{self.seed}/{split}")
        return by_premise((scene.premise(), text) for scene in chosen for text in scene.hypotheses(rng))

    def _different_scenes(self) -> Iterator[Scene]:
        rng, seen = random.Random(self.seed), set()
        while True:
            scene = Scene.draw(rng)
            if scene.premise() not in seen:
                seen.add(scene.premise())
                yield scene
