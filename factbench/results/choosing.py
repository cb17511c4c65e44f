"""The runs that a command's --run and --dataset stand for, among the user's and the published ones."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from factbench.data.splits import StrPath
from factbench.plugin.contract import Dataset
from factbench.plugin.registry import installed
from factbench.store import DONE, Database, Run, queries
from factbench.support.errors import UsageError, unknown
from factbench.support.progress import Reporter


def choose_runs(session: Session, run_names: queries.RunNames, dataset: StrPath | None) -> list[Run]:
    """All runs, unless some are named."""
    each = queries.each_of(run_names)
    named = queries.find_runs(session, each)
    if named and all(run.status != DONE for run in named):
        raise UsageError(f"Run {named[-1].id} is {named[-1].status}. Only finished runs are ranked.")
    for run in named if all(map(queries.is_ids, each)) else ():
        if run.status != DONE:
            Reporter().warn(f"Run {run.id} is left out, as it is {run.status}.")
    runs = named or queries.all_runs(session)
    if dataset is None:
        return runs
    chosen = on_dataset(runs, dataset)
    if not chosen and not Path(dataset).exists() and str(dataset) not in installed().names(Dataset):
        raise unknown("dataset", str(dataset), {*installed().names(Dataset), *(run.dataset for run in runs)})
    return chosen


def on_dataset(runs: Sequence[Run], dataset: StrPath) -> list[Run]:
    """Those on the boards of the dataset as it was typed then, or else of any dataset of its name."""
    as_given = {run.board for run in runs if run.settings["dataset"] == os.fspath(dataset)}
    name = Path(dataset).resolve().name
    boards = as_given or {run.board for run in runs if run.dataset == name}
    return [run for run in runs if run.board in boards]


def choose_with_published(
    session: Session, run_names: queries.RunNames, dataset: StrPath | None
) -> tuple[list[Run], list[Run]]:
    """The user's runs and the published ones. A system's name may stand for runs of either, or both.

    With `dataset`, the published runs are those of its name, and those on a board of the user's runs of it.
    """
    with published_database().reading() as published:
        theirs, asked = queries.all_runs(published), queries.each_of(run_names)
    named = {run.system for run in theirs} & set(asked)
    own_too = [one for one in asked if one not in named or queries.all_runs(session, Run.system == one)]
    own = choose_runs(session, own_too, dataset) if own_too or not asked else []
    if dataset is not None:
        boards = {run.board for run in (*own, *on_dataset(theirs, dataset))}
        theirs = [run for run in theirs if run.board in boards]
    if named:
        theirs = [run for run in theirs if run.system in named]
    known = {run.uid for run in theirs}  # the user may have imported them
    return [run for run in own if run.uid not in known], theirs


def published_scores(boards: Collection[str]) -> dict[str, list[queries.Alike]]:
    with published_database().reading() as session:
        return queries.kinds_of_scores(session, boards)


def published_uids() -> set[str]:
    """They tell the published runs in any database that holds a copy of them."""
    with published_database().reading() as session:
        return set(session.scalars(select(Run.uid)))


def published_database() -> Database:
    """The wheel holds a copy of the project's own runs, which lie at the top of a clone."""
    package = Path(__file__).parents[1]
    packaged = package / "results.db"
    return Database(packaged if packaged.exists() else package.parent / "results.db", "Reinstall factbench.")
