"""The first page, with each dataset's main board, and a page for each whole board."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from factbench.render.site.answers import is_judged
from factbench.render.site.board_view import BoardView, WholeBoard
from factbench.render.site.pages import Pages
from factbench.render.site.plots import Plot, Plotter
from factbench.render.site.run_pages import Written
from factbench.results.main_boards import Overview, ShownBoard, with_main_columns
from factbench.results.types import Board, Curve


class _Section(NamedTuple):
    """A board's part of the first page."""

    view: BoardView
    shown: ShownBoard
    plot: Plot | None
    #: Those that all its runs have.
    warnings: list[str]
    #: Its dataset's boards that the first page lacks.
    others: list[WholeBoard]


@dataclass
class BoardPages:
    pages: Pages
    plotter: Plotter
    boards: Sequence[WholeBoard]
    #: By run.
    written: Mapping[int, Written]

    def write_index(self, overview: Overview) -> None:
        # Boards that say nothing of faithfulness come last.
        in_order = sorted(overview.shown, key=lambda shown: not is_judged(shown.board))
        views = [BoardView(shown.board, self._whole_of(shown.board)) for shown in in_order]
        on_the_page, sections = {view.whole for view in views}, []
        for shown, view in zip(in_order, views, strict=True):
            others = [
                whole for whole in self._others(view.whole) if shown.is_main and whole not in on_the_page
            ]
            plot = next(self.plotter.trade_offs(view.whole_rows, view.labels), None)
            sections.append(_Section(view, shown, plot, self._common_warnings(view), others))
        self.pages.write("index.html", "index.html", sections=sections, written=self.written)

    def write_board(self, whole: WholeBoard) -> None:
        main = with_main_columns(whole.board)
        view, columns = BoardView(whole.board, whole), whole.board["metrics"]
        curves = [self.plotter.curves_together(*pair, view.labels) for pair in self._kl_curves(whole).items()]
        self.pages.write(
            whole.page,
            "board.html",
            view=view,
            main=list(main.board["metrics"]),
            more=[name for name in main.hidden_metrics if name == columns[name]["metric"]],
            variants=[name for name in main.hidden_metrics if name != columns[name]["metric"]],
            plots=[*self.plotter.trade_offs(whole.board["rows"], view.labels), *curves],
            warnings=self._runs_by_warning(view),
            common=self._common_warnings(view),
            others=self._others(whole),
            written=self.written,
        )

    def _whole_of(self, board: Board) -> WholeBoard:
        alike = (whole for whole in self.boards if whole.board["examples_hash"] == board["examples_hash"])
        return next(whole for whole in alike if board["rows"][0]["runs"][0] in whole.seeds)

    def _others(self, whole: WholeBoard) -> list[WholeBoard]:
        return [
            one for one in self.boards if one is not whole and one.board["dataset"] == whole.board["dataset"]
        ]

    def _runs_by_warning(self, view: BoardView) -> dict[str, list[int]]:
        found = defaultdict(list)
        for run in sorted(view.runs):
            for warning in self.written[run].warnings:
                found[warning].append(run)
        return found

    def _common_warnings(self, view: BoardView) -> list[str]:
        count = len(view.runs)
        return [warning for warning, runs in self._runs_by_warning(view).items() if len(runs) == count]

    def _kl_curves(self, whole: WholeBoard) -> dict[str, dict[int, Curve]]:
        """By name and row, where several rows have one."""
        found: dict[str, dict[int, Curve]] = defaultdict(dict)
        for index, row in enumerate(whole.board["rows"]):
            for name, points in self.written[row["runs"][0]].kl_curves.items():
                found[name][index] = points
        return {name: curves for name, curves in found.items() if len(curves) > 1}
