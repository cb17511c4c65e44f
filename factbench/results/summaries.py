"""Stored runs as JSON."""

from collections.abc import Iterator, Sequence
from typing import TypeVar, cast

from sqlalchemy.orm import Session

from factbench.pipeline import provenance
from factbench.plugin.identity.score_code import own_hashes
from factbench.rating.agreement import agreement
from factbench.rating.corrected import corrected_rate
from factbench.rating.human import METRIC, doubts
from factbench.rating.task import RatingTask
from factbench.rating.types import RaterProgress
from factbench.results.excerpts import SHOWN, failed, least_supported, shown_example
from factbench.results.parts import by_columns
from factbench.results.score_names import ScoreNames
from factbench.results.seed_rows import in_order
from factbench.results.types import (
    Provenance,
    Ratings,
    RunDetails,
    RunHeading,
    RunOutcome,
    RunRecord,
    RunScore,
    RunSummary,
    ScoreKind,
    SlicedScore,
)
from factbench.stats.empty_outputs import worst_case
from factbench.store import Database, Run, Score, queries

Scored = TypeVar("Scored", bound=ScoreKind)


class Scores(dict[str, Scored]):
    """By name. A metric's name also finds the run's score of it, where the plain name is another run's."""

    def __missing__(self, metric: str) -> Scored:
        variants = [score for score in self.values() if score["metric"] == metric]
        if len(variants) != 1:
            raise KeyError(metric)
        return variants[0]


def names_on(session: Session, board: str) -> ScoreNames:
    return ScoreNames(queries.kinds_of_scores(session, [board])[board])


def headings(database: Database) -> list[RunHeading]:
    with database.reading() as session:
        return list(map(_heading, queries.all_runs(session)))


def summary(session: Session, run: Run, names: ScoreNames, by: Sequence[str] = ()) -> RunSummary:
    more = by_columns(session, run, by) if by else {}
    scores: Scores[SlicedScore] = Scores()
    for name, score in _by_name(run, names).items():
        scores[name] = {**_score(score), "slices": (score.slices or {}) | more.get(score.id, {})}
    return {**_outcome(session, run, names), "scores": scores}


def record(session: Session, run: Run, names: ScoreNames, by: Sequence[str] = ()) -> RunRecord:
    return {
        **summary(session, run, names, by),
        "command": provenance.command(run),
        "options": run.settings["options"],
        "provenance": cast(Provenance, run.provenance | {"examples_hash": run.board}),
        "curves": {name: list(map(list, points)) for name, points in queries.curves(session, run).items()},
        "has_text": run.has_text,
        "ratings": agreement(session, [run]),
    }


def details(database: Database, run_name: int | str, examples: int | None, by: Sequence[str]) -> RunDetails:
    with database.reading() as session:
        run = queries.find_run(session, run_name)
        verdicts, worst = queries.verdicts(session, run), SHOWN if examples is None else examples
        faults = queries.faults(session, run)
        return {
            **record(session, run, names_on(session, run.board), by),
            "least_supported": least_supported(session, run, verdicts, faults, worst),
            "failed": failed(session, run, verdicts, faults, worst),
            "examples": [
                {
                    **shown_example(row),
                    "outputs": list(row.outputs),
                    "verdicts": verdicts.get(row.position),
                    "faults": faults.get(row.position),
                }
                for row in queries.evaluated(session, run, examples)
            ],
        }


def ratings_of(task: RatingTask, progress: RaterProgress | None) -> Ratings:
    with task.database.reading() as session:
        runs = [queries.find_run(session, run.id) for run in task.runs]
        found = [summary(session, run, names_on(session, run.board)) for run in runs]
        return {
            "runs": [
                {
                    "id": run["id"],
                    "system": run["system"],
                    "human": run["scores"].get(METRIC),
                    "corrected": run["corrected"],
                }
                for run in found
            ],
            "ratings": agreement(session, runs),
            "rater": progress,
            "warnings": doubts(runs),
        }


def _heading(run: Run) -> RunHeading:
    return {
        "id": run.id,
        "system": run.system,
        "dataset": run.dataset,
        "split": run.split,
        "status": run.status,
        "n": run.n,
        "samples": run.samples,
        "seed": run.seed,
        "started": run.started,
    }


def _score_warnings(run: Run, names: ScoreNames) -> Iterator[str]:
    """Where a metric was computed in several ways, a warning says which of them it is about."""
    for score in run.scores:
        for warning in score.warnings:
            unwarned = [s for s in run.scores if s.metric == score.metric and warning not in s.warnings]
            setting = names.setting_of(score, unwarned)
            yield f"With {setting}: {warning}" if setting else warning


def _outcome(session: Session, run: Run, names: ScoreNames) -> RunOutcome:
    warnings = [*run.warnings, *_score_warnings(run, names)]
    shown = {
        row.position: row for row in queries.evaluated(session, run, positions=[p for p, _ in run.suspects])
    }
    return {
        **_heading(run),
        "warnings": list(dict.fromkeys(warnings)),
        "suspect_outputs": [shown[p].outputs[sample] for p, sample in run.suspects if p in shown],
        "self_judged": any(score.self_judged for score in run.scores),
        "error": run.error,
        "corrected": corrected_rate(session, run),
    }


def _by_name(run: Run, names: ScoreNames) -> dict[str, Score]:
    found = {names.of(score): score for score in in_order(run)}
    order = [score.metric for score in found.values()]
    return dict(sorted(found.items(), key=lambda item: (order.index(item[1].metric), item[0])))


def _score(score: Score) -> RunScore:
    return {
        "metric": score.metric,
        "value": score.value,
        "low": score.low,
        "high": score.high,
        "n": score.n,
        "signature": score.signature,
        "higher_is_better": score.higher_is_better,
        "empty_share": score.empty_share,
        "code": own_hashes(score.code),
        "worst_case": worst_case(score.value, score.empty_share, score.higher_is_better, score.bounds),
        "faults": score.faults,
    }
