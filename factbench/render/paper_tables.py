"""Leaderboards and comparisons as tables to paste into a paper, in Markdown or LaTeX."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from factbench.render.board_wording import (
    Labels,
    caption_of,
    figure_of,
    heading_of,
    rank_of,
    setup_of,
)
from factbench.render.numbers import judged_by
from factbench.render.run_wording import deltas_table, examples_of, partly_scored
from factbench.render.text_table import Cell, TextTable
from factbench.results.types import Board, Comparison
from factbench.support.text import counted, one_line

_LATEX = str.maketrans(
    {c: "\\" + c for c in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After the \\ that ends a row, a bracket would open its argument.
        "[": "{[}",
        "]": "{]}",
        "↑": r"$\uparrow$",
        "↓": r"$\downarrow$",
        "±": r"$\pm$",
    }
)
# An underscore inside a word is no markup.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


class PaperTable(NamedTuple):
    caption: str
    table: TextTable

    def written_in(self, form: str) -> str:
        return "\n".join(self._markdown() if form == "markdown" else self._latex())

    def _aligned(self, left: str, right: str) -> str:
        return "".join(right if n in self.table.figures else left for n in range(len(self.table.header)))

    def _markdown(self) -> list[str]:
        def escaped(text: str) -> str:
            return _MARKDOWN.sub(r"\\\g<0>", one_line(text))

        def line(cells: Sequence[Cell]) -> str:
            return f"| {' | '.join(f'**{escaped(t)}**' if bold else escaped(t) for t, bold in cells)} |"

        rule = "|" + self._aligned("---|", "--:|")
        header = line(list(map(Cell, self.table.header)))
        return [header, rule, *map(line, self.table.rows), "", f"Table: {escaped(self.caption)}"]

    def _latex(self) -> list[str]:
        def escaped(text: str) -> str:
            return re.sub(r"(?<!\S)-(?=\d)", "$-$", one_line(text).translate(_LATEX))

        def line(cells: Sequence[Cell]) -> str:
            return (
                " & ".join(rf"\textbf{{{escaped(t)}}}" if bold else escaped(t) for t, bold in cells) + r" \\"
            )

        return [
            r"% Needs \usepackage{booktabs,graphicx}.",
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{escaped(self.caption)}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{self._aligned('l', 'r')}}}",
            r"\toprule",
            line(list(map(Cell, self.table.header))),
            r"\midrule",
            *map(line, self.table.rows),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table}",
        ]


def board_table(board: Board, boards: Sequence[Board]) -> PaperTable:
    header = ["Rank", "System", *(heading_of(name, board) for name in board["metrics"])]
    labels = Labels(board)
    rows = [
        [Cell(rank_of(row)), Cell(labels.of(row)), *(figure_of(row, name) for name in board["metrics"])]
        for row in board["rows"]
    ]
    return PaperTable(caption_of(board, boards, "Bold"), TextTable(header, rows, range(2, len(header))))


def comparison_table(comparison: Comparison) -> PaperTable:
    sides = [comparison["first"], comparison["second"]]
    first, second = map(setup_of, sides)
    if first == second:
        first, second = (setup_of(side, f"run {side['runs'][0]}") for side in sides)
    seeds = " and ".join(counted(len(side["runs"]), "seed") for side in sides)
    has_seeds = any(side["runs"][1:] for side in sides)
    over_seeds = f" and the variance over seeds, with {seeds}" if has_seeds else ", with one run a side"
    subject = " ".join([f"{second} minus {first} on {examples_of(comparison)}.", *partly_scored(comparison)])
    caption = (
        f"{subject} {judged_by(comparison['scores'].values())} Intervals and p are "
        f"of Welch's two-sided t-test, on the paired bootstrap variance over sources{over_seeds}. "
        "Bold marks p < 0.05, uncorrected for the number of metrics."
    )
    header = ["Metric", first, second, "Difference", "95% interval", "p"]
    return PaperTable(caption, deltas_table(comparison)._replace(header=header))
