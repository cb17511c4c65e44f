"""Timing one side of a comparison in a process of its own."""

import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

FACTBENCH = str(Path(sys.executable).with_name("factbench"))


@dataclass
class Side:
    """A function's answer, the time of its `timed` block, and its process's peak memory."""

    answer: Any = None
    seconds: float = 0.0
    gigabytes: float = 0.0

    @contextmanager
    def timed(self) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds = time.perf_counter() - started


@dataclass(frozen=True)
class Result:
    work: str
    ours: Side
    peer: Side
    #: The least speed-up; or with `is_ceiling`, the most times the peer's time.
    target: float | None
    #: Whether the answers agree, and any other condition holds.
    agrees: bool
    remark: str
    is_ceiling: bool = False

    @property
    def ratio(self) -> float:
        slowdown = self.ours.seconds / self.peer.seconds
        return slowdown if self.is_ceiling else 1 / slowdown

    @property
    def holds(self) -> bool:
        if self.target is None:
            return self.agrees
        return self.agrees and (self.ratio <= self.target if self.is_ceiling else self.ratio >= self.target)


def apart(work: Callable[..., Any], *arguments: Any, repeats: int = 1) -> Side:
    """Call `work(side, *arguments)` in a new process with an empty cache. Repeats give the median time."""
    sides = []
    for _ in range(repeats):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            sides.append(pool.submit(_measured, work, arguments).result())
    return Side(sides[-1].answer, median(s.seconds for s in sides), max(s.gigabytes for s in sides))


def command(side: Side, words: Sequence[Any]) -> str:
    """For `apart`: a whole process, and what it prints."""
    with side.timed():
        done = subprocess.run(list(map(str, words)), capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{words[0]} failed: {done.stderr[-2000:]}")
    return done.stdout


def _measured(work: Callable[..., Any], arguments: Sequence[Any]) -> Side:
    side = Side()
    with TemporaryDirectory() as scratch:
        os.environ |= {"FACTBENCH_CACHE": scratch, "FACTBENCH_DB": f"{scratch}/runs.db"}
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        side.answer = work(side, *arguments)
    who = resource.RUSAGE_CHILDREN if work is command else resource.RUSAGE_SELF
    side.gigabytes = resource.getrusage(who).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    return side
