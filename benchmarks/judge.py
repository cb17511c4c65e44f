"""Audits a judge on QAGS and BEGIN, with the parts that the default was chosen on apart from the rest.

    python benchmarks/judge.py [judge.KEY=VALUE]...

FACTBENCH_DATA needs qags/{cnndm,xsum}.jsonl, which are data/mturk_*.jsonl from the GitHub repository
W4ngatang/qags, and begin/begin_{dev,test}_wow.tsv from google/BEGIN-dataset.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import factbench

DATA = Path(os.environ["FACTBENCH_DATA"])


def label_files(scratch: Path) -> Iterator[tuple[str, Path]]:
    for name in ("cnndm", "xsum"):
        whole = DATA / "qags" / f"{name}.jsonl"
        yield f"QAGS {name}", whole
        lines = whole.read_bytes().splitlines(keepends=True)
        for half, part in (("first", lines[: len(lines) // 2]), ("second", lines[len(lines) // 2 :])):
            (path := scratch / f"{name}-{half}.jsonl").write_bytes(b"".join(part))
            yield f"QAGS {name}, {half} half", path
    for split in ("dev", "test"):
        yield f"BEGIN {split}", DATA / "begin" / f"begin_{split}_wow.tsv"


def auc(figures: dict[str, Any]) -> str:
    return "{auc:.1f} ({auc_low:.1f} to {auc_high:.1f})".format(**figures)


if __name__ == "__main__":
    options = dict(argument.split("=", 1) for argument in sys.argv[1:])
    print("| Labels | Texts | nli | Word overlap | Gain | Threshold | Balanced accuracy | Texts a second |")
    with TemporaryDirectory() as scratch:
        for name, path in label_files(Path(scratch)):
            found = factbench.audit(path, options=options)
            gain = "{delta:+.1f} ({low:+.1f} to {high:+.1f})".format(**found["auc_gain"])
            cells = [name, f"{found['n']:,}", auc(found), auc(found["baseline"]), gain, found["threshold"]]
            speed = f"{found['texts_per_second']:.0f}" if found["texts_per_second"] else "cached"
            print("|", " | ".join(map(str, [*cells, f"{found['balanced_accuracy']:.1f}", speed])), "|")
