"""Runs that differ only in their seed, and so share a leaderboard row."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from sqlalchemy.orm import Session

from factbench.plugin.identity.method import Method
from factbench.plugin.options import DEFAULT_PRESET
from factbench.plugin.privacy import public_values
from factbench.results.score_names import ScoreNames
from factbench.results.types import SystemRuns
from factbench.stats.significance import Estimate, margins
from factbench.store import DONE, Run, Score, queries
from factbench.support.digest import digest


class SeedRow:
    def __init__(self, runs: Sequence[Run], names: ScoreNames, failed: Sequence[Run] = ()) -> None:
        self.runs = runs
        #: Further seeds, whose scoring failed half way.
        self.failed = [run for run in failed if run.seed not in {done.seed for done in runs}]
        #: By the name of their column.
        self.scores: dict[str, list[Score]] = {}
        for run in runs:
            for score in in_order(run):
                self.scores.setdefault(names.of(score), []).append(score)

    def as_json(self) -> SystemRuns:
        run = self.runs[-1]
        return {
            "system": run.system,
            "runs": [run.id for run in self.runs],
            "seeds": [run.seed for run in self.runs],
            "preset": run.settings["preset"],
            "options": _chosen_options(run),
            "rerank": run.settings.get("rerank"),
        }

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return {column: Estimate.of(scores) for column, scores in self.scores.items()}


def in_order(run: Run) -> list[Score]:
    """Metrics as the run asked for them, then those added later; each one's newest score first."""
    order = list(dict.fromkeys([*run.settings["metrics"], *(score.metric for score in run.scores)]))
    return sorted(run.scores, key=lambda score: (order.index(score.metric), -score.id))


def intervals(rows: Sequence[SeedRow], column: str) -> dict[SeedRow, tuple[float, float]]:
    """Of the rows that have the column. One seed keeps its own; several add the variance between them."""
    scores = {row: row.scores[column] for row in rows if column in row.scores}
    found = {row: (first.low, first.high) for row, (first, *_) in scores.items()}
    if pooled := {row: row.estimates[column] for row in scores if scores[row][1:]}:
        for (row, estimate), margin in zip(pooled.items(), margins(list(pooled.values())), strict=True):
            low, high = estimate.value - margin, estimate.value + margin
            least, most = scores[row][0].bounds
            found[row] = low if least is None else max(low, least), high if most is None else min(high, most)
    return found


def by_setup(runs: Iterable[Run]) -> list[list[list[Run]]]:
    """A board's runs by method, and the methods by how they were asked for. Both are oldest first.

    The methods of one setup differ in their code, their models or their training data.
    """
    exact = defaultdict(list)
    for run in sorted(runs, key=_age):
        exact[run.configuration].append(run)
    setups = defaultdict(list)
    for alike in exact.values():
        run = alike[-1]
        asked = [run.settings["preset"], public_values(_chosen_options(run)), run.settings.get("rerank")]
        setups[run.system, run.samples, digest(asked)].append(alike)
    return [_pooled(groups) for groups in setups.values()]


def methods_of(runs: Iterable[Run]) -> list[list[Run]]:
    return [method for setup in by_setup(runs) for method in setup]


def unusual_settings(run: Run) -> set[tuple[str, str]]:
    """Each setting of its system that is not the default."""
    preset = run.settings["preset"]
    facts = {"preset": preset != DEFAULT_PRESET and preset, "rerank": run.settings.get("rerank")}
    options = {(f"--set {key}", repr(value)) for key, value in _chosen_options(run).items()}
    return {(key, repr(value)) for key, value in facts.items() if value} | options


def has_other_code(run: Run, newest: Run) -> bool:
    """Whether the system of `run` is not that of the `newest` run of its setup, nor listed as equivalent."""
    if "system" not in run.provenance or "system" not in newest.provenance:
        return False
    if not newest.method:
        return bool(run.provenance["system"]["code"] != newest.provenance["system"]["code"])
    # Where only the critics that guided them differ, it may be their options that do.
    return not Method.from_json(newest.method).has_own_code_of(run)


def evidence(runs: Sequence[Run]) -> list[Run]:
    """Of one method's runs, those that count. A repeated seed, or a cache's repeat of one, is no news."""
    newest = {run.seed: run for run in sorted(runs, key=_age)}
    distinct = {run.provenance.get("answers") or run.uid: run for run in sorted(newest.values(), key=_age)}
    return sorted(distinct.values(), key=lambda run: run.id)


def asked_alike(session: Session, run: Run) -> list[list[Run]]:
    """The finished runs that were asked for like this one, by method. Its own method is last."""
    alike = queries.all_runs(session, Run.board == run.board, Run.system == run.system, Run.status == DONE)
    for setup in by_setup(alike):
        if any(run in method for method in setup):
            return sorted(setup, key=lambda method: run in method)
    return [[run]]


def _pooled(groups: Sequence[list[Run]]) -> list[list[Run]]:
    """Each group joins the first that lists its code as equivalent. The longest list is the newest."""
    if len(groups) == 1:
        return list(groups)
    described = [(_methods_in(group), group) for group in groups[::-1]]
    described.sort(key=lambda pair: -max((len(method.system.codes) for method in pair[0]), default=0))
    pools: list[tuple[list[Method], list[Run]]] = []
    for methods, group in described:
        run = group[-1]
        for vouching, pool in pools:
            if any(method.has_code_of(run) and method.matches(run) for method in vouching):
                vouching += methods
                pool += group
                break
        else:
            pools.append((methods, list(group)))
    return sorted((sorted(pool, key=_age) for _, pool in pools), key=lambda pool: _age(pool[-1]))


def _methods_in(runs: Sequence[Run]) -> list[Method]:
    """Runs of one code may list different equivalents."""
    distinct = {str(run.method["system"]["codes"]): run.method for run in runs if run.method}
    return list(map(Method.from_json, distinct.values()))


def _chosen_options(run: Run) -> dict[str, Any]:
    chosen = run.settings["set"].items()
    return {key: value for key, value in chosen if "." not in key or key.startswith("rerank.")}


def _age(run: Run) -> tuple[str, int]:
    return run.started, run.id
