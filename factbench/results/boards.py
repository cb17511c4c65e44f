"""Leaderboards: one for each set of examples, built from stored replicates alone."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from sqlalchemy.orm import Session

from factbench.data.splits import StrPath
from factbench.plugin.identity.score_code import own_hashes
from factbench.results.choosing import choose_runs, choose_with_published, published_scores
from factbench.results.ranking import merit, rank
from factbench.results.score_names import ScoreNames
from factbench.results.seed_rows import SeedRow, by_setup, evidence, has_other_code, intervals
from factbench.results.sharing import Shared, shared_in_logs
from factbench.results.types import Board, BoardColumn, BoardRow, BoardScore
from factbench.store import DONE, FAILED, Database, Run, queries
from factbench.support.errors import unknown


class BoardRuns(NamedTuple):
    """What boards are made of."""

    chosen: Sequence[Run]
    #: Each board's, from `names_by_board`.
    names: Mapping[str, ScoreNames]
    #: They are of another database. They are ranked with the rest, and never share their rows.
    published: Sequence[Run] = ()
    shared: Sequence[Shared] = ()
    #: Those that the user picked by id or name.
    named: Set[Run] = frozenset()


def read_runs(
    database: Database, dataset: StrPath | None, run_names: queries.RunNames, with_published: bool
) -> BoardRuns:
    asked = queries.each_of(run_names)
    with database.reading() as session:
        if with_published:
            own, theirs = choose_with_published(session, asked, dataset)
        else:
            own, theirs = choose_runs(session, asked, dataset), []
        names = names_by_board(session, [*own, *theirs], with_published)
        shared = list(shared_in_logs(session, own))
    named = {*own, *(run for run in theirs if run.system in asked)} if asked else set()
    return BoardRuns(not_covered(own, shared), names, theirs, shared, named)


def read_boards(
    database: Database,
    dataset: StrPath | None,
    run_names: queries.RunNames,
    sort: str | None,
    metrics: Sequence[str],
    with_published: bool,
) -> list[Board]:
    runs = read_runs(database, dataset, run_names, with_published)
    return [draft.as_json(sort) for draft in draft_boards(runs, sort, metrics)]


def not_covered(runs: Sequence[Run], shared: Sequence[Shared]) -> list[Run]:
    """Without the boards that would say little new: most questions of all their runs are on a shared one."""
    covered = {run.id for one in shared for run in one.runs if 2 * run.n >= one.whole[run.id].n}
    needed = {run.board for run in runs if run.id not in covered}
    return [run for run in runs if run.board in needed]


def names_by_board(
    session: Session, runs: Sequence[Run], with_published: bool = False
) -> dict[str, ScoreNames]:
    boards = {run.board for run in runs}
    own, theirs = queries.kinds_of_scores(session, boards), published_scores(boards) if with_published else {}
    return {board: ScoreNames(own[board], theirs.get(board, ())) for board in boards}


def build_boards(
    runs: Sequence[Run], names: Mapping[str, ScoreNames], shared: Sequence[Shared] = ()
) -> list[Board]:
    """With all their rows and columns. `names` has each board's."""
    return [draft.as_json(None) for draft in draft_boards(BoardRuns(runs, names, shared=shared))]


def draft_boards(runs: BoardRuns, sort: str | None = None, metrics: Sequence[str] = ()) -> list["BoardDraft"]:
    """`metrics` chooses the columns; a board that has none of them is left out."""
    grouped, failed = defaultdict(list), defaultdict(list)
    for run in (*runs.chosen, *runs.published):
        if run.status == DONE:
            grouped[run.board].append(run)
        elif run.status == FAILED and run.scores:
            failed[run.board].append(run)
    theirs = set(runs.published)
    boards = [BoardDraft(alike, failed[key], theirs, runs.names[key]) for key, alike in grouped.items()]
    boards += [BoardDraft(one.runs, (), set(), one.names, one.whole) for one in runs.shared]
    known = {name for board in boards for name in board.known_names}
    if sort is not None and boards and sort not in known:
        raise unknown("metric to sort by", sort, known)
    for name in metrics:
        if boards and name not in known:
            raise unknown("metric on these boards", name, known)
    if metrics:
        for board in boards:
            board.keep_only([*metrics, sort] if sort else metrics)
        boards = [board for board in boards if board.columns]
    return sorted(boards, key=lambda b: (b.first_run.dataset, b.first_run.split, -b.first_run.n))


