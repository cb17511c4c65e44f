"""Trying factbench, and trying a system."""

from collections.abc import Mapping, Sequence
from typing import Any

from factbench.api.demo_halves import demo_halves
from factbench.data.splits import StrPath
from factbench.pipeline import trying
from factbench.pipeline.place import Place
from factbench.render.notebook import displayed
from factbench.results.types import Board


def demo(*, device: str = "auto", db: StrPath | None = None) -> list[Board]:
    """Run a few systems on built-in synthetic data, and return their leaderboard."""
    halves = demo_halves(device, db)
    return displayed([*halves.scenes.boards, *halves.log.boards])


def generate(
    run: int | str,
    text: str | Sequence[Any],
    *,
    samples: int | None = None,
    options: Mapping[str, Any] | None = None,
    dataset: StrPath | None = None,
    device: str = "auto",
    data_dir: StrPath | None = None,
    db: StrPath | None = None,
) -> trying.Generated:
    """What a run's system writes for a source of your own. Nothing is stored.

    A system that needs records takes a table: a list of [entity, type, value], or the same as JSON.
    `options` and `dataset` take the place of the run's own.
    """
    return trying.generate(run, text, samples, options or {}, dataset, Place.of(device, data_dir, db))
