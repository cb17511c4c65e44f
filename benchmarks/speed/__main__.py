"""Prints a table of the comparisons, and exits with 1 if one misses its target."""

import importlib
import sys

from benchmarks.speed.harness import Result, Side

#: By row, its module. Each is loaded when needed, as a new process inherits this one's peak memory.
ROWS = {
    "nli_pairs": "judging",
    "nli_articles": "judging",
    "grounded_answers": "grounding",
    "grounded_scaling": "grounding",
    "faithful_restatements": "faithful",
    "faithful_answers": "faithful",
    "self_bleu": "surface",
    "rouge": "surface",
    "scaling": "surface",
    "paired_tests": "store",
    "start": "store",
    "leaderboard": "store",
    "report": "store",
    "report_scaling": "large_report",
    "training": "training",
    "generation": "generation",
    "endpoint": "endpoint",
}


def spent(side: Side) -> str:
    return f"{side.seconds:.3g} s, {side.gigabytes:.2f} GB"


def line(result: Result) -> str:
    ratio = f"{result.ratio:.3g} times {'the time' if result.is_ceiling else 'as fast'}"
    target = "" if result.target is None else f"{'≤' if result.is_ceiling else '≥'} {result.target:g}"
    target += "" if result.holds else ", **missed**" if result.agrees else ", **disagrees**"
    cells = [result.work, spent(result.ours), spent(result.peer), ratio, target, result.remark]
    return f"| {' | '.join(cells)} |"


def main(names: list[str]) -> bool:
    for name in set(names) - set(ROWS):
        sys.exit(f"There is no row {name}. Choices: {', '.join(ROWS)}.")
    print("| Work | factbench | Peer | Ratio | Target | Check |\n|---|--:|--:|---|---|---|", flush=True)
    all_hold = True
    for name in names or ROWS:
        result = getattr(importlib.import_module(f"benchmarks.speed.{ROWS[name]}"), name)()
        print(line(result), flush=True)
        all_hold &= result.holds
    return all_hold


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
