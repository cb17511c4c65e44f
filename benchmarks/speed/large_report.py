"""How the report's time and size grow with the runs of one board.

Each run has a row of its own, and all are of one system. That is the worst case, as ranking tests every pair
of rows.
"""

import random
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
    import factbench
    from factbench.plugin.hashing import board_hash, example_hash
    from factbench.plugin.verdict_json import as_json
    from factbench.stats.estimation import Estimator
    from factbench.store import DONE, Database, Run, Score
    from factbench.store.recording import Recorder

    rng, database = random.Random(0), Database(db)

    def text(words: int) -> str:
        return " ".join(f"w{rng.randrange(9000)}" for _ in range(words))

    examples = [factbench.Example(str(n), text(20 + n)) for n in range(EXAMPLES)]
    estimator, board = Estimator(examples), board_hash(map(example_hash, examples))
    figures = [
        estimator.figures([[rng.uniform(0, 100)] for _ in examples], lambda sums, count: sums[0] / count)
        for _ in range(100)
    ]
    verdicts = [as_json(factbench.Verdict(s, (factbench.Claim((0, 40), s, (0, 50)),))) for s in (0.1, 0.9)]
    settings = {"dataset": "set", "limit": 0, "preset": None, "judge": None, "metrics": METRICS}
    about = {"higher_is_better": True, "bounds": [0, 100], "self_judged": False, "warnings": []}
    for number in numbers:
        run = Run(system="system", dataset="set", split="test", n=EXAMPLES, samples=1, seed=1)
        run.board, run.configuration, run.reference_row = board, str(number), False
        run.settings = settings | {
            "chose_metrics": False,
            "set": {"size": number},
            "options": {"size": number},
        }
        recorder = Recorder.start(database, run)
        recorder.add_outputs(0, examples, [[text(10)] for _ in examples])
        recorder.add_verdicts("judge", {n: [rng.choice(verdicts)] for n in range(EXAMPLES)})
        with database.writing() as session:
            session.add_all(
                Score(run_id=run.id, metric=name, signature=name, **about, **rng.choice(figures))
                for name in METRICS
            )
        recorder.update(status=DONE, provenance={"judge": "judge"})
        recorder.stop()
