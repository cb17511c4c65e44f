"""The paired test between two runs, or two rows of seeds."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sqlalchemy.orm import Session

from factbench.data.splits import StrPath
from factbench.pipeline.diagnostics import FEW_SOURCES
from factbench.results.choosing import on_dataset
from factbench.results.excerpts import greatest_differences
from factbench.results.published_rows import are_published, main_board, plainest
from factbench.results.ranking import why_barred
from factbench.results.seed_rows import SeedRow, asked_alike, evidence, methods_of
from factbench.results.sharing import is_of_a_log, on_shared_questions, skipped_of
from factbench.results.summaries import Scores, names_on
from factbench.results.types import ComparedScore, Comparison
from factbench.stats.significance import difference
from factbench.store import DONE, Run, queries
from factbench.support.errors import FactbenchError, UsageError, did_you_mean
from factbench.support.text import counted

Side = int | str | Sequence[int]


class Pair(NamedTuple):
    """The two sides of a comparison, on the examples that they share."""

    rows: tuple[SeedRow, SeedRow]
    #: The first stored run of each, which for a log may have more examples.
    whole: tuple[Run, Run]
    #: For each side, its newest run of a log, if that is not the one compared.
    newer: tuple[Run | None, Run | None]
    #: How many of the first side's questions the second lacks.
    skipped: int
    warnings: list[str]


def pair_of(session: Session, first: Side, second: Side, dataset: StrPath | None) -> Pair:
    asked = first, second
    newest = [_newest_of_a_log(session, side, dataset) for side in asked]
    shared = None
    if newest[0] and newest[1] and newest[0].board != newest[1].board:
        sides = (
            _runs(session, first, newest[0].board, dataset),
            _runs(session, second, newest[1].board, dataset),
        )
        shared = on_shared_questions(session, [*sides[0], *sides[1]])
    if shared:
        names, compared = shared.names, (shared.runs[: len(sides[0])], shared.runs[len(sides[0]) :])
    else:
        board = _shared_board(session, asked, dataset)
        compared = sides = _runs(session, first, board, dataset), _runs(session, second, board, dataset)
        _check_one_board(sides[0][0], sides[1][0])
        names = names_on(session, sides[0][0].board)
    whole = sides[0][0], sides[1][0]
    newer = [run if run and run.board != own.board else None for run, own in zip(newest, whole, strict=True)]
    unfinished = [_unfinished(session, side, own, dataset) for side, own in zip(asked, whole, strict=True)]
    warnings = [
        *(
            f"{run.system} has the newer run {run.id}, which is {run.status}."
            for run in filter(None, unfinished)
        ),
        *(_of_shared_questions(whole, shared.runs[0].n) if shared else ()),
        *(
            f"{run.system} has the newer run {run.id}, which cannot be paired with the other side's newest."
            for run in filter(None, newer)
        ),
        *_passed_over(session, first, whole[0], dataset),
        *_passed_over(session, second, whole[1], dataset),
    ]
    rows = SeedRow(compared[0], names), SeedRow(compared[1], names)
    skipped = skipped_of(session, whole[1], whole[0]) if shared else 0
    return Pair(rows, whole, (unfinished[0] or newer[0], unfinished[1] or newer[1]), skipped, warnings)


def compared(session: Session, pair: Pair, metrics: Sequence[str], examples: int) -> Comparison:
    rows, (one, other) = pair.rows, pair.whole
    scores: Scores[ComparedScore] = Scores()
    for name in (name for name in _plain_first(rows[0]) if name in rows[1].scores):
        before, after = (row.estimates[name] for row in rows)
        score = rows[0].scores[name][0]
        test = difference(before, after, score.bounds)
        scores[name] = {
            "delta": test.delta,
            "low": test.low,
            "high": test.high,
            "p": test.p,
            "metric": score.metric,
            "first": before.value,
            "second": after.value,
            "n": score.n,
            "seeds": [len(row.scores[name]) for row in rows],
            "signature": score.signature,
            "higher_is_better": score.higher_is_better,
        }
    own, others = ([scored[0].metric for scored in row.scores.values()] for row in rows)
    tested = {score["metric"] for score in scores.values()}
    unlike = [metric for metric in dict.fromkeys(own) if metric in others and metric not in tested]
    if not scores:
        raise FactbenchError(
            f"Runs {one.id} and {other.id} have no score with the same signature and code on the same "
            "examples. Use `factbench rescore` with the same --metric and --judge on both."
        )
    for name in metrics:
        if name not in {*scores, *tested}:
            raise UsageError(
                f"Runs {one.id} and {other.id} share no score {name!r}.{did_you_mean(name, scores)} "
                f"They share {', '.join(scores)}. "
                "Add another to each run with `factbench rescore RUN --metric NAME`."
            )
    if metrics:
        # A metric's name brings its other variants only where the two lack the plain one.
        loose = set(metrics) - set(scores)
        scores = Scores({name: s for name, s in scores.items() if name in metrics or s["metric"] in loose})
    return {
        "first": rows[0].as_json(),
        "second": rows[1].as_json(),
        "dataset": one.dataset,
        "other_datasets": [other.dataset] if other.dataset != one.dataset else [],
        "split": one.split,
        "n": rows[0].runs[0].n,
        "scores": scores,
        "differences": greatest_differences(session, one, other, examples),
        "warnings": [*pair.warnings, *_warnings(rows, [] if metrics else unlike, scores)],
    }


def of_few_examples(pair: Pair, comparison: Comparison, has_passed_a_gate: bool) -> list[str]:
    """A warning, if the test is too weak for its silence to mean much."""
    sources = max(pair.rows[0].estimates[name].sources for name in comparison["scores"])
    if sources >= FEW_SOURCES:
        return []
    few = counted(sources, "example" if sources == comparison["n"] else "source")
    if has_passed_a_gate:
        return [
            f"The gate passed, but the examples are too few: with only {few}, even a large loss can pass. "
            f"Score {FEW_SOURCES} or more, and set a floor with `score --fail-under`."
        ]
    return [f"With only {few}, the test is rough, and can miss a large gap. Score {FEW_SOURCES} or more."]


def _plain_first(row: SeedRow) -> list[str]:
    """Its scores' names. The first gives the verdict, so a metric's plain variant leads its others."""
    metric_of = {name: own[0].metric for name, own in row.scores.items()}
    order = list(metric_of.values())
    return sorted(metric_of, key=lambda name: (order.index(metric_of[name]), name != metric_of[name]))


def _newest_of_a_log(session: Session, side: Side, dataset: StrPath | None) -> Run | None:
    """The side's newest finished run, if that is of a log."""
    runs = [run for run in queries.find_runs(session, side) if run.status == DONE]
    newest = max(_of_dataset(runs, dataset), key=lambda run: run.started, default=None)
    return newest if newest and is_of_a_log(newest) else None


