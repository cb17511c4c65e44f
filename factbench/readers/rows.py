"""A row of a file, and how its columns are found."""

import ast
import json
import math
import re
import warnings
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, repeat
from typing import Any

from factbench.errors import FactbenchError
from factbench.readers.files import MOST_CHARACTERS
from factbench.text import storable

_LIST_OF_TEXTS = re.compile(r"""\[\s*["'].*["']\s*\]""", re.DOTALL)


class MissingColumn(FactbenchError):
    pass


@dataclass(frozen=True)
class Row:
    """One row's values, by the keys that `read_rows` was given."""

    #: The file and line, for messages.
    where: str
    values: Mapping[str, Any]
    #: Whether every value is a cell's text, in which a list can only be spelt out.
    flat: bool = False

    def text(self, key: str) -> str:
        """A value as text without outer spaces; empty if it is absent or null."""
        return self._text(key, self.values.get(key))

    def texts(self, key: str) -> list[str]:
        """A value that is one text or a list of them."""
        value = self.values.get(key)
        if self.flat and _LIST_OF_TEXTS.fullmatch(self.text(key)):
            value = _spelt_list(self.text(key))
        return [self._text(key, item) for item in (value if isinstance(value, list) else [value])]

    def _text(self, key: str, value: Any) -> str:
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return ""
        if isinstance(value, list | dict):
            kind = "a list" if isinstance(value, list) else "an object"
            raise FactbenchError(f"{self.where}: the {key} must be text, not {kind}.")
        if isinstance(value, bool):
            return json.dumps(value)
        text = value.decode() if isinstance(value, bytes) else str(value)
        if len(text) > MOST_CHARACTERS:
            raise FactbenchError(
                f"{self.where}: the {key} is over the limit of {MOST_CHARACTERS:,} characters."
            )
        return storable(text.replace("\r\n", "\n").strip())


@dataclass(frozen=True)
class WholeRow(Row):
    """A row that can be written back."""

    #: Every column's value, by its name in the file.
    cells: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Columns:
    required: Mapping[str, Sequence[str]]
    optional: Mapping[str, Sequence[str]]
    #: Whether to keep the other columns too, in a `WholeRow`.
    keeps_all: bool = False

    def row(
        self,
        where: str,
        header: Sequence[str],
        cells: Sequence[Any],
        found: Mapping[str, int],
        flat: bool = False,
    ) -> Row:
        """`found` is what `locate` gave for the header."""
        values = {key: cells[index] for key, index in found.items()}
        if not self.keeps_all:
            return Row(where, values, flat)
        kept: dict[str, Any] = {}
        for name, cell in zip(header, chain(cells, repeat("")), strict=False):
            kept[name + free_suffix([name], kept)] = cell
        return WholeRow(where, values, flat, kept)

    def fit(self, header: Sequence[str]) -> bool:
        present = set(map(_folded, header))
        return all(present & set(map(_folded, names)) for names in self.required.values())

    def count(self, header: Sequence[str]) -> int:
        """How many of the wanted columns it has."""
        present = set(map(_folded, header))
        return sum(
            bool(present & set(map(_folded, names))) for names in {**self.optional, **self.required}.values()
        )

    def locate(self, header: Sequence[str], where: str) -> dict[str, int]:
        """The index of each key's column, whatever its letter case or outer spaces."""
        folded = list(map(_folded, header))
        found = {}
        for key, names in {**self.optional, **self.required}.items():
            name = next((name for name in map(_folded, names) if name in folded), None)
            if name is None and key in self.required:
                has = ", ".join(repr(column[:40]) for column in header[:20]) or "nothing"
                raise MissingColumn(f"{where} has no column {' or '.join(map(repr, names))}; it has {has}.")
            if name is not None and folded.count(name) > 1:
                raise FactbenchError(f"{where} has more than one column named {name!r}. Rename one.")
            if name is not None:
                found[key] = folded.index(name)
        return found


def free_suffix(names: Sequence[str], taken: Container[str]) -> str:
    """What to add to the names of new columns so that none is taken: nothing, or _2, _3 and so on."""
    suffixes = chain([""], (f"_{number}" for number in count(2)))
    return next(suffix for suffix in suffixes if not any(name + suffix in taken for name in names))


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().strip("\ufeff").casefold())


def _spelt_list(cell: str) -> Any:
    """A list as JSON or pandas writes it in a cell; any other cell is left as text."""
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                items = parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(items, list):
            return items
    return cell
