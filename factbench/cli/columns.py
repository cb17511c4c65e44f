"""A table of known widths. rich's own takes seconds to measure the thousands of cells in a large board."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

_GAP = "  "
_BOLD = Style(bold=True)


@dataclass(frozen=True)
class Column:
    """Its texts must each be one printable line."""

    heading: str
    cells: Sequence[str]
    is_figures: bool = False
    bold: Sequence[bool] = ()
    most_width: int | None = None

    @cached_property
    def width(self) -> int:
        whole = max(map(cell_len, [self.heading, *self.cells]))
        return min(whole, self.most_width or whole)

    def within(self, width: int) -> "Column":
        return self if self.width <= width else replace(self, most_width=width)

    def lines(self, text: str, terminal: Console) -> list[str]:
        """Folded and padded to the column's width."""
        spare = self.width - cell_len(text)
        if spare >= 0:
            return [" " * spare + text if self.is_figures else text + " " * spare]
        parts = Text(text).wrap(terminal, self.width, overflow="fold")
        return [line for part in parts for line in self.lines(part.plain.rstrip(), terminal)]


def width_of(columns: Sequence[Column]) -> int:
    return sum(column.width for column in columns) + len(_GAP) * (len(columns) - 1)


def fitted(
    first: Sequence[Column], again: Sequence[Column], figures: Sequence[Column], width: int
) -> list[list[Column]]:
    """Tables that keep to `width`. The first begins with `first`, and each further one with `again`."""
    tables = [list(first)]
    for number, column in enumerate(figures):
        if number and width_of([*tables[-1], column]) > width:
            tables.append(list(again))
        # A heading may wrap, and a figure may not.
        least = max(map(len, column.cells))
        tables[-1].append(column.within(max(column.width + width - width_of([*tables[-1], column]), least)))
    return tables


def print_columns(columns: Sequence[Column], terminal: Console, is_ruled: bool = True) -> None:
    def row(texts: Sequence[str], bold: Sequence[bool]) -> Iterator[Segment]:
        folded = [column.lines(text, terminal) for column, text in zip(columns, texts, strict=True)]
        for parts in zip_longest(*folded):
            for number, (column, part, is_bold) in enumerate(zip(columns, parts, bold, strict=True)):
                yield Segment(_GAP * (number > 0) + (part or " " * column.width), _BOLD if is_bold else None)
            yield Segment.line()

    rule = "-" if terminal.options.ascii_only else "─"
    segments = list(row([c.heading for c in columns], [True] * len(columns)))
    if is_ruled:
        segments.append(Segment(rule * width_of(columns) + "\n"))
    for number, texts in enumerate(zip(*(column.cells for column in columns), strict=True)):
        segments += row(texts, [bool(column.bold) and column.bold[number] for column in columns])
    terminal.print(Segments(segments), crop=False)
