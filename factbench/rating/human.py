"""The `human` score: the share of raters' answers that are yes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from sqlalchemy.orm import Session

from factbench.stats.estimation import Estimator
from factbench.store import Database, Run, Score, queries
from factbench.store.models import Rating
from factbench.store.queries import Evaluated
from factbench.store.recording import replace_score

METRIC = "human"
_FEW = 30
_ROUGH = f"The interval of human is too narrow: under {_FEW} sources are rated, or all have the same rating."


def update_scores(database: Database, run_ids: Iterable[int]) -> None:
    """Examples weigh alike, however many people rated them. A run without ratings is left as it is."""
    for run_id in run_ids:
        with database.reading() as session:  # so that a read-only database can be looked at
            new = _score(session, run_id)
            stored = (s for s in queries.find_run(session, run_id).scores if s.metric == METRIC)
            old = {(score.coverage, score.replicates, score.value) for score in stored}
        if new and (new.coverage, new.replicates, new.value) not in old:
            # Again in one transaction, or two raters who finish together could each leave out the other.
            with database.writing() as session:
                replace_score(session, run_id, _score(session, run_id) or new)


def shares_of(ratings: Sequence[Rating], rows: Sequence[Evaluated]) -> list[list[float] | None]:
    """For each example, the percentage of its ratings that are yes. None if it has no rating."""
    votes = defaultdict(list)
    for rating in ratings:
        says_something = bool(rows[rating.position].outputs[rating.sample].strip())
        votes[rating.position].append(100.0 * (rating.supported and says_something))
    return [[fmean(votes[row.position])] if row.position in votes else None for row in rows]


def _score(session: Session, run_id: int) -> Score | None:
    run = queries.find_run(session, run_id)
    if not (ratings := queries.ratings(session, run)):
        return None
    rows = queries.evaluated(session, run)
    shares = shares_of(ratings, rows)
    figures = Estimator([row.example for row in rows]).figures(shares, lambda sums, n: sums[0] / n)
    return Score(
        metric=METRIC,
        signature=f"{METRIC}|v1",
        higher_is_better=True,
        bounds=[0, 100],
        self_judged=False,
        warnings=[_ROUGH] if figures["sources"] < _FEW or figures["low"] == figures["high"] else [],
        **figures,
    )


def doubts(runs: Sequence[Run]) -> list[str]:
    scores = [score for run in runs for score in run.scores if score.metric == METRIC]
    found = list(dict.fromkeys(warning for score in scores for warning in score.warnings))
    if len({score.coverage for score in scores}) > 1:
        found.append(
            "These runs are rated on different examples, so their scores are not yet ranked or tested "
            "together. Have someone rate the texts that were left, with the same runs, --limit and --seed."
        )
    return found
