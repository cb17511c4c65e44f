"""A file of outputs that some other program wrote, matched to the examples."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from factbench.errors import FactbenchError, UsageError
from factbench.readers import SUFFIXES, read_rows
from factbench.readers.files import encoding_flag, format_of, lines_of, open_text, reading
from factbench.readers.rows import MissingColumn, Row
from factbench.records import Example
from factbench.text import counted

_JSON_ROW = re.compile(r'\{.*"outputs?"\s*:.*\}', re.IGNORECASE)
_SEE_INPUTS = "`factbench inputs`, with the same --dataset, --split and --limit, lists what is expected."


def read_outputs(
    path: Path,
    selected: Sequence[Example],
    whole: Sequence[Example],
    unpooled: Sequence[Example] = (),
    encoding: str | None = None,
    column: str | None = None,
) -> list[tuple[str, ...]]:
    """The samples for each selected example.

    The file may cover those alone, the whole split, or its rows before their references were pooled.
    """
    unpooled = unpooled or whole
    with encoding_flag(path, encoding or "utf-8") as codec:
        if format_of(path) in set(SUFFIXES) - {".txt"}:
            rows = _table(path, codec, column)
        elif column:
            raise UsageError(
                f"--output-column is for a table, and {path} is read as one output a line. Drop it."
            )
        else:
            rows = _lines(path, codec, {len(selected), len(whole), len(unpooled)})
            _refuse_a_table(path, rows, unpooled)
    if any("id" in row.values for row in rows):
        by_id = _by_id(rows, unpooled)
    else:
        by_id = _by_order(path, rows, selected, whole, unpooled)
    missing = [example.id for example in selected if example.id not in by_id]
    if missing:
        raise FactbenchError(
            f"{path} answers {len(selected) - len(missing):,} of {counted(len(selected), 'example')}; "
            f"the first id without one is {missing[0]!r}. Give a failed output as empty text. {_SEE_INPUTS}"
        )
    outputs = [tuple(by_id[example.id]) for example in selected]
    for example, texts in zip(selected, outputs, strict=True):
        if len(texts) != len(outputs[0]):
            raise FactbenchError(
                f"{path} has {counted(len(outputs[0]), 'output')} for id {selected[0].id!r} but {len(texts)} "
                f"for id {example.id!r}. Give every id the same number."
            )
    return outputs


def _table(path: Path, encoding: str, column: str | None) -> list[Row]:
    try:
        return list(
            read_rows(
                path,
                {"output": [column] if column else ["output", "outputs"]},
                {"id": ["id"], "source": ["source"]},
                encoding=encoding,
            )
        )
    except MissingColumn as error:
        raise FactbenchError(f"{error} Name the column of texts with --output-column.") from error


def _refuse_a_table(path: Path, rows: Sequence[Row], whole: Sequence[Example]) -> None:
    """Ids and JSON keys would be scored as words."""
    lines = [row.text("output") for row in rows if row.text("output")]
    ids = {example.id for example in whole} | {"id"}
    if lines and all(_JSON_ROW.fullmatch(line) for line in lines):
        raise FactbenchError(f"{path} holds JSON rows, not one output a line. Rename it to end in .jsonl.")
    if any("\t" in line for line in lines) and all(line.partition("\t")[0] in ids for line in lines):
        raise FactbenchError(
            f"Each line of {path} starts with an id. Save it as .tsv, under a header of id and output."
        )


def _outputs(row: Row, example: Example) -> list[str]:
    """A row's samples. If it repeats its source, that must be the example's."""
    if row.text("source") and row.text("source").split() != example.source.split():
        raise FactbenchError(
            f"{row.where}: its source is not that of example {example.id!r}, so the rows may be in another "
            f"order. If they are right, remove the source column. {_SEE_INPUTS}"
        )
    return row.texts("output") or [""]


def _lines(path: Path, encoding: str, expected: set[int]) -> list[Row]:
    with reading(path, encoding), open_text(path, encoding) as file:
        lines = [line.strip() for line in lines_of(file, path)]
    written = [line for line in lines if line]
    # Spare blank lines at the end are harmless only where no other line is blank.
    if len(lines) not in expected and len(written) in expected and lines[: len(written)] == written:
        lines = written
    return [Row(f"{path}, line {number}", {"output": line}) for number, line in enumerate(lines, 1)]


def _by_order(
    path: Path,
    rows: Sequence[Row],
    selected: Sequence[Example],
    whole: Sequence[Example],
    unpooled: Sequence[Example],
) -> dict[str, list[str]]:
    for examples in (selected, whole, unpooled):
        if len(rows) == len(examples):
            return {e.id: _outputs(row, e) for e, row in zip(examples, rows, strict=True)}
    of_whole = f" (of {len(whole):,} in the split)" if len(whole) > len(selected) else ""
    blank = sum(not any(row.texts("output")) for row in rows)
    with_blanks = f", {blank:,} of them blank," if blank else ""
    raise FactbenchError(
        f"{path} has {counted(len(rows), 'output')}{with_blanks} for {counted(len(selected), 'example')}"
        f"{of_whole}. {_SEE_INPUTS}"
    )


def _by_id(rows: Sequence[Row], whole: Sequence[Example]) -> dict[str, list[str]]:
    known = {example.id: example for example in whole}
    found: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        if row.text("id") not in known:
            raise FactbenchError(f"{row.where}: no example has the id {row.text('id')!r}. {_SEE_INPUTS}")
        found[row.text("id")] += _outputs(row, known[row.text("id")])
    return found
