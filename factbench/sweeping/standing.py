"""How much of a job the database already holds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import func, select, tuple_
from sqlalchemy.orm import Session

from factbench import options
from factbench.assessment import Assessment
from factbench.configuration import configuration_of
from factbench.hashing import code_hash
from factbench.interfaces import Critic, Metric
from factbench.signatures import signature
from factbench.store import DONE, Run, queries
from factbench.store.models import RUNNING, Output
from factbench.sweeping.jobs import Job, Row
from factbench.training import learns
from factbench.workbench import Traces

State = Literal["done", "unscored", "outdated", "left"]


class Standing(NamedTuple):
    state: State
    #: The stored run that is done, unscored or outdated.
    run_id: int | None
    #: Arguments of `rescore`, one set for each judge whose scores an unscored run lacks.
    owed: Sequence[dict[str, Any]] = ()


def standings(session: Session, jobs: Sequence[Job]) -> list[Standing]:
    places = [(job.row.plan.generator.name, job.row.plan.selection.board, job.seed) for job in jobs]
    stored = defaultdict(list)
    for run in reversed(queries.all_runs(session, tuple_(Run.system, Run.board, Run.seed).in_(places))):
        if run.status != RUNNING and "system" in run.provenance:
            stored[run.system, run.board, run.seed].append(run)
    return [_standing(session, job, stored[place]) for job, place in zip(jobs, places, strict=True)]


def rescoring(assessment: Assessment, metrics: Sequence[Metric]) -> dict[str, Any]:
    """Every option is spelt out, as `rescore` would otherwise keep the run's."""
    parts = Assessment(assessment.judge, list(metrics), True).plugins()
    return {
        "judge": assessment.judge and assessment.judge.name,
        "metrics": [metric.name for metric in metrics],
        "options": {p + k: v for p, part in parts.items() for k, v in options.values(part).items()},
    }


def _standing(session: Session, job: Job, newest_first: Sequence[Run]) -> Standing:
    alike = [run for run in newest_first if _has_same_options_and_data(job.row, run)]
    current = [run for run in alike if _has_same_code(job.row, run)]
    # Only the newest finished run is on the leaderboard. Without one, a failed run may have all its outputs.
    for run in [run for run in current if run.status == DONE][:1] or current:
        owed = list(_owed(job, run))
        if run.status == DONE and not owed:
            return Standing("done", run.id)
        if session.scalar(select(func.count()).where(Output.run_id == run.id)) == run.n:
            return Standing("unscored", run.id, owed)
    outdated = next((run.id for run in alike if run.status == DONE), None)
    return Standing("left", None) if current or outdated is None else Standing("outdated", outdated)


def _has_same_options_and_data(row: Row, run: Run) -> bool:
    plan, recipe = row.plan, run.provenance["system"]
    wanted = plan.reranking and {
        "critic": plan.reranking.critic.name,
        "candidates": plan.reranking.candidates,
    }
    if wanted != run.settings.get("rerank"):
        return False
    if plan.reranking and recipe["rerank"]["critic"] not in _signatures(row, plan.reranking.critic, run):
        return False
    data = plan.splits.training_hash if learns(plan.generator) else None
    if not data and run.provenance.get("read_train"):
        data = plan.splits.training_hash[:12]
    critics = run.provenance.get("dependencies", {})
    return configuration_of(plan.generator, recipe, data, plan.samples, critics) == run.configuration


def _has_same_code(row: Row, run: Run) -> bool:
    """That of the system, its models, and any critic that guided it."""
    recipe: Mapping[str, Any] = run.provenance["system"]
    if row.plan.reranking and recipe["rerank"]["code"] != code_hash(type(row.plan.reranking.critic)):
        return False
    traces = Traces(dependencies=run.provenance.get("dependencies", {}))
    own = {name: value for name, value in recipe.items() if name != "rerank"}
    return own == row.recipe and row.context(row.plan.generator).is_current(traces)


def _owed(job: Job, run: Run) -> Iterator[dict[str, Any]]:
    for row in job.rows:
        assessment = row.plan.assessment
        lacking = [metric for metric in assessment.metrics if not _has_score(row, metric, run)]
        if lacking or (run.status != DONE and row is job.row):
            yield rescoring(assessment, lacking or assessment.metrics)


def _has_score(row: Row, metric: Metric, run: Run) -> bool:
    stored = {score.signature for score in run.scores if score.metric == metric.name}
    judge = row.plan.assessment.judge
    if not stored:  # a finished run that was asked for just this has found that it scores no example
        asked, wanted = run.settings, rescoring(row.plan.assessment, [metric])
        is_same = asked["judge"] == wanted["judge"] and wanted["options"].items() <= asked["options"].items()
        return run.status == DONE and metric.name in asked["metrics"] and is_same
    # Whether a metric asks the judge shows only when it runs.
    judges = [None, *(f"({one})" for one in (_signatures(row, judge, run) if judge else ()))]
    samples = row.plan.samples if metric.compares_samples else None
    return any(stored & _signatures(row, metric, run, samples, judged) for judged in judges)


def _signatures(
    row: Row, plugin: Critic | Metric, run: Run, samples: int | None = None, judge: str | None = None
) -> set[str]:
    """With and without the hash of the training data, which is loaded only if the run has used it."""
    used = [score.signature for score in run.scores] + [str(run.provenance["system"].get("rerank"))]
    learnt = any("|trained_on:" in text for text in used)
    return {
        signature(plugin, row.context(plugin), samples=samples, trained_on=hashed, judge=judge)
        for hashed in (None, row.plan.splits.training_hash[:12] if learnt else None)
    }
