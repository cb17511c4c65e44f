"""The page: for each paper, how our experiment differs, its claims, and its tables."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.results_page import claims, ragtruth
from benchmarks.results_page.measured import Measured, score_wanted
from benchmarks.results_page.papers import Paper, PrintedRow, PrintedTable, read_paper
from benchmarks.results_page.tables import figure, markdown

PAPERS = ("fa-cvae", "verification-rl", "ced")
_OPENING = f"""# The papers' tables

<!-- Written from results.db by `python -m benchmarks.results_page`. Edit the files there. -->

These are the figures behind [Results](results.md). Each cell has our figure with its 95% interval, and
the paper's in brackets. The two are never of the same experiment, and each section says why.
A figure has no interval where all examples agree.

Our runs use the `quick` preset, unless a row names another. `factbench leaderboard --published --all` has
every metric. In a clone, `factbench show RUN --db results.db` gives a run's command and hardware.

Each claim of a paper is checked by paired tests:

- It **does not hold** if one test's 95% interval rules out any gain, or half of the paper's gain.
- Otherwise it **holds** if every test is significant in its favour.
- Otherwise it **cannot be told**.

Either verdict needs {claims.LEAST_SEEDS} seeds a side, since one seed compares two trained models and not two
methods. Beside each verdict is the weakest of the tests that decide it, or that keep it open.
"""


def page(db: Path) -> str:
    measured = Measured(db)
    papers = (part for name in PAPERS for part in _section(read_paper(name), measured))
    return "\n".join([_OPENING, *papers, *ragtruth.section(db)])


def _section(paper: Paper, measured: Measured) -> Iterator[str]:
    yield f"## {paper['title']}\n\n```sh\nfactbench sweep benchmarks/{paper['suite']} --workers 2\n```\n"
    yield paper["differences"]
    yield markdown(["Claim", "Here", "Test"], claims.lines_of(paper, measured), 3)
    for table in paper["tables"]:
        yield f"### {table['title']}\n"
        yield from filter(None, [table.get("about")])
        rows = [_row(paper, table, row, measured) for row in table["rows"]]
        yield markdown(["System", "Seeds", *table["columns"]], rows, 1)


def _row(paper: Paper, table: PrintedTable, row: PrintedRow, measured: Measured) -> list[str]:
    found = measured.find(table, row["run"])
    printed = row["figures"].split() if "figures" in row else ["-"] * len(table["columns"])
    cells = []
    for column, theirs in zip(table["columns"], printed, strict=True):
        score = found and found.score(*score_wanted(paper, table, column))
        ours = figure(score, len(found.row["runs"])) if found and score else "–"
        cells.append(ours if theirs == "-" else f"{ours} ({theirs})")
    name = f"`{row['run'].split()[0] if '/' in row['run'] else row['run']}`"  # models' names are long
    notes = [row.get("printed") or row.get("note")]
    if found and found.board["n"] < measured.largest(table):
        notes.append(f"on {found.board['n']:,} inputs")
    seeds = str(len(found.row["runs"])) if found else "**not run**"
    return [", ".join([name, *filter(None, notes)]), seeds, *cells]
