"""Rows from JSON Lines, JSON, CSV, TSV, Parquet and Excel files.

To add a format, write a reader beside parquet.py, and add its suffix to `SUFFIXES` and `read_columns`.
Datasets, outputs and `check` then all read it. To write the format too, extend data/table_files.py. A format
that only one corpus has belongs to that dataset's plugin.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from factbench.data.readers.delimited import read_delimited
from factbench.data.readers.files import (
    UTF_8,
    WORKBOOKS,
    checked_encoding,
    format_of,
    is_gzipped,
    reading,
    text_of,
)
from factbench.data.readers.json_rows import read_json
from factbench.data.readers.objects import HeldTable, Origin
from factbench.data.readers.parquet import read_parquet
from factbench.data.readers.rows import Columns, Row
from factbench.data.readers.workbooks import read_workbook
from factbench.support.errors import FactbenchError

__all__ = ["SUFFIXES", "Row", "read_columns", "read_rows"]

_PACKED = (".parquet", *WORKBOOKS)
SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt", *_PACKED)
_JSON_ROWS = re.compile(r'\s*(\[\s*)?\{\s*"')


def read_rows(
    path: Path,
    required: Mapping[str, Sequence[str]],
    optional: Mapping[str, Sequence[str]] | None = None,
    *,
    encoding: str = UTF_8,
    quoted: bool | None = None,
    sheet: str | None = None,
) -> Iterator[Row]:
    """Read a file by its suffix. Each key of `required` and `optional` lists the names its column may have.

    A text format may be gzipped, as in train.jsonl.gz. A byte order mark beats `encoding`.
    `quoted` says whether quotation marks enclose the fields of a delimited file. Left out, it is worked
    out for tab-separated files, and assumed for the rest.
    `sheet` is needed only if several sheets of a workbook have the required columns.

    Column names match in any letter case. The header may follow a title, within the first 50 lines. The
    separator may be a comma, a semicolon, a bar or a tab. A row that equals the header is refused.

    In a workbook, a whole number is read without a point, and a date as 2024-05-01. A formula gives its saved
    result. A cell with an error, or a formula without a result, is refused.
    """
    return read_columns(path, Columns(required, optional or {}), checked_encoding(encoding), quoted, sheet)


def read_columns(
    path: Origin,
    columns: Columns,
    encoding: str,
    quoted: bool | None = None,
    sheet: str | None = None,
    suffix: str | None = None,
) -> Iterator[Row]:
    """`suffix` stands in for the file's own."""
    if isinstance(path, HeldTable):
        yield from path.rows(columns)
        return
    suffix = suffix or format_of(path)
    with reading(path):
        if suffix not in SUFFIXES or (suffix in _PACKED and is_gzipped(path)):
            raise FactbenchError(
                f"{path}: cannot read this kind of file. Save it as one of {', '.join(SUFFIXES)}."
            )
        if suffix == ".parquet":
            yield from read_parquet(path, columns)
        elif suffix in WORKBOOKS:
            yield from read_workbook(path, columns, sheet)
        elif "json" in suffix or (suffix == ".txt" and _JSON_ROWS.match(next(text_of(path, encoding), ""))):
            yield from read_json(path, columns, encoding)
        else:
            yield from read_delimited(path, columns, encoding, quoted)
