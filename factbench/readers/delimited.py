"""CSV and TSV files, as spreadsheets, scripts and people save them."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from factbench.errors import FactbenchError
from factbench.readers.files import MOST_CHARACTERS, format_of, lines_of, open_text
from factbench.readers.rows import Columns, Row
from factbench.text import counted

_LINES_BEFORE_HEADER = 50
_QUOTING_OPTION = "Say which with --set dataset.quoted=true or false, or save it as JSON Lines."


@dataclass(frozen=True)
class _Table:
    path: Path
    encoding: str
    delimiter: str
    header_line: int
    header: list[str]
    quoted: bool = True

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not blank, with its first line's number."""
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        with open_text(self.path, self.encoding) as file:
            lines = islice(lines_of(file, self.path), self.header_line, None)
            reader = csv.reader(
                lines, delimiter=self.delimiter, quoting=quoting, strict=True, skipinitialspace=True
            )
            line = self.header_line + 1
            try:
                for cells in reader:
                    if any(cell.strip() for cell in cells) and cells != self.header:
                        yield line, cells
                    line = self.header_line + reader.line_num + 1
            except csv.Error as error:
                raise FactbenchError(
                    f"{self.path}, line {line}: {error}. A field that opens with a quotation mark must close "
                    f"with one, double those inside it, and hold at most {MOST_CHARACTERS:,} characters."
                ) from error


def read_delimited(path: Path, columns: Columns, encoding: str, quoted: bool | None) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MOST_CHARACTERS))
    table = _find_header(path, columns, encoding)
    found = columns.locate(table.header, f"{path}, line {table.header_line},")
    if quoted is None:
        quoted = table.delimiter != "\t" or _is_quoted(table)
    width = max(index for index, name in enumerate(table.header) if name.strip()) + 1
    for line, cells in replace(table, quoted=quoted).rows():
        if len(cells) <= max(found.values()) or any(cell.strip() for cell in cells[width:]):
            raise FactbenchError(
                f"{path}, line {line}: it has {counted(len(cells), 'field')}, but the header has {width}. "
                f"Give each row one field per column, and put a field that holds {table.delimiter!r} "
                "in quotation marks."
            )
        yield columns.row(f"{path}, line {line}", table.header[:width], cells, found, flat=True)


def _find_header(path: Path, columns: Columns, encoding: str) -> _Table:
    """The first line that names the required columns, under the separator that gives it most columns."""
    delimiters = ",\t;|" if format_of(path) == ".csv" else "\t,;|"
    with open_text(path, encoding) as file:
        lines = [line[:MOST_CHARACTERS] for line in islice(lines_of(file, path), _LINES_BEFORE_HEADER)]
    tables = [
        _Table(path, encoding, mark, number, next(csv.reader([line], delimiter=mark, skipinitialspace=True)))
        for number, line in enumerate(lines, 1)
        for mark in delimiters
        if line.strip()
    ]
    if not tables:
        wanted = ", ".join(names[0] for names in columns.required.values())
        raise FactbenchError(f"{path} is empty. It needs a header row with {wanted}.")
    fitting = [table for table in tables if columns.fit(table.header)] or tables
    # A title such as "Source, 2024" can name a column too, but the real header names more of them.
    return max(fitting, key=lambda t: (columns.count(t.header), -t.header_line, len(t.header)))


def _is_quoted(table: _Table) -> bool:
    """Spreadsheets quote tab-separated fields; most corpora leave their quotation marks bare."""
    plain_rows, opens, bare, ragged = 0, False, False, False
    for _, cells in replace(table, quoted=False).rows():
        plain_rows += 1
        ragged |= len(cells) != len(table.header)
        opens |= any(cell.startswith('"') for cell in cells)
        bare |= any('"' in cell and not cell.startswith('"') for cell in cells)
    if not opens:
        return False
    try:
        quoted_rows = sum(1 for _ in table.rows())
    except FactbenchError:
        return False
    if not ragged and quoted_rows != plain_rows:
        raise FactbenchError(
            f"{table.path} has {quoted_rows} rows if quotation marks enclose its fields, and {plain_rows} "
            f"if they are text. {_QUOTING_OPTION}"
        )
    return ragged or not bare
