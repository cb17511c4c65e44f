"""The demo's work, which the command and the function share."""

from typing import NamedTuple

from factbench.api.browsing import leaderboard
from factbench.api.measuring import score_log
from factbench.data.splits import StrPath
from factbench.pipeline.demo import LOG, demo_runs
from factbench.pipeline.place import Place
from factbench.results.types import Board
from factbench.support.progress import Reporter


class Half(NamedTuple):
    #: They may also hold runs that were there before.
    boards: list[Board]
    #: The ids of the runs just made, by system.
    runs: dict[str, int]


class Halves(NamedTuple):
    scenes: Half
    log: Half


def demo_halves(device: str, db: StrPath | None) -> Halves:
    made = demo_runs(Place.of(device, None, db))
    runs = {system: run for own in made.values() for system, run in own.items()}
    ids = set(runs.values())
    boards = (board for dataset in made for board in leaderboard(dataset, db=db))
    scenes = Half([board for board in boards if any(ids & set(row["runs"]) for row in board["rows"])], runs)
    Reporter().say("A made-up RAG log", "bold")
    log = score_log(LOG, device=device, db=db)
    return Halves(scenes, Half(log["boards"], {run["system"]: run["id"] for run in log["runs"]}))
