"""Rows from JSON Lines, JSON, CSV, TSV and Parquet files."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from factbench.errors import FactbenchError
from factbench.readers.delimited import read_delimited
from factbench.readers.files import MOST_BYTES, format_of, is_gzipped, reading
from factbench.readers.json_rows import read_json
from factbench.readers.rows import Columns, Row

__all__ = ["SUFFIXES", "Row", "read_columns", "read_rows"]

SUFFIXES = (".parquet", ".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt")


def read_rows(
    path: Path,
    required: Mapping[str, Sequence[str]],
    optional: Mapping[str, Sequence[str]] | None = None,
    *,
    encoding: str = "utf-8-sig",
    quoted: bool | None = None,
) -> Iterator[Row]:
    """Read a file by its suffix. Each key of `required` and `optional` lists the names its column may have.

    A text format may be gzipped, as in train.jsonl.gz.
    `quoted` says whether quotation marks enclose the fields of a delimited file. Left out, it is worked
    out for tab-separated files, and assumed for the rest.
    """
    return read_columns(path, Columns(required, optional or {}), encoding, quoted)


def read_columns(path: Path, columns: Columns, encoding: str, quoted: bool | None) -> Iterator[Row]:
    suffix = format_of(path)
    if suffix not in SUFFIXES or (suffix == ".parquet" and is_gzipped(path)):
        raise FactbenchError(
            f"{path}: cannot read this kind of file. Save it as one of {', '.join(SUFFIXES)}."
        )
    with reading(path, encoding):
        if suffix == ".parquet":
            yield from _read_parquet(path, columns)
        elif "json" in suffix:
            yield from read_json(path, columns, encoding)
        else:
            yield from read_delimited(path, columns, encoding, quoted)


def _read_parquet(path: Path, columns: Columns) -> Iterator[Row]:
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            if sum(group.total_byte_size for group in groups) > MOST_BYTES:
                raise FactbenchError(f"{path} unpacks to over the limit of {MOST_BYTES >> 30} GiB. Split it.")
            names = file.schema_arrow.names
            if not columns.keeps_all:
                names = [names[index] for index in sorted({*columns.locate(names, str(path)).values()})]
            found = columns.locate(names, str(path))
            batches = file.iter_batches(4096, columns=names)
            for number, values in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
                if any(value is not None for value in values.values()):
                    yield columns.row(f"{path}, row {number}", names, [values[name] for name in names], found)
    except pyarrow.ArrowException as error:
        raise FactbenchError(
            f"{path} is not a whole Parquet file ({error}). Copy or save it again."
        ) from error
