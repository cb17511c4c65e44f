"""Moving and deleting runs."""

from collections.abc import Sequence
from pathlib import Path

from factbench.errors import UsageError
from factbench.splits import StrPath
from factbench.store import Database, queries, recording, transfer


def delete(*runs: int | str, db: StrPath | None = None) -> dict[str, list[int]]:
    """Delete runs by id, with their outputs, scores and curves: all of them, or none."""
    database = Database(db)
    with database.reading() as session:
        found = {str(reference).strip(): queries.find_run(session, reference).id for reference in runs}
    for reference, run_id in found.items():
        if not reference.isdecimal():
            raise UsageError(
                f"Deleting cannot be undone, so it takes ids only. {reference!r} is run {run_id}."
            )
    with database.writing() as session:
        recording.delete_runs(session, list(found.values()))
    return {"deleted": sorted(set(found.values()))}


def export(
    out: StrPath,
    runs: Sequence[int | str] = (),
    *,
    without_text: bool = False,
    force: bool = False,
    db: StrPath | None = None,
) -> dict[str, list[int]]:
    """Write runs, by default all, to a new database. `without_text` drops every per-example row."""
    return {"exported": transfer.export_runs(Database(db), Path(out).expanduser(), runs, without_text, force)}


def import_runs(file: StrPath, *, db: StrPath | None = None) -> dict[str, list[int]]:
    """Merge another database's runs into this one. Importing twice adds nothing."""
    return transfer.import_runs(Database(db), Path(file).expanduser())
