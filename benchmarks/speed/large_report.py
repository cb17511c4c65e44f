"""How the report's time and size grow with the runs of one board.

Each run has a row of its own, and all are of one system. That is the worst case, as ranking tests every pair
of rows.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.harness import Result, Side, apart

FEW, MANY, MOST_TIMES = 200, 1000, 6
EXAMPLES = 40
METRICS = ["faithful", "hallucination_rate", "factual", "copy_rate", "length"]


def report_scaling() -> Result:
    with TemporaryDirectory() as folder:
        sides, db = [], Path(folder, "runs.db")
        for numbers in (range(FEW), range(FEW, MANY)):
            apart(_add_runs, db, numbers)
            sides.append(apart(_report, db, Path(folder, f"site{numbers.stop}")))
    few, many = sides
    growth = many.answer / few.answer
    remark = (
        f"CPU time; {many.answer / 1e6:.1f} MB against {few.answer / 1e6:.1f}, or {growth:.2f} times the size"
    )
    work = f"`report`, {MANY:,} runs of one board against {FEW}"
    return Result(work, many, few, MOST_TIMES, growth <= MOST_TIMES, remark, is_ceiling=True)


def _report(side: Side, db: Path, out: Path) -> int:
    """The site's size. Loading the libraries is not timed, since that would flatter the ratio."""
    import factbench

    factbench.report(out, runs=[1, 2], db=db)
    started = time.process_time()
    factbench.report(out, db=db)
    side.seconds = time.process_time() - started
    return sum(path.stat().st_size for path in out.rglob("*") if path.is_file())


def _add_runs(side: Side, db: Path, numbers: range) -> None:
    from benchmarks.speed.made_up import MadeUpBoard
    from factbench.store import Run

    board = MadeUpBoard(db, "set", EXAMPLES, METRICS, [100] * 100)
    for number in numbers:
        options = {"size": number}
        run = Run(system="system", configuration=str(number), seed=1, samples=1)
        board.record(run, {"set": options, "options": options}, with_text=True)
