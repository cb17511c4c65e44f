"""What a system's name stands for among the published runs: the row that the leaderboard shows.

The order in which those runs were made means nothing to a user, so the newest will not do.
"""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from factbench.results.choosing import published_uids
from factbench.results.main_boards import claim_to_be_main
from factbench.results.seed_rows import by_setup, unusual_settings
from factbench.store import DONE, Run, queries


def are_published(runs: Sequence[Run]) -> bool:
    """Also where they were imported, or opened with --db."""
    return bool(runs) and published_uids().issuperset(run.uid for run in runs)


def main_board(session: Session, published: Sequence[Run]) -> str:
    """Of the boards of these runs."""

    def claim(board: str) -> tuple[object, ...]:
        runs = queries.all_runs(session, Run.board == board, Run.status == DONE)
        return claim_to_be_main(runs, {run for run in runs if run.uid in uids})

    uids = published_uids()
    return max(sorted({run.board for run in published}), key=claim)


def plainest(runs: Sequence[Run]) -> Run:
    """Of one system's runs on a board, the newest of those with fewest settings."""
    newest = [setup[-1][-1] for setup in by_setup(runs)]
    return min(newest[::-1], key=lambda run: len(unusual_settings(run)))
