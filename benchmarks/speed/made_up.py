"""Databases of made-up runs."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import factbench
from factbench.plugin.hashing import board_hash, example_hash
from factbench.plugin.verdict_json import as_json
from factbench.stats.estimation import Estimator
from factbench.store import DONE, Database, Run, Score
from factbench.store.recording import Recorder

EXAMPLES, SAMPLES, SEEDS = 1000, 5, 3
CURVES = ["kl", *map(str, range(14))]
METRICS = ["factual", "copy_rate", "self_bleu2", *(f"metric{number}" for number in range(9))]
_SETTINGS = {"limit": 0, "preset": None, "judge": None, "set": {}, "chose_metrics": False}
_ABOUT = {"higher_is_better": True, "bounds": [0, 100], "self_judged": False, "warnings": []}
_VERDICTS = [as_json(factbench.Verdict(s, (factbench.Claim((0, 40), s, (0, 50)),))) for s in (0.1, 0.9)]


class MadeUpBoard:
    """A run's scores are drawn from a few that are estimated once, one for each of `ceilings`."""

    def __init__(
        self, path: Path, name: str, examples: int, metrics: Sequence[str], ceilings: Sequence[int]
    ) -> None:
        self._database, self._name, self._metrics = Database(path), name, list(metrics)
        self._rng = rng = random.Random(name)
        self._examples = [
            factbench.Example(str(n), self._text(10 + n % 30), (self._text(10),), group=str(n % 5))
            for n in range(examples)
        ]
        estimator = Estimator(self._examples)
        self._hash = board_hash(map(example_hash, self._examples))
        self._figures = [
            estimator.figures([[rng.uniform(0, most)] for _ in range(examples)], lambda sums, n: sums[0] / n)
            for most in ceilings
        ]

    def record(self, run: Run, settings: dict[str, Any], with_text: bool, curves: Sequence[str] = ()) -> None:
        """The run names its system, configuration, seed and samples."""
        rng, count = self._rng, len(self._examples)
        run.dataset, run.split, run.reference_row = self._name, "test", False
        run.board, run.n = self._hash, count
        run.settings = _SETTINGS | {"dataset": self._name, "metrics": self._metrics} | settings
        recorder = Recorder.start(self._database, run)
        if with_text:
            texts = [[self._text(10) for _ in range(run.samples)] for _ in range(count)]
            recorder.add_outputs(0, self._examples, texts)
            recorder.add_verdicts("judge", {n: rng.choices(_VERDICTS, k=run.samples) for n in range(count)})
            recorder.add_curve_points((name, step, rng.random()) for name in curves for step in range(100))
        with self._database.writing() as session:
            session.add_all(
                Score(run_id=run.id, metric=name, signature=name, **_ABOUT, **rng.choice(self._figures))
                for name in self._metrics
            )
        recorder.update(status=DONE, provenance={"judge": "judge"})
        recorder.stop()

    def _text(self, words: int) -> str:
        return " ".join(f"w{self._rng.randrange(9000)}" for _ in range(words))


def fill(path: Path, runs: int, boards: int, with_text: bool) -> None:
    """With the size and shape of fa_cvae's runs on mnli. Each row has three seeds."""
    options = {f"option{n}": n for n in range(60)}
    for name in range(boards):
        board = MadeUpBoard(path, f"set{name}", EXAMPLES, METRICS, range(80, 100))
        for number in range(runs // boards):
            row, seed = divmod(number, SEEDS)
            run = Run(system=f"system{row}", configuration=str(row), seed=seed, samples=SAMPLES)
            board.record(run, {"options": options}, with_text, CURVES)
