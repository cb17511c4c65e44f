"""The demo's report. The user named no folder for it, so it replaces nothing but an earlier demo's."""

import hashlib
import io
from collections.abc import Sequence
from contextlib import redirect_stderr
from itertools import count
from pathlib import Path

import factbench
from factbench.store import Database

_FOLDER = "demo-report"
#: It holds the hash of the demo's index. So a report that the user later writes there counts as theirs.
_STAMP = ".factbench-demo"


def write_demo_report(runs: Sequence[int], db: str | None) -> Path:
    """Returns the page to open. It lies beside the database, where the demo is known to be able to write."""
    names = (_FOLDER if number == 1 else f"{_FOLDER}-{number}" for number in count(1))
    folder = next(filter(_is_free, map(Database(db).path.with_name, names)))
    with redirect_stderr(io.StringIO()):  # its advice on publishing private text does not fit made-up text
        index = Path(factbench.report(folder, runs=runs, db=db)["index"])
    (folder / _STAMP).write_bytes(_hash_of_index(folder))
    return index


def _is_free(folder: Path) -> bool:
    try:
        return (folder / _STAMP).read_bytes() == _hash_of_index(folder)
    except OSError:
        return not (folder.is_symlink() or folder.exists())


def _hash_of_index(folder: Path) -> bytes:
    return hashlib.sha256((folder / "index.html").read_bytes()).hexdigest().encode()
