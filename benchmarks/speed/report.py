"""Times `factbench report` on 50 runs of 5,000 outputs, beside reading the same runs as JSON."""

import json
import random
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import factbench
from factbench.estimation import Estimator
from factbench.hashing import board_hash
from factbench.store import DONE, Database, Run, Score
from factbench.store.recording import Recorder
from factbench.verdict_cache import as_json

RUNS, EXAMPLES, SAMPLES, CURVES = 50, 1000, 5, 15
METRICS = ["factual", "copy_rate", "self_bleu2", *(f"metric{number}" for number in range(9))]
SETTINGS = {"dataset": "made up", "limit": 0, "preset": None, "judge": None, "set": {}, "options": {}}


def fill(database: Database) -> None:
    """With made-up runs of the size and shape of fa_cvae's on mnli."""
    rng = random.Random(0)

    def text(words: int) -> str:
        return " ".join(f"w{rng.randrange(9000)}" for _ in range(words))

    examples = [
        factbench.Example(str(n), text(10 + n % 30), (text(10),), group=str(n % 5)) for n in range(EXAMPLES)
    ]
    figures = Estimator(examples).figures([[100 * rng.random()] for _ in examples], lambda s, n: s[0] / n)
    verdicts = [as_json(factbench.Verdict(s, (factbench.Claim((0, 40), s, (0, 50)),))) for s in (0.1, 0.9)]
    for number in range(RUNS):
        run = Run(system=f"system{number}", dataset="made up", split="test", n=EXAMPLES, samples=SAMPLES)
        run.board, run.configuration, run.reference_row = board_hash(examples), str(number), False
        run.settings = SETTINGS | {"metrics": METRICS, "chose_metrics": False}
        recorder = Recorder.start(database, run)
        recorder.add_outputs(0, examples, [[text(10) for _ in range(SAMPLES)] for _ in examples])
        recorder.add_verdicts("judge", {n: rng.choices(verdicts, k=SAMPLES) for n in range(EXAMPLES)})
        names = ["kl", *map(str, range(CURVES - 1))]
        recorder.add_curve_points((name, step, rng.random()) for name in names for step in range(100))
        for name in METRICS:
            about = {"higher_is_better": True, "bounds": [0, 100], "self_judged": False, "warnings": []}
            recorder.add_score(Score(metric=name, signature=name, **about, **figures))
        recorder.update(status=DONE, provenance={"judge": "judge"})


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        db, site = Path(scratch, "runs.db"), Path(scratch, "site")
        fill(Database(db))
        started = time.perf_counter()
        for run_id in range(1, RUNS + 1):
            json.dumps(factbench.show(run_id, db=db), indent=2)
        peer, started = time.perf_counter() - started, time.perf_counter()
        subprocess.run([sys.executable, "-m", "factbench", "report", "--out", site, "--db", db], check=True)
        ours, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        print(f"report: {ours:.1f} s, {usage.ru_utime:.1f} s of CPU, {usage.ru_maxrss / 1e6:.2f} GB")
        print(f"show as JSON: {peer:.1f} s; report takes {ours / peer:.1f} times as long")
        print(f"index.html: {(site / 'index.html').stat().st_size / 1e6:.2f} MB")
