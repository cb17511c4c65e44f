"""The axis on which a board's intervals are drawn, one in each row of its table."""

from dataclasses import dataclass

from matplotlib.ticker import MaxNLocator

from factbench.results.types import Board


@dataclass(frozen=True)
class Scale:
    #: The first and the last are its ends.
    ticks: list[float]

    @classmethod
    def of(cls, board: Board, column: str) -> "Scale":
        """A reference row that lies far off would squeeze the others together, so it may be left outside."""
        rows = [row for row in board["rows"] if column in row["scores"]]
        ends = {
            is_reference: [
                end
                for row in rows
                if row["reference_row"] == is_reference
                for end in (row["scores"][column]["low"], row["scores"][column]["high"])
            ]
            for is_reference in (False, True)
        }
        own = ends[False] or ends[True]
        reach = max(own) - min(own)
        near = [end for end in ends[True] if not reach or min(own) - reach <= end <= max(own) + reach]
        low, high = min(own + near), max(own + near)
        if high - low < 1e-6:
            low, high = (low - 1, high) if low >= 1 else (low, high + 1)
        ticks = list(map(float, MaxNLocator(3, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high)))
        first = max((n for n, tick in enumerate(ticks) if tick <= low), default=0)
        last = min((n for n, tick in enumerate(ticks) if tick >= high), default=len(ticks) - 1)
        return cls(ticks[first : last + 1])

    def holds(self, value: float) -> bool:
        return self.ticks[0] - 1e-6 <= value <= self.ticks[-1] + 1e-6

    def place(self, value: float) -> str:
        """As an SVG length, so that the plot stretches and its marks do not."""
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return f"{100 * min(max(share, 0), 1):.1f}%"
