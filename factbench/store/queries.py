"""Reading runs."""

from collections import defaultdict, namedtuple
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, lazyload
from sqlalchemy.orm.attributes import set_committed_value

from factbench.errors import UsageError, unknown
from factbench.records import Example, Record
from factbench.store.models import DONE, CurvePoint, Output, Rating, Run, Score, StoredExample, StoredVerdicts

#: Ids, `last` or systems' names.
References = int | str | Iterable[int | str]
_SCORE_COLUMNS = [column for column in Score.__table__.columns if column.name != "slices"]
_PlainScore = namedtuple("_PlainScore", [column.name for column in _SCORE_COLUMNS])  # type: ignore[misc]


class Evaluated(NamedTuple):
    position: int
    example: Example
    outputs: tuple[str, ...]


def all_runs(session: Session, *conditions: ColumnElement[bool]) -> list[Run]:
    """Oldest first. For speed, their scores are plain rows, without `slices`."""
    wanted = select(Run).where(*conditions).options(lazyload(Run.scores))
    runs = list(session.scalars(wanted.order_by(Run.started, Run.id)))
    scores = defaultdict(list)
    theirs = [Score.run_id.in_(select(Run.id).where(*conditions))] if conditions else []
    for row in session.connection().execute(select(*_SCORE_COLUMNS).where(*theirs).order_by(Score.id)):
        scores[row.run_id].append(_PlainScore._make(row))
    for run in runs:
        set_committed_value(run, "scores", scores[run.id])
    return runs


def find_run(session: Session, reference: int | str) -> Run:
    """By id; "last" is the newest run, and a system's name its newest finished run."""
    text = str(reference).strip()
    newest = select(Run).order_by(Run.started.desc(), Run.id.desc()).limit(1)
    last = session.scalar(newest)
    if last is None:
        raise UsageError(f"There is no run {text}: the database has no runs. Check --db or FACTBENCH_DB.")
    if text == "last":
        return last
    if text.isdecimal():
        run = session.get(Run, int(text)) if len(text) < 18 else None
        if run is None:
            raise UsageError(f"There is no run {text}. `factbench list runs` shows those there are.")
        return run
    named = newest.where(Run.system == text)
    run = session.scalar(named.where(Run.status == DONE)) or session.scalar(named)
    if run is None:
        raise unknown("run", text, {"last", *session.scalars(select(Run.system))})
    return run


def is_ids(reference: int | str) -> bool:
    """Whether it is an id, or several such as 4,5,6."""
    return all(part.strip().isdecimal() for part in str(reference).split(","))


def each_of(references: References) -> list[int | str]:
    return [references] if isinstance(references, int | str) else list(references)


def find_runs(session: Session, references: References) -> list[Run]:
    """Like `find_run`, but 4,5,6 is three ids, and a system's name all its runs, oldest first."""
    if isinstance(references, Iterable) and not isinstance(references, str):
        runs = [run for reference in references for run in find_runs(session, reference)]
    elif is_ids(references):
        runs = [find_run(session, part) for part in str(references).split(",")]
    else:
        named = select(Run).where(Run.system == references).order_by(Run.started, Run.id)
        runs = list(session.scalars(named)) or [find_run(session, references)]
    return list({run.id: run for run in runs}.values())


def newest_per_seed(runs: Sequence[Run]) -> list[Run]:
    """A repeated seed is no new evidence, so only its newest run counts."""
    newest = {run.seed: run for run in sorted(runs, key=lambda run: (run.started, run.id))}
    return sorted(newest.values(), key=lambda run: run.id)


def seeds_of(session: Session, run: Run) -> list[Run]:
    """The finished runs that share a leaderboard row with `run`."""
    alike = select(Run).where(
        Run.board == run.board, Run.configuration == run.configuration, Run.status == DONE
    )
    return newest_per_seed(list(session.scalars(alike)))


def replaced_by(session: Session, run: Run) -> Run | None:
    """The finished run whose place on the leaderboard `run` has taken."""
    same = [Run.board == run.board, Run.configuration == run.configuration, Run.seed == run.seed]
    earlier = select(Run).where(*same, Run.status == DONE, Run.started < run.started)
    return session.scalar(earlier.order_by(Run.started.desc()).limit(1))


def evaluated(
    session: Session, run: Run, limit: int | None = None, positions: Sequence[int] | None = None
) -> list[Evaluated]:
    stored = StoredExample
    columns = (stored.id, stored.source, stored.references, stored.records, stored.group)
    query = select(Output.position, Output.texts, *columns).join(stored).where(Output.run_id == run.id)
    if positions is not None:
        query = query.where(Output.position.in_(positions))
    rows = session.execute(query.order_by(Output.position).limit(limit))
    return [
        Evaluated(
            position,
            Example(name, source, tuple(references), (), tuple(map(Record._make, records)), group),
            tuple(texts),
        )
        for position, texts, name, source, references, records, group in rows
    ]


def verdicts(session: Session, run: Run) -> dict[int, list[Any]]:
    """By position, those of the judge that scored the run last."""
    query = select(StoredVerdicts.position, StoredVerdicts.verdicts).where(
        StoredVerdicts.run_id == run.id, StoredVerdicts.judge == run.provenance.get("judge", "")
    )
    return {row.position: row.verdicts for row in session.execute(query)}


def ratings(session: Session, run: Run) -> list[Rating]:
    return list(session.scalars(select(Rating).where(Rating.run_id == run.id)))


def curves(session: Session, run: Run) -> dict[str, list[tuple[int, float | None]]]:
    found = defaultdict(list)
    query = select(CurvePoint).where(CurvePoint.run_id == run.id).order_by(CurvePoint.name, CurvePoint.step)
    for point in session.scalars(query):
        found[point.name].append((point.step, point.value))
    return dict(found)
