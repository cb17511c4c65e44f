"""Runs of logs that answered different questions, as they would be on the questions that they share.

Nothing of this is stored. A run keeps the scores of all its outputs, which gates test.

This needs the runs' text, and the plugin of any metric that is no plain mean.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import set_committed_value

from factbench.data.questions import skipped
from factbench.plugin.own_examples import board_key, question_of
from factbench.plugin.registry import Registry
from factbench.results.parts import measured
from factbench.results.score_names import ScoreNames
from factbench.stats.empty_outputs import worst_case
from factbench.stats.estimation import Estimator
from factbench.store import DONE, Run, Score, queries
from factbench.store.queries import SCORE_COLUMNS, Alike, Evaluated, by_content
from factbench.support.digest import digest
from factbench.support.errors import PluginFault


class Shared(NamedTuple):
    #: Copies, in the order given, whose board and scores are those of the shared questions.
    runs: list[Run]
    names: ScoreNames
    #: The stored runs, by id.
    whole: dict[int, Run]


def is_of_a_log(run: Run) -> bool:
    return "log" in run.settings


def skipped_by(run: Run) -> int:
    """How many questions it lacks that other systems of its log answered."""
    return int(run.settings["log"]["skipped"]) if is_of_a_log(run) else 0


def skipped_of(session: Session, run: Run, other: Run) -> int:
    """How many questions it lacks that the other run answered."""
    own, theirs = (
        Counter(question_of(board_key(row.example)) for row in queries.evaluated(session, one))
        for one in (run, other)
    )
    return skipped(own, theirs)


def had_it_failed(more: int, run: Run, score: Score, value: float | None = None) -> float:
    """The score, or else `value`, with so many more questions and a wrong answer to each."""
    share = more / (run.n + more)
    value = score.value if value is None else value
    return worst_case(value, share, score.higher_is_better, score.bounds, weight=1)


def on_shared_questions(
    session: Session, runs: Sequence[Run], registry: Registry | None = None
) -> Shared | None:
    """None if they share none."""
    rows = {run.id: by_content(queries.evaluated(session, run)) for run in runs}
    return _shared(session, runs, rows, registry)


def shared_in_logs(
    session: Session, runs: Sequence[Run], registry: Registry | None = None
) -> Iterator[Shared]:
    """For each log whose systems are on several boards. To save time, it must hold a system's newest run."""
    batches = defaultdict(list)
    for run in sorted(runs, key=lambda run: run.started):
        if run.status == DONE and is_of_a_log(run) and run.has_text:
            batches[run.settings["log"]["batch"]].append(run)
    oldest_first = sorted((run for own in batches.values() for run in own), key=lambda run: run.started)
    newest = set({run.system: run for run in oldest_first}.values())
    for own in batches.values():
        if len({run.board for run in own}) > 1 and newest.intersection(own):
            rows = {run.id: by_content(queries.evaluated(session, run)) for run in own}
            for alike in _groups(own, rows):
                if len({run.board for run in alike}) > 1 and (
                    shared := _shared(session, alike, rows, registry)
                ):
                    yield shared


def _groups(runs: Sequence[Run], rows: Mapping[int, Mapping[str, Evaluated]]) -> Iterator[list[Run]]:
    """The runs that meet. Those with most in common do so first, and no run is in two groups."""
    largest_first = sorted(runs, key=lambda run: -run.n)
    questions = {run.board: set(rows[run.id]) for run in largest_first}
    systems = {board: {run.system for run in runs if run.board == board} for board in questions}
    while questions:
        each = (_with_much_in_common(board, questions, systems) for board in questions)
        pairings, boards = max(each, key=lambda found: found[0])
        if not pairings:
            return
        yield [run for run in largest_first if run.board in boards]
        questions = {board: own for board, own in questions.items() if board not in boards}


def _with_much_in_common(
    first: str, questions: Mapping[str, set[str]], systems: Mapping[str, set[str]]
) -> tuple[int, set[str]]:
    """How many answers would meet the first system's, and from which boards. Both mappings are by board.

    Once two systems meet, a third that would halve their questions stays on its own board.
    """
    boards, met, shared = {first}, systems[first], questions[first]

    def likeness(board: str) -> float:
        return len(questions[first] & questions[board]) / len(questions[first] | questions[board])

    for board in sorted(questions, key=likeness, reverse=True):
        left = shared & questions[board]
        if 2 * len(left) >= (len(shared) if len(met) > 1 else 1):
            boards, met, shared = boards | {board}, met | systems[board], left
    return len(shared) * (len(met) - 1), boards


def _shared(
    session: Session,
    runs: Sequence[Run],
    rows: Mapping[int, Mapping[str, Evaluated]],
    registry: Registry | None,
) -> Shared | None:
    if not (keys := sorted(set.intersection(*(set(rows[run.id]) for run in runs)))):
        return None
    estimator = Estimator([rows[runs[0].id][key].example for key in keys], slices={})
    copies = []
    for run in runs:
        scores, positions = [], [rows[run.id][key].position for key in keys]
        for score in run.scores:
            found = measured(session, run, score, registry)
            if found and any(part := [found.rows[position] for position in positions]):
                with suppress(PluginFault):  # a few examples may lack what a ratio needs
                    own = {column.name: getattr(score, column.name) for column in SCORE_COLUMNS}
                    scores.append(Score(**own | estimator.figures(part, found.reduce)))
        values = {column.name: getattr(run, column.name) for column in Run.__table__.columns}
        copies.append(Run(**values | {"board": digest(["shared", keys]), "n": len(keys)}))
        set_committed_value(copies[-1], "scores", scores)
    names = ScoreNames(_kinds(score for run in copies for score in run.scores))
    return Shared(copies, names, {run.id: run for run in runs})


def _kinds(scores: Iterable[Score]) -> list[Alike]:
    """As `queries.kinds_of_scores` gives them for a stored board."""
    alike = defaultdict(list)
    for score in scores:
        alike[score.metric, score.signature, score.coverage, score.scheme, score.code].append(score)
    return [
        Alike(
            *key,
            own[0].n,
            any(score.is_default for score in own),
            min(score.id for score in own),
            max(score.computed for score in own),
            len(own),
        )
        for key, own in alike.items()
    ]
