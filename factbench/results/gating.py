"""Whether a run passes its gates, or is worse than another. What cannot be trusted never passes."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy.orm import Session

from factbench.pipeline.gates import Limit
from factbench.results.boards import metrics_of_dataset
from factbench.results.comparison import Pair
from factbench.results.excerpts import worst_outputs
from factbench.results.ranking import why_barred
from factbench.results.refusals import uncounted_share
from factbench.results.sharing import had_it_failed, skipped_by
from factbench.results.types import ComparedScore, Comparison, Excerpt
from factbench.stats.empty_outputs import MOST_EMPTY, in_words, worst_case
from factbench.stats.significance import ALPHA, difference
from factbench.store import Database, Run, Score, queries
from factbench.support.errors import UsageError
from factbench.support.text import counted

_Z = 1.96


class Failure(NamedTuple):
    run_id: int
    system: str
    #: Each follows "it".
    reasons: list[str]
    worst: list[Excerpt]


def failure_of(database: Database, run_id: int, limits: Sequence[Limit]) -> Failure | None:
    if not limits:
        return None
    with database.reading() as session:
        run = queries.find_run(session, run_id)
        scores = {score.metric: score for score in run.scores}
        missed = [(limit, why) for limit in limits if (why := _miss(limit, run, scores.get(limit.metric)))]
        if not missed:
            return None
        # If its score as such passes, a sound output is not to blame.
        limit = missed[0][0]
        is_within = limit.metric in scores and not _misses(limit, scores[limit.metric].value)
        worst = worst_outputs(session, run, limit.metric, only_failing=is_within)
        return Failure(run.id, run.system, [why for _, why in missed], worst)


def _misses(limit: Limit, value: float) -> bool:
    return value < limit.value if limit.is_floor else value > limit.value


def _miss(limit: Limit, run: Run, score: Score | None) -> str | None:
    name, side = limit.metric, "under" if limit.is_floor else "over"
    if score is None:
        return f"has no {name}, which could score none of its outputs"
    if _misses(limit, score.value):
        return f"has {name} {score.value:g}, {side} {limit.value:g}"
    if unscored := run.n - score.n:
        return f"has {name} unscored on {unscored:,} of {run.n:,} examples"
    if score.self_judged:
        return f"its {name} does not count, as its judge also guided it"
    worst = worst_case(score.value, score.empty_share, limit.is_floor, score.bounds)
    if score.empty_share > MOST_EMPTY:
        return f"its {name} does not count, as {in_words(score.empty_share)} (at most {MOST_EMPTY:.0%} may)"
    if _misses(limit, worst):
        return f"its {name} does not count, as {in_words(score.empty_share)} (at worst it is {worst:.3g})"
    if score.higher_is_better is not None and _misses(
        limit, worst := had_it_failed(skipped_by(run), run, score, worst)
    ):
        return (
            f"skipped {counted(skipped_by(run), 'question')} that other systems answered (at worst its "
            f"{name} is {worst:.3g}; if it was never asked them, score its rows as a log of their own)"
        )
    return None


def regression(session: Session, pair: Pair, comparison: Comparison, is_chosen: bool) -> Failure | None:
    """Of the second side. Unless the user chose the scores, the one that ranks the board decides."""
    first, second = pair.whole
    if {run.id for run in pair.rows[0].runs} == {run.id for run in pair.rows[1].runs}:
        raise UsageError(
            f"--fail-if-worse could never fail, as both sides are run {first.id}. A name stands for its "
            "newest run. Give the earlier run's id, or score it under another --name."
        )
    scores = {name: s for name, s in comparison["scores"].items() if s["higher_is_better"] is not None}
    ranking = None if is_chosen else _ranking_metric(pair)
    if not scores:
        raise UsageError(
            "--fail-if-worse needs a score in which one direction is better. Name one with --metric."
        )
    tested = {name: score for name, score in scores.items() if ranking in (None, score["metric"])}
    losses = [(s["metric"], why) for name, s in tested.items() for why in _losses(session, pair, name, s)]
    reasons = [why for _, why in losses]
    if not tested:
        reasons.append(f"cannot be tested by {ranking}: `rescore` both runs by it, or choose with --metric")
    if newer := pair.newer[1]:
        reasons.append(f"is not its newest run, {newer.id}, which cannot be tested against the first")
    worst = worst_outputs(session, second, losses[0][0], beside=first) if losses else []
    return Failure(second.id, second.system, reasons, worst) if reasons else None


def _ranking_metric(pair: Pair) -> str | None:
    directed = [s.metric for run in pair.whole for s in run.scores if s.higher_is_better is not None]
    return next((name for name in (*metrics_of_dataset(pair.whole), *directed) if name in directed), None)


def _losses(session: Session, pair: Pair, name: str, score: ComparedScore) -> Iterator[str]:
    sign, (first, second) = 1 if score["higher_is_better"] else -1, pair.whole
    rival = f"run {first.id}" if first.system == second.system else first.system
    size = pair.rows[1].runs[0].n
    if sign * score["delta"] < 0 and score["p"] < ALPHA:
        yield f"is worse than {rival} by {name}: {score['second']:.4g} against {score['first']:.4g}"
    elif why := why_barred(pair.rows[1], name):
        yield f"its {name} does not count, as {why}"
    elif unscored := size - score["n"]:
        yield f"has {name} unscored on {unscored:,} of {size:,} examples"
    elif (unbounded := difference(pair.rows[0].estimates[name], pair.rows[1].estimates[name])).high is None:
        yield f"cannot be tested by {name} on a single source"
    else:
        refused = [uncounted_share(session, run, score["metric"]) for run in pair.whole]
        yield from _hidden_loss(pair, name, score, unbounded.high - score["delta"], refused[1] - refused[0])


def _hidden_loss(pair: Pair, name: str, score: ComparedScore, margin: float, refused: float) -> Iterator[str]:
    """The same test, with a wrong answer for each question that only the first side really answered.

    `refused` is the share of the questions by which the second side refused more.
    """
    sign = 1 if score["higher_is_better"] else -1
    before, after = (row.scores[name][0] for row in pair.rows)
    size = pair.rows[1].runs[0].n
    asked = size + pair.skipped
    lost = pair.skipped + round(size * max(after.empty_share - before.empty_share, refused, 0))
    if lost:
        worst = worst_case(score["second"], lost / asked, sign > 0, after.bounds, weight=1)
        # Their count is a matter of chance too.
        noise = _Z * abs(worst - score["second"]) / math.sqrt(lost)
        if sign * (worst - score["first"]) + math.hypot(margin, noise) < 0:
            yield (
                f"skipped, refused or left empty {lost:,} more of the {asked:,} questions of "
                f"{pair.whole[0].system}, and is worse by {name} if those count as wrong"
            )
