"""JSON Lines, and JSON that holds a list of rows."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from factbench.errors import FactbenchError
from factbench.readers.files import MOST_IN_A_LINE, format_of, lines_of, open_text
from factbench.readers.rows import Columns, Row

#: Such a file is read at once, and takes several times its size in memory.
_MOST_IN_A_DOCUMENT = 250_000_000
_MOST_LEVELS = 100


class JsonFloat(str):
    """A number with a point or an exponent, as it was written."""


class JsonInt(str):
    """A whole number, as it was written."""


def with_numbers(value: Any) -> Any:
    """A value as the json module would have read it."""
    if isinstance(value, list):
        return list(map(with_numbers, value))
    if isinstance(value, dict):
        return {key: with_numbers(item) for key, item in value.items()}
    return json.loads(value) if isinstance(value, JsonInt | JsonFloat) else value


def read_json(path: Path, columns: Columns, encoding: str) -> Iterator[Row]:
    locate = cache(lambda names: columns.locate(names, ""))
    for where, item in _items(path, columns, encoding):
        # In a bare list, a null holds its place: it may be an output that failed.
        if isinstance(item, str | None) and len(columns.required) == 1:
            yield Row(where, dict.fromkeys(columns.required, item))
            continue
        if item is None or item == {}:
            continue
        if not isinstance(item, dict):
            raise FactbenchError(f"{where}: a row must be an object with {', '.join(columns.required)}.")
        try:
            found = locate(tuple(item))
        except FactbenchError as error:
            raise type(error)(f"{where}{error}") from None
        yield columns.row(where, list(item), list(item.values()), found)


def _items(path: Path, columns: Columns, encoding: str) -> Iterator[tuple[str, Any]]:
    if _is_one_value_a_line(path, columns, encoding):
        with open_text(path, encoding) as file:
            for number, line in enumerate(lines_of(file, path), 1):
                if line.strip():
                    # CommonGen's release has a comma before some closing braces.
                    line = re.sub(r", ?}$", "}", line.strip().lstrip("\ufeff"))
                    yield f"{path}, line {number}", _parsed(line, path, number)
        return
    with open_text(path, encoding) as file:
        text = file.read(_MOST_IN_A_DOCUMENT + 1)
    if len(text) > _MOST_IN_A_DOCUMENT:
        raise FactbenchError(
            f"{path} is over the limit of {_MOST_IN_A_DOCUMENT:,} characters for one JSON value. "
            "Save it as JSON Lines."
        )
    whole = _parsed(text, path, 1)
    rows = _rows_in(whole, columns)
    if rows == [whole] and _holds_columns(whole, columns):
        raise FactbenchError(f'{path} holds columns, not rows. In pandas, save it with orient="records".')
    for number, item in enumerate(rows, 1):
        yield f"{path}, item {number}", item


def _is_one_value_a_line(path: Path, columns: Columns, encoding: str) -> bool:
    """Go by the first line, since both layouts are saved under both suffixes."""
    with open_text(path, encoding) as file:
        lines = filter(None, map(str.strip, iter(lambda: file.readline(MOST_IN_A_LINE), "")))
        first, more = next(lines, ""), next(lines, None) is not None
    if first.startswith("[") or first == "{":
        return False
    return format_of(path) != ".json" or not first or (more and first.endswith("}"))


def _holds_columns(whole: Any, columns: Columns) -> bool:
    if not _is_row(whole, columns):
        return False
    return all(isinstance(value, list | dict) for value in whole.values())


def _rows_in(whole: Any, columns: Columns) -> list[Any]:
    if isinstance(whole, dict):
        lists = [value for value in whole.values() if isinstance(value, list)]
        # The list of rows may bear a column's name, as in {"records": [...]}.
        if len(lists) == 1 and (
            not _is_row(whole, columns) or any(_is_row(r, columns) for r in lists[0][:1])
        ):
            return lists[0]
    return whole if isinstance(whole, list) else [whole]


def _is_row(item: Any, columns: Columns) -> bool:
    return isinstance(item, dict) and columns.fit(list(item))


def _parsed(text: str, path: Path, first_line: int) -> Any:
    try:
        value = _DECODER.decode(text)
        if text.count("[") + text.count("{") > _MOST_LEVELS and _is_too_deep(value):
            raise RecursionError
        return value
    except json.JSONDecodeError as error:
        where = f"{path}, line {first_line + error.lineno - 1}, column {error.colno}"
        raise FactbenchError(f"{where}: this is not valid JSON ({error.msg}).") from error
    except RecursionError as error:
        raise FactbenchError(
            f"{path}, line {first_line}: the JSON is nested too deeply. The limit is {_MOST_LEVELS} levels."
        ) from error
    except KeyError as error:
        raise FactbenchError(
            f"{path}, from line {first_line}: an object has the key {error} twice."
        ) from error


def _is_too_deep(value: Any) -> bool:
    level: list[Any] = [[value]]
    for _ in range(_MOST_LEVELS + 1):
        inner = (item for one in level for item in (one.values() if isinstance(one, dict) else one))
        level = [item for item in inner if isinstance(item, list | dict)]
    return bool(level)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise KeyError(key)
        found[key] = value
    return found


# Numbers stay as they were written, and pandas' NaN is a missing value.
_DECODER = json.JSONDecoder(
    parse_int=JsonInt, parse_float=JsonFloat, parse_constant=lambda _: None, object_pairs_hook=_object
)
