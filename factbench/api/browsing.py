"""Looking at what is stored or installed."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from factbench.boards import build_boards
from factbench.catalog import catalog
from factbench.comparison import Side, compare_runs
from factbench.errors import unknown
from factbench.interfaces import Dataset
from factbench.planning import Settings
from factbench.registry import installed
from factbench.splits import Splits, StrPath
from factbench.store import Database, queries
from factbench.summaries import details, heading


def leaderboard(
    dataset: StrPath | None = None, *, sort: str | None = None, db: StrPath | None = None
) -> list[dict[str, Any]]:
    """One board for each set of examples that finished runs were scored on."""
    with Database(db).reading() as session:
        runs = queries.all_runs(session)
    if dataset is not None:
        name = Path(dataset).resolve().name
        as_given = {run.board for run in runs if run.settings["dataset"] == os.fspath(dataset)}
        boards = as_given or {run.board for run in runs if run.dataset == name}
        if not boards and not Path(dataset).exists() and name not in installed().names(Dataset):
            raise unknown(
                "dataset", str(dataset), {*installed().names(Dataset), *(run.dataset for run in runs)}
            )
        runs = [run for run in runs if run.board in boards]
    return build_boards(runs, sort)


def compare(
    first: Side, second: Side, *, dataset: StrPath | None = None, db: StrPath | None = None
) -> dict[str, Any]:
    """Test second minus first. Each is a run, a list of seeds' runs, or a system's name."""
    with Database(db).reading() as session:
        return compare_runs(session, first, second, None if dataset is None else os.fspath(dataset))


def show(run: int | str, *, examples: int | None = None, db: StrPath | None = None) -> dict[str, Any]:
    """A run's scores, provenance, curves and examples: all of them, or the first `examples`."""
    with Database(db).reading() as session:
        return details(session, queries.find_run(session, run), examples)


def list_runs(*, db: StrPath | None = None) -> list[dict[str, Any]]:
    """Every run, finished or not, oldest first."""
    with Database(db).reading() as session:
        return list(map(heading, queries.all_runs(session)))


def list_plugins(only: str | None = None) -> dict[str, list[dict[str, Any]]]:
    """Systems, critics, metrics and datasets with their options; or `only` one kind or one name."""
    return catalog(installed(), only)


def inputs(
    dataset: StrPath,
    *,
    options: Mapping[str, Any] | None = None,
    split: str | None = None,
    limit: int | None = None,
    data_dir: StrPath | None = None,
) -> list[dict[str, Any]]:
    """The ids, sources and any records that `score` expects outputs for, in order."""
    settings = Settings(options)
    settings.refuse_system_options("inputs")
    examples = Splits.named(dataset, settings.dataset, installed(), data_dir).select(split, limit).examples
    return [
        {"id": e.id, "source": e.source} | ({"records": list(map(list, e.records))} if e.records else {})
        for e in examples
    ]