class BoardDraft:
    """A board before it is ranked, while rows and columns can still be left out."""

    def __init__(
        self,
        runs: Sequence[Run],
        failed: Sequence[Run],
        published: Set[Run],
        names: ScoreNames,
        whole: Mapping[int, Run] | None = None,
    ) -> None:
        self._published, self._variants, self._whole = published, names.variants, whole
        self.rows: list[SeedRow] = []
        self.of_other_code: set[SeedRow] = set()
        self._add_rows([run for run in runs if run not in published], names, failed)
        self._add_rows([run for run in runs if run in published], names)
        self.rows.sort(key=lambda row: (row.runs[0] in published, row.runs[0].id))
        self._first_scores = {name: own[0] for row in self.rows[::-1] for name, own in row.scores.items()}
        used = [own[0].metric for row in self.rows for own in row.scores.values()]
        order = list(dict.fromkeys([*metrics_of_dataset(runs), *used]))
        present = (name for name in names.variants if name in self._first_scores)
        self.columns = sorted(present, key=lambda name: order.index(self._metric(name)))

    @property
    def first_run(self) -> Run:
        return self.rows[0].runs[0]

    @property
    def known_names(self) -> set[str]:
        return {*self.columns, *map(self._metric, self.columns)}

    def keep_only(self, wanted: Sequence[str]) -> None:
        """A metric's name brings as many of its variants as it takes to show each row's score."""
        kept = []
        for name in wanted:
            lacking = self.rows
            for column in self._columns_called(name):
                if any(column in row.scores for row in lacking):
                    kept.append(column)
                    lacking = [row for row in lacking if column not in row.scores]
        self.columns = list(dict.fromkeys(kept))

    def drop_rows(self, rows: Set[SeedRow]) -> None:
        """With the columns that only they have."""
        self.rows = [row for row in self.rows if row not in rows]
        self.columns = [name for name in self.columns if any(name in row.scores for row in self.rows)]

    def as_json(self, sort: str | None) -> Board:
        directed = [name for name in self.columns if self._first_scores[name].higher_is_better is not None]
        sort = next(iter(self._columns_called(sort) or directed or self.columns), None)
        self._ranks = {name: rank(self.rows, name, self._whole) for name in self.columns}
        self._intervals = {name: intervals(self.rows, name) for name in self.columns}

        def order(row: SeedRow) -> tuple[bool, int, bool, float]:
            """Rows that lack the score follow, in the order of the first one that they have."""
            for place, name in enumerate([sort, *directed] if sort else []):
                if name in row.scores:
                    return (
                        row.runs[0].reference_row,
                        place,
                        row in self._ranks[name].barred,
                        -merit(row, name),
                    )
            return row.runs[0].reference_row, len(directed) + 1, True, 0.0

        first = self.first_run
        return {
            "dataset": first.dataset,
            "other_datasets": sorted({row.runs[0].dataset for row in self.rows} - {first.dataset}),
            "split": first.split,
            "n": first.n,
            "examples_hash": first.board,
            "pooled_references": all(row.runs[0].settings.get("pooled_references") for row in self.rows),
            "sort": sort,
            "metrics": {name: self._column_json(name) for name in self.columns},
            "rows": [self._row_json(row, sort) for row in sorted(self.rows, key=order)],
        }

    def _add_rows(self, runs: Sequence[Run], names: ScoreNames, failed: Sequence[Run] = ()) -> None:
        for setup in by_setup(runs):
            for method in setup:
                configurations = {run.configuration for run in method}
                its_failed = [run for run in failed if run.configuration in configurations]
                row = SeedRow(evidence(method), names, its_failed)
                self.rows.append(row)
                if method is not setup[-1] and has_other_code(method[-1], setup[-1][-1]):
                    self.of_other_code.add(row)

    def _metric(self, column: str) -> str:
        return self._first_scores[column].metric

    def _columns_called(self, name: str | None) -> list[str]:
        return [column for column in self.columns if name in (column, self._metric(column))]

    def _column_json(self, name: str) -> BoardColumn:
        score = self._first_scores[name]
        return {
            "metric": score.metric,
            "signature": score.signature,
            "code": own_hashes(self._variants[name].head.code),
            "higher_is_better": score.higher_is_better,
            "why_apart": self._variants[name].reason,
        }

    def _row_json(self, row: SeedRow, sort: str | None) -> BoardRow:
        run = row.runs[-1]
        return {
            **row.as_json(),
            "n": (self._whole[run.id] if self._whole else run).n,
            "samples": run.samples,
            "reference_row": run.reference_row,
            "published": run in self._published,
            "other_code": row in self.of_other_code,
            "self_judged": any(score.self_judged for scores in row.scores.values() for score in scores),
            "has_warnings": any(r.warnings or any(s.warnings for s in r.scores) for r in row.runs),
            "rank": self._ranks[sort].ranks.get(row) if sort else None,
            "scores": {name: self._cell(row, name) for name in self.columns if name in row.scores},
        }

    def _cell(self, row: SeedRow, column: str) -> BoardScore:
        low, high = self._intervals[column][row]
        return {
            "value": row.estimates[column].value,
            "low": low,
            "high": high,
            "n": row.scores[column][0].n,
            "signature": row.scores[column][0].signature,
            "seeds": len(row.scores[column]),
            "best": self._ranks[column].is_best(row),
            "why_unranked": self._ranks[column].barred.get(row),
        }


def metrics_of_dataset(runs: Sequence[Run]) -> Sequence[str]:
    """In its order, as they were last known. The first that has a direction ranks the board."""

    def known_since(run: Run) -> str:
        rescored = [score.computed for score in run.scores] if "default_metrics" in run.provenance else []
        return max([run.started, *rescored])

    for run in sorted(runs, key=known_since, reverse=True):
        asked = run.settings
        named = run.provenance.get("default_metrics") or asked.get("default_metrics")
        named = named or asked.get("dataset_defaults", {}).get("metrics")
        if named or not asked["chose_metrics"]:
            return named or asked["metrics"]
    return []
