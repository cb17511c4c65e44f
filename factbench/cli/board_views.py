"""Leaderboards for the terminal, spreadsheets, Markdown and LaTeX."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import click
from rich.table import Table
from rich.text import Text

from factbench.cli.printing import Cell, arrow, console, fits, make_table, number, print_json, print_line
from factbench.options import DEFAULT_PRESET, as_typed
from factbench.reporting import Reporter
from factbench.text import counted, one_line

Json = Mapping[str, Any]
_LEGEND = "± is half the 95% interval. * is the best, or tied with it. Rank counts significantly better rows."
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


def print_boards(boards: Sequence[Json], form: str) -> None:
    if not boards:
        Reporter().say("No finished runs here yet. Try `factbench demo`, or name a database with --db.")
    if form == "json":
        print_json(boards)
    elif form == "csv":
        click.echo(_csv(boards), nl=False)
    elif form == "table":
        for board in boards:
            _print_table(board)
        if boards:
            print_line(_LEGEND)
    else:
        for board in boards:
            click.echo("\n".join((_markdown if form == "markdown" else _latex)(board)) + "\n")


def _title(board: Json) -> str:
    ranked = f", ranked by {board['sort']}" if board["sort"] else ""
    return one_line(f"{board['dataset']} ({board['split']}, {counted(board['n'], 'example')}){ranked}")


def _label(row: Json, board: Json) -> str:
    parts = [row["preset"]] if row["preset"] not in (None, DEFAULT_PRESET) else []
    parts += [f"{key}={as_typed(value)}" for key, value in row["options"].items()]
    if len({other["samples"] for other in board["rows"] if other["system"] == row["system"]}) > 1:
        parts.append(counted(row["samples"], "sample"))
    if len(row["runs"]) > 1:
        parts.append(f"{len(row['runs'])} seeds")
    if row["self_judged"]:
        parts.append("self-judged")
    return one_line(row["system"] + (f" ({', '.join(parts)})" if parts else ""))


def _rank(row: Json) -> str:
    return "ref" if row["reference_row"] else str(row["rank"] or "-")


def _heading(name: str, board: Json) -> str:
    return name + arrow(board["metrics"][name]["higher_is_better"])


def _figure(score: Json | None) -> str:
    return f"{number(score['value'])} ±{number((score['high'] - score['low']) / 2)}" if score else "-"


def _notes(board: Json) -> Iterator[str]:
    for name, metric in board["metrics"].items():
        scored = next(row["scores"][name]["n"] for row in board["rows"] if name in row["scores"])
        if "#" in name or f"{name}#2" in board["metrics"] or scored < board["n"]:
            yield one_line(f"{name}: {metric['signature']}, on {scored:,} of {board['n']:,} examples")
    for row in board["rows"]:
        if fewer := [name for name, score in row["scores"].items() if score["seeds"] < len(row["runs"])]:
            yield f"{_label(row, board)}: only some seeds have {', '.join(fewer)}"


def _print_table(board: Json) -> None:
    """Metrics that do not fit the terminal's width go on in another table."""
    print_line(_title(board), "bold")
    shown: list[str] = []
    is_first = True
    for name in board["metrics"]:
        if shown and not fits(_table(board, [*shown, name], is_first)):
            console().print(_table(board, shown, is_first), "")
            shown, is_first = [], False
        shown.append(name)
    console().print(_table(board, shown, is_first))
    for note in _notes(board):
        print_line(note)
    if warned := [str(row["runs"][-1]) for row in board["rows"] if row["has_warnings"]]:
        print_line(
            f"`factbench show` has warnings for {'runs' if warned[1:] else 'run'} {', '.join(warned)}."
        )
    print_line()


def _table(board: Json, metrics: Sequence[str], with_runs: bool) -> Table:
    def cell(score: Json | None) -> Text:
        return Text(_figure(score) + "*", "bold") if score and score["best"] else Text(_figure(score) + " ")

    def start(row: Json) -> list[str]:
        return [_rank(row), _label(row, board), ",".join(map(str, row["runs"]))][: 2 + with_runs]

    header = ["#", "system", "runs"][: 2 + with_runs]
    rows: list[list[Cell]] = [
        [*start(row), *(cell(row["scores"].get(name)) for name in metrics)] for row in board["rows"]
    ]
    numbers = range(len(header), len(header) + len(metrics))
    table = make_table([*header, *(_heading(name, board) for name in metrics)], rows, numbers)
    table.columns[1].max_width = console().width // 3
    return table


def _csv(boards: Sequence[Json]) -> str:
    metrics = list(dict.fromkeys(name for board in boards for name in board["metrics"]))
    parts = {"value": "", "low": "_low", "high": "_high", "n": "_n", "signature": "_signature"}
    fields = ["system", "rank", "runs", "seeds", "preset", "options", "reference_row", "self_judged"]
    table: list[list[Any]] = [
        ["dataset", "split", "n", *fields, *(m + p for m in metrics for p in parts.values())]
    ]
    for board in boards:
        for row in board["rows"]:
            spelt = {name: " ".join(str(n) for n in row[name] if n is not None) for name in ("runs", "seeds")}
            spelt["options"] = " ".join(f"{key}={as_typed(value)}" for key, value in row["options"].items())
            scores = [row["scores"].get(metric, {}).get(part) for metric in metrics for part in parts]
            table.append(
                [
                    board["dataset"],
                    board["split"],
                    board["n"],
                    *({**row, **spelt}[f] for f in fields),
                    *scores,
                ]
            )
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


def _markdown(board: Json) -> Iterator[str]:
    def escaped(text: str) -> str:
        # An underscore inside a word is no markup.
        return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text))

    yield f"**{escaped(_title(board))}**\n"
    yield (
        "| "
        + " | ".join(["#", "system", *(escaped(_heading(name, board)) for name in board["metrics"])])
        + " |"
    )
    yield "|---|---|" + "--:|" * len(board["metrics"])
    for row in board["rows"]:
        scores = [row["scores"].get(name) for name in board["metrics"]]
        figures = [f"**{_figure(score)}**" if score and score["best"] else _figure(score) for score in scores]
        yield "| " + " | ".join([_rank(row), escaped(_label(row, board)), *figures]) + " |"
    yield from (f"\n{escaped(note)}" for note in _notes(board))


def _latex(board: Json) -> Iterator[str]:
    def escaped(text: str) -> str:
        return one_line(text).translate(str.maketrans(_LATEX))

    yield f"% {_title(board)}. Needs \\usepackage{{booktabs}}."
    yield from (f"% {note}" for note in _notes(board))
    yield f"\\begin{{tabular}}{{rl{'r' * len(board['metrics'])}}}\n\\toprule"
    yield (
        " & ".join(["Rank", "System", *(escaped(_heading(name, board)) for name in board["metrics"])])
        + r" \\"
    )
    yield r"\midrule"
    for row in board["rows"]:
        figures = []
        for score in (row["scores"].get(name) for name in board["metrics"]):
            figure = escaped(_figure(score))
            figures.append(f"\\textbf{{{figure}}}" if score and score["best"] else figure)
        yield " & ".join([_rank(row), escaped(_label(row, board)), *figures]) + r" \\"
    yield "\\bottomrule\n\\end{tabular}"
