"""Writes the published results.db from today's database, as `python -m benchmarks.publish`."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import factbench
from factbench.stats.bootstrap import shortened

MOST_BYTES = 10_000_000
SLICE_DIGITS = 5


def publish(out: Path) -> None:
    """No command writes to the published file, so the export is made beside it."""
    new = out.with_name(f"{out.name}.new")
    factbench.export(new, without_text=True, force=True)
    with closing(sqlite3.connect(new, isolation_level=None)) as connection:
        connection.create_function("shortened", 1, shortened)
        connection.create_function("rounded", 1, _rounded)
        connection.execute("UPDATE scores SET replicates = shortened(replicates), slices = rounded(slices)")
        # A page of the usual 4 KB would hold one score, and stay a third empty.
        connection.executescript("PRAGMA page_size = 16384; VACUUM")
    if (size := new.stat().st_size) > MOST_BYTES:
        raise SystemExit(f"{new} has {size:,} bytes, and the limit is {MOST_BYTES:,}. Delete some runs.")
    new.replace(out)


def _rounded(slices: str | None) -> str | None:
    if slices is None:
        return None
    short = json.loads(slices, parse_float=lambda number: float(f"{float(number):.{SLICE_DIGITS}g}"))
    return json.dumps(short, separators=(",", ":"))


if __name__ == "__main__":
    publish(Path("results.db"))
