"""Checking texts, and checking the judge. Nothing is stored but cached verdicts."""

import numbers
import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import cast

import numpy as np

from factbench.checking.auditing import LabelledPairs, Scored, word_overlap
from factbench.checking.checker import Checker
from factbench.checking.flagging import added_columns, beside_its_own, finding, worst_first
from factbench.checking.labels import read_labels
from factbench.checking.pairs import Submission
from factbench.checking.spans import marked_characters, precision_and_recall
from factbench.checking.types import Audit, CheckedRow, CheckedTable, CheckedText, Finding, Judged
from factbench.data.readers.files import format_of
from factbench.data.readers.json_rows import with_numbers
from factbench.data.readers.objects import Table, as_plain, wrong_call_if_held
from factbench.data.readers.rows import Row, WholeRow
from factbench.data.splits import StrPath
from factbench.data.table_files import as_json_value, check_destination, write_rows
from factbench.data.unused_columns import by_column, of_likely_questions
from factbench.plugin.values import DEFAULT_THRESHOLD, Verdict
from factbench.stats.roc import Booleans, Ranking
from factbench.support.errors import FactbenchError, UsageError
from factbench.support.spelt import too_deep


def check_text(
    source: object, text: StrPath, question: str, threshold: float, checker: Checker
) -> CheckedText:
    threshold = _checked_threshold(threshold)
    where = os.fspath(source) if isinstance(source, os.PathLike) else "Your input"
    values = {"source": _content(source, checker), "text": _content(text, checker), "question": question}
    pair = Submission.of(Row(where, values), checker.reads_tables)
    if pair.problem:
        raise FactbenchError(f"{where}: {pair.problem[0].lower()}{pair.problem[1:]}")
    is_json = isinstance(source, os.PathLike) and format_of(Path(source)) == ".json"
    if is_json and not (pair.input.passages or pair.input.fields or pair.input.records):
        checker.journal.warn(f"{where} holds no valid JSON list or object, so it is read as plain text.")
    [verdict] = checker.verdicts([pair])
    found = _finding(pair, verdict, threshold, checker)
    return {**found, "text": pair.text, "threshold": threshold, **_judged(checker)}


def check_table(
    table: StrPath | Table, out: StrPath | None, force: bool, threshold: float, checker: Checker
) -> CheckedTable:
    threshold = _checked_threshold(threshold)
    path, destination = checker.path(table), None if out is None else Path(out).expanduser()
    file = path if isinstance(path, Path) else None
    if destination:
        check_destination(destination, file, force)
    with wrong_call_if_held(path):
        pairs = checker.file.pairs(path, checker.reads_tables)
    cells = [with_numbers(cast(WholeRow, pair.row).cells) for pair in pairs]
    _warn_of_unread_questions(pairs, cells, checker)
    rows: list[CheckedRow] = [
        {
            "row": number,
            "where": pair.row.where,
            **_finding(pair, verdict, threshold, checker),
            "columns": own,
        }
        for number, (pair, verdict, own) in enumerate(
            zip(pairs, checker.verdicts(pairs), cells, strict=True), 1
        )
    ]
    rows.sort(key=worst_first)
    if destination:
        check_destination(destination, file, force)  # judging may have taken hours
        _write(destination, list(dict.fromkeys(name for own in cells for name in own)), rows, checker)
    supports = [row["support"] for row in rows if row["support"] is not None and row["makes_claim"]]
    scored = sum(row["support"] is not None for row in rows)
    return {
        "support": fmean(supports) if supports else None,
        "n": scored,
        "flagged": sum(bool(row["flag"]) for row in rows),
        "without_claim": scored - len(supports),
        "unscored": len(rows) - scored,
        "threshold": threshold,
        **_judged(checker),
        "rows": [{**row, "columns": as_json_value(row["columns"])} for row in rows],
    }


