"""Leaderboards for spreadsheets, Markdown and LaTeX."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import Any

from factbench.cli.board_wording import (
    LEGEND,
    Json,
    figure_of,
    heading_of,
    label_of,
    notes_of,
    rank_of,
    rerank_of,
)
from factbench.options import as_typed
from factbench.text import one_line

_BOARD_FIELDS = ("dataset", "split", "n", "examples_hash")
_FORMULA_STARTS = tuple("=+-@\t\r\n＝＋－＠")
_LATEX = {c: "\\" + c for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "±": r"$\pm$",
}


def as_csv(boards: Sequence[Json]) -> str:
    metrics = list(dict.fromkeys(name for board in boards for name in board["metrics"]))
    parts = {
        "value": "",
        "low": "_low",
        "high": "_high",
        "n": "_n",
        "seeds": "_seeds",
        "signature": "_signature",
    }
    fields = [
        "system",
        "rank",
        "runs",
        "seeds",
        "preset",
        "options",
        "rerank",
        "reference_row",
        "self_judged",
    ]
    table: list[list[Any]] = [[*_BOARD_FIELDS, *fields, *(m + p for m in metrics for p in parts.values())]]
    for board in boards:
        for row in board["rows"]:
            spelt = {name: " ".join(str(n) for n in row[name] if n is not None) for name in ("runs", "seeds")}
            spelt["options"] = " ".join(f"{key}={as_typed(value)}" for key, value in row["options"].items())
            spelt["rerank"] = rerank_of(row)
            scores = [row["scores"].get(metric, {}).get(part) for metric in metrics for part in parts]
            described = {**board, **row, **spelt}
            table.append([*(described[name] for name in (*_BOARD_FIELDS, *fields)), *scores])
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([map(_inert, row) for row in table])
    return text.getvalue()


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that looks like a formula."""
    if not isinstance(cell, str):
        return cell
    return (
        "'" if cell.startswith(_FORMULA_STARTS) or cell.lstrip().startswith(_FORMULA_STARTS) else ""
    ) + one_line(cell)


def as_markdown(board: Json, title: str) -> Iterator[str]:
    def escaped(text: str) -> str:
        # An underscore inside a word is no markup.
        return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text))

    yield f"**{escaped(title)}**\n"
    yield (
        "| "
        + " | ".join(["#", "system", *(escaped(heading_of(name, board)) for name in board["metrics"])])
        + " |"
    )
    yield "|---|---|" + "--:|" * len(board["metrics"])
    for row in board["rows"]:
        figures = [figure_of(row, name, "**{}**") for name in board["metrics"]]
        yield "| " + " | ".join([rank_of(row), escaped(label_of(row, board)), *figures]) + " |"
    yield from (f"\n{escaped(note)}" for note in [*notes_of(board), " ".join(LEGEND).format("Bold")])


def as_latex(board: Json, title: str) -> Iterator[str]:
    def escaped(text: str) -> str:
        return one_line(text).translate(str.maketrans(_LATEX))

    yield f"% {title}. Needs \\usepackage{{booktabs}}."
    yield f"% {escaped(' '.join(LEGEND).format('Bold'))}"
    yield from (f"% {note}" for note in notes_of(board))
    yield f"\\begin{{tabular}}{{rl{'r' * len(board['metrics'])}}}\n\\toprule"
    yield (
        " & ".join(["Rank", "System", *(escaped(heading_of(name, board)) for name in board["metrics"])])
        + r" \\"
    )
    yield r"\midrule"
    for row in board["rows"]:
        figures = [
            figure_of(row, name, r"\textbf{{{}}}").replace("±", _LATEX["±"]) for name in board["metrics"]
        ]
        yield " & ".join([rank_of(row), escaped(label_of(row, board)), *figures]) + r" \\"
    yield "\\bottomrule\n\\end{tabular}"
