"""Deleting, importing and exporting runs."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy.orm import Session

from factbench.checking.flagging import MAIN_COLUMNS, finding
from factbench.data.splits import StrPath
from factbench.data.table_files import SUFFIXES, write_rows
from factbench.plugin.privacy import public_signature
from factbench.plugin.values import DEFAULT_THRESHOLD
from factbench.plugin.verdict_json import from_json
from factbench.rating.human import update_scores
from factbench.results.announcing import announce_imported
from factbench.results.excerpts import scored_support
from factbench.results.types import Deleted, Exported, Imported
from factbench.store import DONE, Run, queries, recording, transfer
from factbench.store.database import Database, is_published
from factbench.store.withholding import has_public_groups
from factbench.support.errors import FactbenchError, UsageError
from factbench.support.progress import Reporter

_ABOUT = ("run", "system", "dataset", "split", "seed", "id", "group", "judge", "sample")
_COLUMNS = (
    *_ABOUT,
    "source",
    "question",
    "references",
    "output",
    *MAIN_COLUMNS,
    "evidence_from",
    "makes_claim",
    "fault",
)
_TEXTS = ("source", "question", "references", "output", "weakest_claim", "evidence", "evidence_from")
#: Columns that are left out where they would hold only these values.
_USUAL = {"question": ("",), "evidence_from": (None,), "makes_claim": (True, None), "fault": (None,)}
_OTHER_SUFFIXES = (".md", ".tex", ".xlsx", ".txt", ".html", ".gz")


def delete_runs(database: Database, runs: Sequence[int | str | Sequence[int]]) -> Deleted:
    given = [str(one) for run in runs for one in (run if isinstance(run, list | tuple) else [run])]
    for one in given:
        if not queries.is_ids(one):
            raise UsageError(
                f"Deleting cannot be undone, so it takes ids only, not {one!r}. "
                "`factbench list runs` shows them."
            )
    with database.reading() as session:
        ids = sorted(run.id for run in queries.find_runs(session, given))
    with database.writing() as session:
        recording.delete_runs(session, ids)
    return {"deleted": ids}


def import_runs(database: Database, file: StrPath) -> Imported:
    ids = transfer.import_runs(database, Path(file).expanduser())
    update_scores(database, ids["updated"])  # each side may have ratings that the other lacked
    announce_imported(database, ids["added"])
    return {"added": ids["added"], "updated": ids["updated"], "known": ids["known"]}


def export_runs(
    database: Database, file: StrPath, run_names: queries.RunNames, without_text: bool, force: bool
) -> Exported:
    """Write a new database, in which runs keep their ids; or, by its suffix, a table of outputs."""
    out = Path(file).expanduser()
    if out.suffix.lower() in _OTHER_SUFFIXES:
        raise UsageError(
            f"export writes a database, such as {out.stem}.db, or outputs as {', '.join(SUFFIXES)}. "
            "For a table of scores, use `factbench leaderboard --format`."
        )
    if out.exists() and database.path.exists() and out.samefile(database.path):
        raise UsageError(f"{out} is the database being exported. Name another file with --out.")
    if is_published(out):
        raise UsageError(f"{out} holds factbench's published runs. Name another file with --out.")
    if out.exists() and (out.is_dir() or not force):
        raise UsageError(f"{out} exists. Name a new file with --out, or replace a file with --force.")
    with database.reading() as session:
        runs = queries.find_runs(session, run_names) or queries.all_runs(session)
    if not runs:
        raise FactbenchError(f"{database.path} has no runs to export. Check --db or FACTBENCH_DB.")
    ids = sorted({run.id for run in runs})
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        if out.suffix.lower() in SUFFIXES:
            with database.reading() as session:
                ids = _write_outputs(session, sorted(runs, key=lambda run: run.id), out, without_text)
        else:
            transfer.write_database(database, ids, out.resolve(), without_text)
    except OSError as error:
        raise FactbenchError(
            f"Cannot write {out}: {error.strerror or error}. {transfer.ANOTHER_OUT}"
        ) from error
    return {"exported": ids}


def _write_outputs(session: Session, runs: Sequence[Run], out: Path, without_text: bool) -> list[int]:
    """Returns the runs that had rows."""
    columns = [name for name in _COLUMNS if not (without_text and name in _TEXTS)]
    # An interrupted run's outputs are also those of the run that took them over.
    finished = [run for run in runs if run.status == DONE] or runs
    rows = [{name: row[name] for name in columns} for run in finished for row in _rows(session, run)]
    private = {run.id for run in finished if without_text and not has_public_groups(run.settings)}
    for row in rows if without_text else ():
        row["group"] = None if row["run"] in private else row["group"]
        row["judge"] = row["judge"] and public_signature(row["judge"])
    written = sorted({row["run"] for row in rows})
    if not written:
        raise FactbenchError("These runs have no outputs: they failed early, or were exported without text.")
    if lacking := [str(run.id) for run in runs if run.id not in written]:
        Reporter().warn(f"Left out, as they are unfinished or have no text: runs {', '.join(lacking)}.")
    for name, usual in _USUAL.items():
        if name in columns and all(row[name] in usual for row in rows):
            columns.remove(name)
    write_rows(out, columns, [{name: row[name] for name in columns} for row in rows])
    return written


def _rows(session: Session, run: Run) -> Iterator[dict[str, Any]]:
    verdicts, judge = queries.verdicts(session, run), run.provenance.get("judge")
    faults = queries.faults(session, run)
    for position, example, outputs in queries.evaluated(session, run):
        about = (run.id, run.system, run.dataset, run.split, run.seed, example.id, example.group, judge)
        for sample, text in enumerate(outputs):
            stored = verdicts[position][sample] if position in verdicts else None
            found = finding(example, text, stored and from_json(stored), DEFAULT_THRESHOLD)
            found["support"] = scored_support(stored) if stored else None
            texts = {
                "source": example.source,
                "question": example.question,
                "references": list(example.references),
                "output": text,
            }
            fault = faults[position][sample] if position in faults else None
            yield {**dict(zip(_ABOUT, (*about, sample), strict=True)), **texts, **found, "fault": fault}
