"""A run's two pages: its scores, and its examples."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from factbench.plugin.values import DEFAULT_THRESHOLD
from factbench.render.run_wording import agreement_notes, run_notes, slice_tables
from factbench.render.site.board_view import WholeBoard
from factbench.render.site.glossary import FAULTS, system_meaning
from factbench.render.site.pages import Pages
from factbench.render.site.plots import Plot, Plotter
from factbench.render.site.texts import BoardTexts
from factbench.results.main_boards import main_scores
from factbench.results.score_names import ScoreNames
from factbench.results.summaries import record
from factbench.results.types import BoardRow, Curve, RunRecord
from factbench.store import Database, Run, queries
from factbench.store.withholding import withhold

#: A page lists the seeds nearest to its own. All of them on every page would grow with their square.
_MOST_SEEDS = 10


class Written(NamedTuple):
    """What the boards' pages need to know of a run."""

    warnings: list[str]
    has_examples: bool
    kl_curves: dict[str, Curve]


class Seat(NamedTuple):
    """Where a run stands on a board."""

    whole: WholeBoard
    row: BoardRow
    #: Among the row's runs.
    place: int


@dataclass
class RunPages:
    database: Database
    pages: Pages
    plotter: Plotter
    #: By board.
    names: Mapping[str, ScoreNames]
    without_text: bool

    def write(self, seat: Seat, texts: BoardTexts, by: Sequence[str]) -> Written:
        """Its text goes straight to a file, so that only one run's is ever in memory."""
        whole, row, place = seat
        run_id = row["runs"][place]
        label = whole.labels.of_run(row, run_id)
        with self.database.reading() as session:
            stored = queries.find_run(session, run_id)
            if self.without_text:
                withhold(stored)
            if has_examples := stored.has_text and not self.without_text:
                rows, verdicts = queries.evaluated(session, stored), queries.verdicts(session, stored)
                judge, faults = stored.provenance.get("judge", ""), queries.faults(session, stored)
                texts.write_run(run_id, label, judge, rows, verdicts, faults)
            run = record(session, stored, self.names[stored.board], by)
            meaning = system_meaning(stored)
        main = main_scores(run["scores"], whole.board["sort"])
        known = {"run": run, "label": label, "whole": whole}
        self.pages.write(
            f"run-{run_id}.html",
            "run.html",
            **known,
            row=row,
            meaning=meaning,
            has_examples=has_examples,
            main=main,
            seeds=_seeds_near(seat),
            faults=FAULTS,
            slices=slice_tables(run["scores"]),
            notes=[*run_notes(run), *agreement_notes(run["ratings"])],
            phases=self._curves_by_phase(run),
        )
        if has_examples:
            rules = {"threshold": DEFAULT_THRESHOLD, "faults": FAULTS}
            self.pages.write(
                f"examples-{run_id}.html", "examples.html", **known, texts=texts.name, rules=rules
            )
        kl = {name: points for name, points in run["curves"].items() if name.rpartition("/")[2] == "kl"}
        return Written(run["warnings"], has_examples, {} if place else kl)

    def _curves_by_phase(self, run: RunRecord) -> dict[str, list[Plot]]:
        phases = defaultdict(list)
        for name, points in run["curves"].items():
            phases[name.rpartition("/")[0]].append(self.plotter.curve(name, points))
        return phases


def _seeds_near(seat: Seat) -> Sequence[Run]:
    runs = seat.whole.seeds[seat.row["runs"][0]].runs
    first = max(min(seat.place - _MOST_SEEDS // 2, len(runs) - _MOST_SEEDS), 0)
    return runs[first : first + _MOST_SEEDS]