def _of_dataset(runs: Sequence[Run], dataset: StrPath | None) -> Sequence[Run]:
    return runs if dataset is None else _of_log(runs, dataset) or on_dataset(runs, dataset)


def _of_log(runs: Sequence[Run], dataset: StrPath | None) -> list[Run]:
    """Those of this very log. Its board will not do, as another day's log of the same questions shares it."""
    if dataset is None:
        return []
    own = list(filter(is_of_a_log, runs))
    as_given = [run for run in own if run.settings["dataset"] == os.fspath(dataset)]
    return as_given or [run for run in own if run.dataset == Path(dataset).resolve().name]


def _unfinished(session: Session, side: Side, chosen: Run, dataset: StrPath | None) -> Run | None:
    """The newest run of a system's name, if that is of a log and did not finish."""
    if side != chosen.system:
        return None
    runs = _of_dataset(queries.find_runs(session, side), dataset)
    newest = max(runs, key=lambda run: run.started, default=chosen)
    return newest if newest.status != DONE and is_of_a_log(newest) else None


def _of_shared_questions(whole: tuple[Run, Run], shared: int) -> list[str]:
    counts = " and ".join(f"{run.system} {run.n:,} in {run.dataset}" for run in whole)
    return [f"They answered different questions: {counts}. This compares the {shared:,} that they share."]


