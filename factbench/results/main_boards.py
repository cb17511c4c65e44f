"""What a leaderboard shows at first sight: each dataset's main board, a row for each system, a few columns.

Only factbench's published runs are ever hidden, also where they were imported or opened with --db. A user's
own runs always keep their boards and their rows.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence, Set
from typing import NamedTuple

from factbench.plugin.contract import Dataset
from factbench.plugin.registry import installed
from factbench.rating.human import METRIC as HUMAN
from factbench.results.boards import BoardDraft, BoardRuns, draft_boards
from factbench.results.choosing import published_uids
from factbench.results.seed_rows import SeedRow, unusual_settings
from factbench.results.types import Board, ScoreKind
from factbench.store import Run

#: As many as fit beside the systems' names in 80 characters.
MAIN_METRICS = 3


class Showing(NamedTuple):
    """What to show beyond the default."""

    all_boards: bool = False
    all_rows: bool = False
    all_metrics: bool = False


class ShownBoard(NamedTuple):
    #: With only the rows and columns that are shown. Ranks and ties are among those rows.
    board: Board
    #: Each dataset has one main board.
    is_main: bool = True
    #: How many variants of its systems are hidden.
    hidden_rows: int = 0
    #: The names of its hidden columns.
    hidden_metrics: Sequence[str] = ()


class Overview(NamedTuple):
    #: By dataset, with the main board first.
    shown: Sequence[ShownBoard]
    #: The `examples_hash` of each board that is hidden. It is of another split, limit or version of the data.
    hidden_boards: Sequence[str] = ()


def overview(
    runs: BoardRuns, sort: str | None = None, metrics: Sequence[str] = (), showing: Showing | None = None
) -> Overview:
    """The boards of `build_boards`, less what is hidden. Runs and metrics that were named are all shown."""
    showing, uids = showing or Showing(), published_uids()
    ours = {run for run in (*runs.chosen, *runs.published) if run.uid in uids}
    by_dataset = defaultdict(list)
    for draft in draft_boards(runs, sort, metrics):
        by_dataset[draft.first_run.dataset].append(draft)
    shown, hidden = [], []
    for _, drafts in sorted(by_dataset.items()):
        main = max(drafts, key=lambda draft: claim_to_be_main([row.runs[0] for row in draft.rows], ours))
        for draft in sorted(drafts, key=lambda draft: draft is not main):
            own = [row for row in draft.rows if not ours.issuperset(row.runs)]
            wanted = {*own, *(row for row in draft.rows if not runs.named.isdisjoint(row.runs))}
            if not (draft is main or wanted or showing.all_boards):
                hidden.append(draft.first_run.board)
                continue
            variants = set() if showing.all_rows else _variants(draft, own) - wanted
            draft.drop_rows(variants)
            board = draft.as_json(sort)
            asked = board["metrics"] if metrics or showing.all_metrics else _asked_for(own)
            one = with_main_columns(board, asked)
            shown.append(one._replace(is_main=draft is main, hidden_rows=len(variants)))
    return Overview(shown, hidden)


def with_main_columns(board: Board, asked: Collection[str] = ()) -> ShownBoard:
    """`asked` names more columns to keep. No row is left without a score."""
    columns = board["metrics"]
    kept = set(main_scores(columns, board["sort"], asked))
    metrics = {columns[name]["metric"] for name in kept}
    for row in board["rows"]:
        # A score that stands apart, as that of another judge does, is shown where the plain one is missing.
        lacking = metrics - {columns[name]["metric"] for name in kept.intersection(row["scores"])}
        kept |= {name for name in row["scores"] if columns[name]["metric"] in lacking}
        if kept.isdisjoint(row["scores"]):
            kept.update(list(row["scores"])[:1])
    narrowed: Board = {
        **board,
        "metrics": {name: column for name, column in columns.items() if name in kept},
        "rows": [
            {**row, "scores": {name: score for name, score in row["scores"].items() if name in kept}}
            for row in board["rows"]
        ],
    }
    return ShownBoard(narrowed, hidden_metrics=[name for name in columns if name not in kept])


def main_scores(scores: Mapping[str, ScoreKind], first: str | None, asked: Collection[str] = ()) -> list[str]:
    """`first`, people's ratings, and the earliest scores that tell something new; then those `asked` for."""
    main: list[str] = []
    for name in sorted(scores, key=lambda name: (name != first, scores[name]["metric"] != HUMAN)):
        is_new = not any(_is_kin(scores[name]["metric"], scores[other]["metric"]) for other in main)
        if is_new and len(main) < MAIN_METRICS:
            main.append(name)
    return [name for name in scores if name in main or name in asked]


def columns_of_metrics(scores: Mapping[str, ScoreKind], metrics: Collection[str]) -> list[str]:
    return [name for name, score in scores.items() if score["metric"] in metrics]


def _is_kin(metric: str, shown: str) -> bool:
    """Whether it is named after the other, as `bleu1` is after `bleu2`, or `factual_lift` after `factual`."""
    return metric == shown or bool(re.match(re.escape(shown.rstrip("0123456789")) + "(?![a-z])", metric))


def _asked_for(rows: Sequence[SeedRow]) -> set[str]:
    """The columns of the metrics that the user named, for a run or in scoring it again."""
    return {
        column
        for row in rows
        for column, (score, *_) in row.scores.items()
        for run in row.runs
        if run.settings["chose_metrics"] or score.metric not in (*run.settings["metrics"], HUMAN)
    }


def claim_to_be_main(runs: Sequence[Run], ours: Set[Run]) -> tuple[bool, bool, int, int, int]:
    """The published board of the dataset's own split, with most systems. Else the user's that is so."""
    run = runs[0]
    usual_splits = (
        o.plugin.default_split for o in installed().offers(Dataset) if o.plugin.name == run.dataset
    )
    systems = {one.system for one in runs}
    published = {one.system for one in runs if one in ours}
    return bool(published), run.split in usual_splits, len(published), len(systems), run.n


def _variants(draft: BoardDraft, own: Sequence[SeedRow]) -> set[SeedRow]:
    """The rows that only add settings to another row of their system, and that no row of the user's repeats.

    So two rows that each name a model of their own both stay.
    """
    setups = {row: _setup(row, row in draft.of_other_code) for row in draft.rows}
    repeated = {setups.pop(row) for row in own}
    return {
        row
        for row, setup in setups.items()
        if setup not in repeated and any(other < setup for other in setups.values())
    }


def _setup(row: SeedRow, has_other_code: bool) -> frozenset[tuple[str, str]]:
    """Its system, and each setting that is not the default."""
    run = row.runs[-1]
    return frozenset({("system", run.system), *unusual_settings(run), *[("code", "other")] * has_other_code})
