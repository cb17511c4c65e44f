"""The folder that a site is written to. A new report replaces an older one, and touches nothing else."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from factbench.support.errors import FactbenchError, UsageError

#: What marks an index.html as a report's. The base template has it.
_MARK = b'<meta name="generator" content="factbench">'
_DRAFT = ".factbench-draft-"
_OWN_FILE = re.compile(
    r"index\.html|(run|examples)-\d+\.html|board-[0-9a-f]{32}\.html|assets/factbench[-\w]*\.(css|js)"
    r"|plots/[0-9a-f]{32}\.svg|text/(run-\d+|board-[0-9a-f]+)\.js"
)


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """Yields a draft folder. Once it is whole, the older report goes, with any text that it held."""
    try:
        older = _older_files(out)
        out.mkdir(parents=True, exist_ok=True)
        for stale in out.glob(f"{_DRAFT}*"):  # a killed report's, with its text
            shutil.rmtree(stale)
        with TemporaryDirectory(prefix=_DRAFT, dir=out) as name:
            yield (draft := Path(name))
            for path in older:
                path.unlink()
            # The index goes first, as it is what shows that the other files are ours.
            for path in [draft / "index.html", *(p for p in _files(draft) if p.name != "index.html")]:
                (target := out / path.relative_to(draft)).parent.mkdir(exist_ok=True)
                path.replace(target)
    except OSError as error:
        raise FactbenchError(
            f"Cannot write to {out}: {error.strerror or error}. Name another --out."
        ) from error


def _older_files(out: Path) -> list[Path]:
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out {out} is a file. Name a folder.")
    found = [path for path in _files(out) if _OWN_FILE.fullmatch(path.relative_to(out).as_posix())]
    index = out / "index.html"
    if found and not (index.is_file() and _MARK in index.read_bytes()):
        raise UsageError(f"--out {out}: {found[0]} is not part of a report. Name another folder.")
    return [path for path in found if path != index]


def _files(folder: Path) -> list[Path]:
    patterns = ("*", "assets/*", "plots/*", "text/*")
    return [path for pattern in patterns for path in folder.glob(pattern) if path.is_file()]
