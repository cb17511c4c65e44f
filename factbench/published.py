"""The project's own runs, which come with the package."""

from collections.abc import Sequence
from pathlib import Path

from factbench.selection import on_dataset
from factbench.splits import StrPath
from factbench.store import Database, Run, queries


def published_runs(own: Sequence[Run], dataset: StrPath | None) -> list[Run]:
    """With `dataset`, those of its name, and those on a board of the user's `own` runs of it."""
    with _database().reading() as session:
        # In a clone, the user may have added runs to the file. Those have their text.
        runs = [run for run in queries.all_runs(session) if not run.has_text]
    if dataset is None:
        return runs
    boards = {run.board for run in (*own, *on_dataset(runs, dataset))}
    return [run for run in runs if run.board in boards]


def _database() -> Database:
    """The wheel holds a copy of the file that lies at the top of a clone."""
    package = Path(__file__).parent
    packaged = package / "results.db"
    return Database(packaged if packaged.exists() else package.parent / "results.db", "Reinstall factbench.")
