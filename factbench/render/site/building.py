"""From stored runs to a site."""

import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from factbench.data.readers.rows import folded
from factbench.data.splits import StrPath
from factbench.render.site.board_pages import BoardPages
from factbench.render.site.board_view import WholeBoard
from factbench.render.site.folder import replacing
from factbench.render.site.pages import Pages
from factbench.render.site.plots import plotting
from factbench.render.site.run_pages import RunPages, Seat
from factbench.render.site.texts import BoardTexts
from factbench.results.boards import BoardRuns, draft_boards, names_by_board, not_covered
from factbench.results.choosing import choose_runs
from factbench.results.main_boards import overview
from factbench.results.parts import columns_of
from factbench.results.sharing import Shared, shared_in_logs
from factbench.results.types import Report
from factbench.store import Database, Run, queries
from factbench.store.withholding import withhold
from factbench.support.digest import digest
from factbench.support.errors import FactbenchError, UsageError, unknown
from factbench.support.progress import Reporter


def write_site(
    database: Database,
    folder: StrPath,
    dataset: StrPath | None,
    run_names: queries.RunNames,
    without_text: bool,
    by: Sequence[str],
) -> Report:
    if by and without_text:
        raise UsageError(
            "--by shows the values of a column, such as customers' names, and --without-text hides those. "
            "Leave one of the two out."
        )
    asked = queries.each_of(run_names)
    with database.reading() as session:
        chosen = choose_runs(session, asked, dataset)
        names = names_by_board(session, chosen)
        shared = list(shared_in_logs(session, chosen))
        columns = {run.id: columns_of(session, run) for run in chosen} if by else {}
    for name in by:
        if folded(name) not in (known := set[str]().union(*columns.values())):
            raise unknown("column of these runs", name, known)
    for stored in (*chosen, *(run for one in shared for run in one.runs)) if without_text else ():
        withhold(stored)
    if not (boards := _whole_boards(BoardRuns(chosen, names, shared=shared))):
        raise FactbenchError(f"{database.path} has no such finished runs. Check --db or FACTBENCH_DB.")
    main = overview(BoardRuns(not_covered(chosen, shared), names, (), shared, set(chosen if asked else ())))
    seats = _seats(boards)
    out, reporter = Path(folder).expanduser(), Reporter()
    with (
        replacing(out) as draft,
        plotting(draft) as plotter,
        reporter.progress("Writing", len(seats)) as advance,
    ):
        pages = Pages(draft)
        run_pages, written = RunPages(database, pages, plotter, names, without_text), {}
        for key, meeting in _that_meet(seats, chosen, shared).items():
            texts = BoardTexts(draft, key)
            for run_id in meeting:
                own = [name for name in by if folded(name) in columns[run_id]]
                written[run_id] = run_pages.write(seats[run_id], texts, own)
                advance(1)
            texts.finish()
        board_pages = BoardPages(pages, plotter, boards, written)
        for whole in boards:
            board_pages.write_board(whole)
        board_pages.write_index(main)
        shutil.copytree(Path(__file__).with_name("assets"), draft / "assets", copy_function=shutil.copyfile)
        has_text = (draft / "text").exists()
    if has_text:
        reporter.say(
            "The site holds source text, references and outputs. Before you publish it, check that you may, "
            "or add --without-text."
        )
    return {
        "index": str(out / "index.html"),
        "boards": len(boards),
        "runs": sorted(seats),
        "has_text": has_text,
    }


def _whole_boards(runs: BoardRuns) -> list[WholeBoard]:
    drafts = draft_boards(runs)
    boards = [draft.as_json(None) for draft in drafts]
    return [WholeBoard(board, draft.rows, boards) for board, draft in zip(boards, drafts, strict=True)]


def _seats(boards: Sequence[WholeBoard]) -> dict[int, Seat]:
    """By run. Its own board comes before one of shared questions."""
    seats: dict[int, Seat] = {}
    for whole in sorted(boards, key=lambda whole: whole.is_shared):
        for row in whole.board["rows"]:
            for place, run_id in enumerate(row["runs"]):
                seats.setdefault(run_id, Seat(whole, row, place))
    return seats


def _that_meet(ids: Iterable[int], runs: Sequence[Run], shared: Sequence[Shared]) -> dict[str, list[int]]:
    """The runs that can stand side by side: those of one board, or of boards that share a log's questions."""
    meetings = {one.whole[run.id].board: run.board for one in shared for run in one.runs}
    boards = {run.id: run.board for run in runs}
    found = defaultdict(list)
    for run_id in ids:
        found[meetings.get(boards[run_id], boards[run_id])].append(run_id)
    return {digest(board): own for board, own in found.items()}
