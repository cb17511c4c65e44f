"""Bootstrap replicates of a score, drawn alike for every run on a board."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from factbench.plugin.hashing import board_hash
from factbench.plugin.own_examples import board_key, unit_of
from factbench.plugin.values import Example

#: Stored replicates are paired by this scheme. To change the draws, add a scheme; never edit one.
SCHEME = 1
REPLICATES = 999
Floats = NDArray[np.floating[Any]]
#: A metric's statistics for each example; None where it has none.
Rows = Sequence[Sequence[float] | None]
Reduce = Callable[[Any, int], float]


def draw_counts(board: str, replicate: int, sources: int) -> NDArray[np.intp]:
    """How often each source is drawn. SHAKE-256 gives the same numbers under any library version."""
    stream = hashlib.shake_256(f"factbench bootstrap {SCHEME} {board} {replicate}".encode()).digest(
        8 * sources
    )
    return np.bincount((np.frombuffer(stream, "<u8") % np.uint64(sources)).astype(np.intp), minlength=sources)


class Resampler:
    """Resamples sources, each with all its rows. Nothing depends on the examples' order."""

    def __init__(self, examples: Sequence[Example]) -> None:
        sources = list(map(unit_of, examples))
        self.hashes = list(map(board_key, examples, sources))
        self.board = board_hash(self.hashes)
        numbers = {source: number for number, source in enumerate(sorted(set(sources)))}
        self.source_of = [numbers[source] for source in sources]
        self._sources = len(numbers)

    def estimate(self, rows: Rows, reduce: Reduce) -> tuple[float, Floats]:
        """The score and its replicates. A replicate that cannot be computed is NaN."""
        return self.estimate_parts(rows, reduce, [range(len(rows))], REPLICATES)[0]

    def estimate_parts(
        self, rows: Rows, reduce: Reduce, parts: Sequence[Sequence[int]], count: int
    ) -> list[tuple[float, Floats]]:
        """The same for each part of the examples, which must hold a scored one."""
        sums = [self._by_source(rows, part) for part in parts]
        replicates = np.full((len(parts), count), np.nan)
        with np.errstate(all="ignore"):
            values = [_reduced(by_source.sum(0), reduce) for _, by_source in sums]
            for number in range(count):
                counts = draw_counts(self.board, number, self._sources)
                for index, (sources, by_source) in enumerate(sums):
                    replicates[index, number] = _reduced(counts[sources] @ by_source, reduce)
        replicates[~np.isfinite(replicates)] = np.nan
        return list(zip(values, replicates, strict=True))

    def _by_source(self, rows: Rows, part: Sequence[int]) -> tuple[NDArray[np.intp], Floats]:
        """The sources with a scored row, and the sums of their rows. The last column counts the rows."""
        scored = sorted((self.source_of[i], [*row, 1.0]) for i in part if (row := rows[i]) is not None)
        sources, starts = np.unique([source for source, _ in scored], return_index=True)
        return sources, np.add.reduceat(np.array([row for _, row in scored]), starts)


def _reduced(totals: Floats, reduce: Reduce) -> float:
    return float(reduce(totals[:-1], int(totals[-1]))) if totals[-1] else np.nan


def percentile_interval(value: float, replicates: Floats) -> tuple[float, float]:
    """The central 95% of the replicates, widened if need be to hold the score."""
    low, high = np.nanpercentile(replicates, [2.5, 97.5])
    return min(float(low), value), max(float(high), value)


def pack(value: float, replicates: Floats) -> bytes:
    """As differences from the score, which float32 holds with digits to spare."""
    return (replicates - value).astype("<f4").tobytes()


def unpack(packed: bytes) -> Floats:
    """Each replicate's difference from the score."""
    return np.frombuffer(packed, "<f2" if len(packed) == 2 * REPLICATES else "<f4").astype(float)


def shortened(packed: bytes) -> bytes:
    """In float16, for the published results. That moves an interval by far less than the draws do."""
    deviations = unpack(packed)
    too_large = np.abs(deviations) > np.finfo("<f2").max
    return packed if too_large.any() else deviations.astype("<f2").tobytes()