def audit(labels: StrPath | Table, checker: Checker) -> Audit:
    path = checker.path(labels)
    with wrong_call_if_held(path):
        items = read_labels(path, checker.file, checker.reads_tables)
    undecided = [item.pair for item in items if item.supported is None]
    checker.tell("Left out, as the label is blank, generic or a tied vote", undecided, len(items))
    labelled = [(item.pair, item.supported) for item in items if item.supported is not None]
    _need_both([label for _, label in labelled], f"{path} has")

    verdicts = checker.verdicts([pair for pair, _ in labelled])
    scored = [(*item, v) for item, v in zip(labelled, verdicts, strict=True) if v]
    _need_both([label for _, label, _ in scored], "The judge scored")
    pairs, supported, given = zip(*scored, strict=True)
    scores = [verdict.weakest_support for verdict in given]
    started = time.perf_counter()
    overlaps = word_overlap(pairs)
    overlap_speed = _speed(len(pairs), time.perf_counter() - started)

    trial = LabelledPairs(pairs, supported, checker.journal.warn)
    speed = _speed(checker.judge.asked, checker.judge.seconds)
    accuracy, baseline, gain = trial.compare(Scored(scores, speed), Scored(overlaps, overlap_speed))
    if (accuracy["auc_high"] or accuracy["auc"]) < 50:
        checker.journal.warn("The judge is worse than chance. Does the label 1 mean supported, as it must?")
    at_default = Ranking(np.array(scores), np.array(supported)).flags(DEFAULT_THRESHOLD)
    marked = _marked(scored, checker)
    span_precision, span_recall = precision_and_recall(marked)
    return {
        "n": len(pairs),
        "supported": sum(supported),
        "sources": trial.sources,
        "held_out": 0 if trial.held_out is None else int(trial.held_out.sum()),
        "unscored": len(labelled) - len(pairs),
        "unlabelled": len(undecided),
        **accuracy,
        "default_threshold": DEFAULT_THRESHOLD,
        "default_balanced_accuracy": at_default.balanced_accuracy,
        "false_alarms": at_default.false_alarms,
        "span_precision": span_precision,
        "span_recall": span_recall,
        "span_texts": len(marked),
        "baseline": baseline,
        "auc_gain": gain,
        **_judged(checker),
    }


def _warn_of_unread_questions(
    pairs: Sequence[Submission], cells: Sequence[Mapping[str, object]], checker: Checker
) -> None:
    if not checker.file.question_column or any("question" in pair.row.values for pair in pairs):
        return
    others = [
        {
            name: v
            for name, v in own.items()
            if isinstance(v, str) and v.strip() not in (pair.text, pair.input.source)
        }
        for pair, own in zip(pairs, cells, strict=True)
    ]
    if warning := of_likely_questions(by_column(others)):
        checker.journal.warn(warning)


def _marked(
    scored: Sequence[tuple[Submission, bool, Verdict]], checker: Checker
) -> list[tuple[Booleans, Verdict]]:
    """A supported text has no unsupported part. An unsupported one in which none is marked is left out."""
    found, unmarked = [], []
    for pair, is_supported, verdict in scored:
        try:
            marked = marked_characters(pair.row, pair.text)
        except FactbenchError as error:
            checker.journal.warn(f"The spans are not used. At {pair.row.where}, {error}.")
            return []
        if is_supported:
            found.append((np.zeros(len(pair.text), bool), verdict))
        elif marked is not None and marked.any():
            found.append((marked, verdict))
        else:
            unmarked.append(pair)
    if not any(marked.any() for marked, _ in found):
        return []
    checker.tell("Left out of the figures for spans, as unsupported but without one", unmarked, len(scored))
    return found


def _finding(pair: Submission, verdict: Verdict | None, threshold: float, checker: Checker) -> Finding:
    return finding(pair.input, pair.text, verdict, threshold, None if verdict else checker.problem(pair))


def _checked_threshold(threshold: float) -> float:
    if not isinstance(threshold, numbers.Real) or not 0 <= threshold <= 1:
        raise UsageError(
            f"--threshold {threshold!r}: support is a probability, so give a number from 0 to 1."
        )
    return float(threshold)


def _content(given: object, checker: Checker) -> object:
    if isinstance(given, os.PathLike):
        return checker.file.document(Path(given).expanduser())
    # Unlike Path.is_file, this does not fail on a text too long to be a name.
    if isinstance(given, str) and Path(given).suffix and os.path.isfile(given):  # noqa: PTH113
        raise UsageError(f"A string is checked as it stands. To read the file, give Path({given!r}).")
    try:
        return as_plain(given)
    except RecursionError:
        raise too_deep() from None


def _write(path: Path, header: Sequence[str], rows: Sequence[CheckedRow], checker: Checker) -> None:
    added = added_columns(header)
    if names := ", ".join(name for key, name in added.items() if name != key):
        checker.journal.warn(f"The table's own columns keep their names, so the new ones are {names}.")
    write_rows(path, [*header, *added.values()], [beside_its_own(row, added) for row in rows])


def _need_both(labels: Sequence[bool], who: str) -> None:
    if len(set(labels)) < 2:
        raise FactbenchError(
            f"{who} {sum(labels):,} supported and {len(labels) - sum(labels):,} unsupported texts. "
            "An audit needs some of each."
        )


def _speed(texts: int, seconds: float) -> float | None:
    return texts / seconds if texts and seconds else None


def _judged(checker: Checker) -> Judged:
    judge = checker.judge
    return {"judge": judge.critic.name, "signature": judge.signature, "warnings": checker.journal.warnings}
