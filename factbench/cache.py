"""The folder of checkpoints and caches. Anything in it may be deleted at any time."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from factbench.errors import FactbenchError
from factbench.reporting import Reporter


def cache_folder(*parts: str) -> Path:
    folder = (
        Path(os.environ.get("FACTBENCH_CACHE") or user_cache_path("factbench")).expanduser().joinpath(*parts)
    )
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FactbenchError(
            f"Cannot make the cache folder {folder}: {error.strerror}. Set FACTBENCH_CACHE to another."
        ) from error
    return folder


@contextmanager
def locked_folder(
    kind: str, key: str, reporter: Reporter, doing: str = "training the same model"
) -> Iterator[Path]:
    """A folder that one process uses at a time; a second waits, and then finds the work done."""
    lock = FileLock(cache_folder(kind) / f"{key}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        reporter.say(f"Waiting for another run that is {doing}.")
        lock.acquire()
    try:
        yield cache_folder(kind, key)
    finally:
        lock.release()
