"""The commands that read the database."""

import json
import random
import sys
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.speed.harness import FACTBENCH, Result, Side, apart, command

SYSTEMS, EXAMPLES = 10, 3000
BOARD_RUNS, BOARDS, REPORT_RUNS = 1000, 4, 50
IMPORTS = [sys.executable, "-c", "import click, rich, sqlalchemy.orm"]
#: sacrebleu's test is not ours, so the two may differ where p is near 0.05.
CLEARLY_APART, CLEARLY_ALIKE = 0.005, 0.2


def paired_tests() -> Result:
    with TemporaryDirectory() as folder:
        references, outputs = apart(_score_systems, Path(folder)).answer
        ours = apart(_compare, Path(folder, "runs.db"), repeats=3)
        peer = apart(_paired_bootstrap, references, outputs)
    both = list(zip(ours.answer, peer.answer, strict=True))
    clear = [(p < 0.05) == (q < 0.05) for (_, p), (_, q) in both if not CLEARLY_APART < q < CLEARLY_ALIKE]
    agrees = all(clear) and all(abs(one - other) < 1e-4 for (one, _), (other, _) in both)
    same = sum((p < 0.05) == (q < 0.05) for (_, p), (_, q) in both)
    remark = f"equal differences in BLEU; the same verdict on {same} of {len(both)} pairs"
    return Result(
        f"Paired tests among {SYSTEMS} runs of {EXAMPLES:,} outputs", ours, peer, 50, agrees, remark
    )


def start() -> Result:
    ours, peer = apart(command, [FACTBENCH, "--help"], repeats=9), apart(command, IMPORTS, repeats=9)
    return Result("`--help`", ours, peer, 1, "leaderboard" in ours.answer, "", is_ceiling=True)


def leaderboard() -> Result:
    with TemporaryDirectory() as folder:
        apart(_fill, db := Path(folder, "runs.db"), BOARD_RUNS, BOARDS, False)
        ours = apart(command, [FACTBENCH, "leaderboard", "--all-metrics", "--db", db], repeats=9)
    remark = f"12 metrics, {BOARDS} boards, three seeds a row"
    is_whole = ours.answer.count("±") > 12 * BOARD_RUNS // 3
    peer = apart(command, IMPORTS, repeats=9)
    return Result(f"`leaderboard`, {BOARD_RUNS:,} runs", ours, peer, 3, is_whole, remark, is_ceiling=True)


def report() -> Result:
    with TemporaryDirectory() as folder:
        apart(_fill, db := Path(folder, "runs.db"), REPORT_RUNS, 1, True)
        ours = apart(
            command, [FACTBENCH, "report", "--out", Path(folder, "site"), "--db", db, "--format", "json"]
        )
        peer, written = apart(_show_all, db), json.loads(ours.answer)
        remark = f"index.html has {Path(written['index']).stat().st_size / 1e6:.2f} MB"
    work = f"`report`, {REPORT_RUNS} runs of 5,000 outputs"
    return Result(work, ours, peer, None, len(written["runs"]) == REPORT_RUNS, remark, is_ceiling=True)


def _fill(side: Side, *arguments: Any) -> None:
    from benchmarks.speed.made_up import fill

    fill(*arguments)


def _show_all(side: Side, db: Path) -> None:
    import factbench

    with side.timed():
        for run in factbench.list_runs(db=db):
            json.dumps(factbench.show(run["id"], db=db), indent=2)


def _score_systems(side: Side, folder: Path) -> tuple[list[str], list[list[str]]]:
    """Each system repeats a premise, with slightly more of its words lost than the one before."""
    import factbench
    from benchmarks.speed.materials import premises

    examples, rng = premises(EXAMPLES), random.Random(0)
    rows = [{"source": example.source, "reference": example.labelled[0][0]} for example in examples]
    (data := folder / "data.json").write_text(json.dumps(rows))
    outputs = []
    for number in range(SYSTEMS):
        lost = 0.1 + number / 200
        outputs.append(
            [" ".join("x" if rng.random() < lost else w for w in e.source.split()) for e in examples]
        )
        (file := folder / "outputs.txt").write_text("\n".join(outputs[-1]), "utf-8")
        factbench.score(data, file, f"system{number}", metrics=["bleu"], db=folder / "runs.db")
    return [row["reference"] for row in rows], outputs


def _compare(side: Side, db: Path) -> list[tuple[float, float]]:
    import factbench

    factbench.compare(1, 2, examples=0, db=db)  # its libraries are imported on first use
    with side.timed():
        found = [
            factbench.compare(*pair, examples=0, db=db) for pair in combinations(range(1, SYSTEMS + 1), 2)
        ]
    return [(one["scores"]["bleu"]["delta"], one["scores"]["bleu"]["p"]) for one in found]


def _paired_bootstrap(
    side: Side, references: list[str], outputs: list[list[str]]
) -> list[tuple[float, float]]:
    """Each call tests one system against all later ones."""
    from sacrebleu.metrics.bleu import BLEU
    from sacrebleu.significance import PairedTest

    systems, found = [(str(number), texts) for number, texts in enumerate(outputs)], []
    with side.timed():
        for first in range(SYSTEMS - 1):
            test = PairedTest(systems[first:], {"BLEU": BLEU(force=True)}, [references], "bs", n_samples=1000)
            baseline, *others = test()[1]["BLEU"]
            found += [(other.score - baseline.score, other.p_value) for other in others]
    return found
