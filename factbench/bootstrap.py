"""Bootstrap replicates of a score, drawn alike for every run on a board."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from factbench.hashing import board_hash, example_hash, source_hash
from factbench.records import Example

#: Stored replicates are paired by this scheme. To change the draws, add a scheme; never edit one.
SCHEME = 1
REPLICATES = 999
Floats = NDArray[np.floating[Any]]


def draw_counts(board: str, replicate: int, sources: int) -> NDArray[np.intp]:
    """How often each source is drawn. SHAKE-256 gives the same numbers under any library version."""
    stream = hashlib.shake_256(f"factbench bootstrap {SCHEME} {board} {replicate}".encode()).digest(
        8 * sources
    )
    return np.bincount((np.frombuffer(stream, "<u8") % np.uint64(sources)).astype(np.intp), minlength=sources)


class Resampler:
    """Resamples sources, each with all its rows. Nothing depends on the examples' order."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.board = board_hash(examples)
        self.hashes = list(map(example_hash, examples))
        sources = list(map(source_hash, examples))
        numbers = {source: number for number, source in enumerate(sorted(set(sources)))}
        self.source_of = [numbers[source] for source in sources]
        self._sources = len(numbers)

    def estimate(
        self, rows: Sequence[Sequence[float] | None], reduce: Callable[[Any, int], float]
    ) -> tuple[float, Floats]:
        """The score and its replicates. A replicate that cannot be computed is NaN."""
        scored = sorted(
            (self.source_of[index], [*row, 1.0]) for index, row in enumerate(rows) if row is not None
        )
        by_source = np.zeros((self._sources, len(scored[0][1])))
        np.add.at(by_source, [source for source, _ in scored], [row for _, row in scored])
        replicates = np.full(REPLICATES, np.nan)
        with np.errstate(all="ignore"):
            value = float(reduce(by_source.sum(0)[:-1], len(scored)))
            for number in range(REPLICATES):
                totals = draw_counts(self.board, number, self._sources) @ by_source
                if totals[-1]:
                    replicates[number] = reduce(totals[:-1], int(totals[-1]))
        replicates[~np.isfinite(replicates)] = np.nan
        return value, replicates


def percentile_interval(value: float, replicates: Floats) -> tuple[float, float]:
    """The central 95% of the replicates, widened if need be to hold the score."""
    low, high = np.nanpercentile(replicates, [2.5, 97.5])
    return min(float(low), value), max(float(high), value)


def pack(value: float, replicates: Floats) -> bytes:
    """As differences from the score, which float32 holds with digits to spare."""
    return (replicates - value).astype("<f4").tobytes()


def unpack(packed: bytes) -> Floats:
    """Each replicate's difference from the score."""
    return np.frombuffer(packed, "<f4").astype(float)
