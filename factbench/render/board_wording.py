"""A leaderboard's titles, labels and figures, the same in every format."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from factbench.plugin.options import DEFAULT_PRESET, as_typed
from factbench.plugin.signatures import signature_parts, split_signature
from factbench.render.numbers import (
    datasets_of,
    id_ranges,
    judged_by,
    metric_label,
    with_margin,
    with_variants,
)
from factbench.render.text_table import Cell
from factbench.results.types import Board, BoardRow, SystemSetup
from factbench.support.text import counted, one_line


def has_stricter_ties(ranks: Sequence[int]) -> bool:
    """Whether `compare` might tell two of the tied rows apart."""
    return len(ranks) > 2 and len(set(ranks)) < len(ranks)


def legend(mark: str) -> str:
    return (
        f"± spans the 95% interval, over resampled sources and any seeds. Rows share a rank until one is "
        "significantly worse, by paired-bootstrap Welch's t-tests at 5% with Holm's correction. "
        f"{mark} marks the rows that are first in a column."
    )


def caption_of(board: Board, boards: Sequence[Board], mark: str) -> str:
    sentences = [f"{title_of(board, boards)}.", judged_by(board["metrics"].values()), legend(mark)]
    if any(row["reference_row"] for row in board["rows"]):
        sentences.append("Rows marked ref are for reference, and unranked.")
    return one_line(" ".join([*sentences, *(f"{note}." for note in notes_of(board))]))


def why_apart(board: Board, boards: Sequence[Board]) -> str:
    """Why it is not part of the nearest earlier board of its dataset; empty for the first."""
    earlier = [other for other in boards[: boards.index(board)] if other["dataset"] == board["dataset"]]
    if not earlier or is_shared(board):
        return ""
    other = max(earlier, key=lambda other: (other["split"] == board["split"], other["n"] == board["n"]))
    if other["split"] != board["split"]:
        why = f"it is of the split {board['split']}, not {other['split']}"
    elif other["pooled_references"] != board["pooled_references"]:
        why = "one of the two pools a source's references"
    elif other["n"] != board["n"]:
        why = f"it has {counted(board['n'], 'example')}, not {other['n']:,}: another --limit, or other data"
    else:
        why = "it has as many examples, but their sources or references differ"
    own = [row["runs"][-1] for row in other["rows"] if not row["published"]]
    return one_line(f"Apart from {f'the board of run {own[0]}' if own else 'a published board'}, as {why}.")


def is_shared(board: Board) -> bool:
    """Whether it has only the questions that all its systems answered."""
    return any(row["n"] > board["n"] for row in board["rows"])


def title_of(board: Board, boards: Sequence[Board], with_origin: bool = False) -> str:
    """`with_origin` says so if all its rows are published."""
    own = board["dataset"], board["split"], board["n"]
    namesakes = sum((other["dataset"], other["split"], other["n"]) == own for other in boards)
    size = counted(board["n"], "shared question" if is_shared(board) else "example")
    size += f", hash {board['examples_hash'][:8]}" if namesakes > 1 else ""
    size += ", pooled references" if board["pooled_references"] else ""
    size += ", published" if with_origin and all(row["published"] for row in board["rows"]) else ""
    verb = "ranked" if any(row["rank"] for row in board["rows"]) else "sorted"
    order = f", {verb} by {board['sort']}" if board["sort"] else ""
    return one_line(f"{datasets_of(board)} ({board['split']}, {size}){order}")


class Labels:
    """Tells the rows of one board apart. It reads the board once, so make one for all its rows."""

    def __init__(self, board: Board) -> None:
        self._samples: dict[str, set[int]] = defaultdict(set)
        for row in board["rows"]:
            self._samples[row["system"]].add(row["samples"])
        self._alike = Counter((row["system"], *self._traits(row)) for row in board["rows"])

    def of(self, row: BoardRow, with_origin: bool = True) -> str:
        parts = self._traits(row)
        if self._alike[row["system"], *parts] > 1:
            parts.append(f"run {row['runs'][-1]}")
        if row["published"] and not with_origin:
            parts.remove("published")
        return label_with(row["system"], parts)

    def of_run(self, row: BoardRow, run_id: int) -> str:
        return self.of({**row, "runs": [run_id]})

    def _traits(self, row: BoardRow) -> list[str]:
        parts = traits_of(row)
        if len(self._samples[row["system"]]) > 1:
            parts.append(counted(row["samples"], "sample"))
        if len(row["runs"]) > 1:
            parts.append(f"{len(row['runs'])} seeds")
        if row["other_code"]:
            parts.append("other code")
        if row["self_judged"]:
            parts.append("self-judged")
        if row["published"]:
            parts.append("published")
        return parts


def setup_of(row: SystemSetup, *more: str) -> str:
    """Its label away from any board."""
    return label_with(row["system"], [*traits_of(row), *more])


def label_with(system: str, traits: Sequence[str]) -> str:
    return one_line(system + (f" ({', '.join(traits)})" if traits else ""))


def traits_of(row: SystemSetup) -> list[str]:
    """How a system was set up, where that is not the default."""
    parts = [row["preset"]] if row["preset"] not in (None, DEFAULT_PRESET) else []
    if row["rerank"]:
        parts.append(rerank_of(row))
    return parts + [f"{k}={'none' if v is None else as_typed(v)}" for k, v in row["options"].items()]


def rerank_of(row: SystemSetup) -> str:
    return "best of {candidates} by {critic}".format_map(row["rerank"]) if row["rerank"] else ""


def rank_of(row: BoardRow) -> str:
    return "ref" if row["reference_row"] else str(row["rank"] or "-")


def runs_of(row: BoardRow) -> str:
    return "-" if row["published"] else ", ".join(map(str, row["runs"]))


def heading_of(name: str, board: Board) -> str:
    return one_line(metric_label(name, board["metrics"][name]))


def figure_of(row: BoardRow, metric: str) -> Cell:
    """Bold if the row is first in the column."""
    score = row["scores"].get(metric)
    if score is None:
        return Cell("-")
    seeds = f" ({counted(score['seeds'], 'seed')})" if score["seeds"] < len(row["runs"]) else ""
    return Cell(with_margin(score) + seeds, score["best"])


def notes_of(board: Board) -> Iterator[str]:
    return map(one_line, (*_of_questions(board), *_of_unranked_rows(board), *_of_columns(board)))


def where_warnings_are(board: Board, told: Collection[int] = ()) -> str:
    """Empty if there are none, but for the runs whose warnings the user was just `told`."""
    newest = [row["runs"][-1] for row in board["rows"] if row["has_warnings"] and not row["published"]]
    if not (warned := [run for run in newest if run not in told]):
        return ""
    also = "also " * (len(warned) < len(newest))
    if warned[1:]:
        return f"Runs {id_ranges(warned)} {also}have warnings. `factbench show RUN` prints them."
    return f"Run {warned[0]} {also}has warnings. `factbench show {warned[0]}` prints them."


def _of_questions(board: Board) -> Iterator[str]:
    if is_shared(board):
        labels = Labels(board)
        counts = ", ".join(f"{labels.of(row)} {row['n']:,}" for row in board["rows"])
        yield f"These systems answered different questions: {counts}. `factbench show` scores all of a run's"


def _of_unranked_rows(board: Board) -> Iterator[str]:
    labels = Labels(board)
    for row in board["rows"]:
        barred = defaultdict(list)
        for name, score in row["scores"].items():
            barred[score["why_unranked"]].append(name)
        for why in filter(None, barred):
            yield f"{labels.of(row)} has no rank by {', '.join(barred[why])}, as {why}"
    sort = board["sort"]
    lacking = [row for row in board["rows"] if sort not in row["scores"] and not row["reference_row"]]
    if sort and lacking:
        others = (
            name for name, m in board["metrics"].items() if m["metric"] == board["metrics"][sort]["metric"]
        )
        theirs = next((name for name in others if any(name in row["scores"] for row in lacking)), None)
        common = (name for name in board["metrics"] if all(name in row["scores"] for row in board["rows"]))
        way_out = f", or use --sort {shlex.quote(other)}" if (other := theirs or next(common, None)) else ""
        yield f"Rows without {sort} have no rank. Add it with `{_rescoring(lacking, board, sort)}`{way_out}"


def _rescoring(rows: Sequence[BoardRow], board: Board, column: str) -> str:
    """The command that gives the rows this column, if no option was set for it."""
    runs, kind = (
        [run for row in rows if not row["published"] for run in row["runs"]],
        board["metrics"][column],
    )
    words = ["factbench", "rescore", str(runs[0]) if len(runs) == 1 else "RUN", "--metric", kind["metric"]]
    if judge := split_signature(kind["signature"])[1]:
        words += ["--judge", signature_parts(judge)["name"]]
    return shlex.join(words)


def _of_columns(board: Board) -> Iterator[str]:
    varied = with_variants(board["metrics"])
    for name, metric in board["metrics"].items():
        scored = next(row["scores"][name]["n"] for row in board["rows"] if name in row["scores"])
        if name in varied or scored < board["n"]:
            why = f" stands apart, as {metric['why_apart']}" if metric["why_apart"] else ""
            yield f"{name}{why}: {metric['signature']}, on {scored:,} of {board['n']:,} examples"