def _check_one_board(one: Run, other: Run) -> None:
    if one.board == other.board:
        return
    way_out = "Run both with one --dataset, --split and --limit."
    if is_of_a_log(one) != is_of_a_log(other):
        way_out = "Only one is of a log. `export` the other to a .jsonl file, and `score` that as a log."
    elif is_of_a_log(one):
        way_out = (
            "They share no question with the same references."
            if one.has_text and other.has_text
            else "Import them with their text."
        )
    raise FactbenchError(
        f"Runs {one.id} and {other.id} were scored on different examples ({_examples(one)}; "
        f"{_examples(other)}), so they cannot be compared. {way_out}"
    )


def _shared_board(session: Session, sides: tuple[Side, Side], dataset: StrPath | None) -> str | None:
    """Of the boards on which both sides have finished runs, the one that was added to last.

    Of published runs, it is the main one.
    """
    first, second = (
        [run for run in queries.find_runs(session, side) if run.status == DONE] for side in sides
    )
    boards = {run.board for run in first} & {run.board for run in second}
    runs = [run for run in first + second if run.board in boards]
    if dataset is not None:
        runs = on_dataset(runs, dataset)
        if not runs:
            raise UsageError(
                f"--dataset {dataset}: the two share no board of it. See `factbench leaderboard`."
            )
    if are_published(runs):
        return main_board(session, runs)
    return max(runs, key=lambda run: run.started).board if runs else None


def _runs(session: Session, side: Side, board: str | None, dataset: StrPath | None) -> list[Run]:
    """Ids stand for themselves; a system's name for every seed of its newest or plain row on `board`."""
    runs = queries.find_runs(session, side)
    if isinstance(side, str) and side == runs[0].system:
        finished = [run for run in runs if run.status == DONE]
        on_board = [run for run in finished if run.board == board]
        newest = (_of_log(on_board, dataset) or on_board or finished or runs)[-1]
        runs = evidence(asked_alike(session, plainest(on_board) if are_published(on_board) else newest)[-1])
    for run in runs:
        if run.status != DONE:
            raise FactbenchError(f"Run {run.id} is {run.status}. Only finished runs can be compared.")
    seeds = {run.seed for run in runs}
    if not set(runs) <= set(asked_alike(session, runs[0])[-1]) or len(seeds) < len(runs):
        raise UsageError(
            f"The runs {side} must be different seeds of one configuration, on the same examples."
        )
    return evidence(runs)


def _passed_over(session: Session, side: Side, chosen: Run, dataset: StrPath | None) -> list[str]:
    if side != chosen.system:
        return []
    alike = queries.all_runs(session, Run.system == side, Run.board == chosen.board, Run.status == DONE)
    alike = _of_log(alike, dataset) or alike
    others = ", ".join(str(run.id) for method in methods_of(alike) if chosen not in method for run in method)
    if not others or are_published(alike):  # a published name is the row that the leaderboard shows
        return []
    return [f"{side} stands for its newest row here. Its other rows have the runs {others}."]


def _examples(run: Run) -> str:
    return f"{run.n:,} of {run.dataset} {run.split}, hash {run.board[:8]}"


def _warnings(rows: Sequence[SeedRow], unlike: Sequence[str], scores: dict[str, ComparedScore]) -> list[str]:
    warnings = []
    lone = [row.runs[0] for row in rows if len(row.runs) == 1]
    if any(run.seed is not None and not run.reference_row for run in lone):
        warnings.append("With one seed, this compares two trained models, not two methods.")
    for name, score in scores.items():
        for row, seeds in zip(rows, score["seeds"], strict=True):
            if seeds < len(row.runs):
                warnings.append(
                    f"{name} is tested on {seeds} of the {len(row.runs)} seeds of {row.runs[0].system}. "
                    "Use `factbench rescore` on the others."
                )
    if unlike:
        warnings.append(
            f"Left out, as their signatures, code or scored examples differ: {', '.join(unlike)}."
        )
    for row in rows:
        barred = defaultdict(list)
        for name in scores:
            barred[why_barred(row, name)].append(name)
        warnings += [
            f"{row.runs[0].system} has no rank by {', '.join(names)}, as {why}."
            for why, names in barred.items()
            if why
        ]
    return warnings
