"""A table's records as text. Boards hash it, so its form must never change."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from factbench.plugin.values import Record

_Cells = dict[str, str]


def table_text(records: Iterable[Record]) -> str:
    return "\n\n".join("\n".join(map(_line, block)) for block in table_blocks(records))


def table_blocks(records: Iterable[Record]) -> list[list[list[str]]]:
    """A row per entity under a header, in blocks of entities that have much the same types.

    Entities and types come in order of first appearance. Several values of one type are joined by "; ". In a
    cell, a bar is escaped and a line break becomes a space.
    """
    rows: dict[str, _Cells] = defaultdict(dict)
    for entity, kind, value in records:
        cells = rows[entity]
        cells[kind] = f"{cells[kind]}; {value}" if kind in cells else value
    blocks: list[tuple[_Cells, list[str]]] = []
    for entity, cells in rows.items():
        block = next((block for block in blocks if _alike(block[0], cells)), None)
        if block is None:
            blocks.append(block := ({}, []))
        block[0].update(cells)  # only its keys matter: they are the header, in order of appearance
        block[1].append(entity)
    return [_block(list(header), entities, rows) for header, entities in blocks]


def _alike(header: _Cells, cells: _Cells) -> bool:
    """Whether they share half the types of the shorter, so that a sparse row still joins its kind."""
    return 2 * len(header.keys() & cells.keys()) >= min(len(header), len(cells))


def _block(kinds: Sequence[str], entities: Sequence[str], rows: dict[str, _Cells]) -> list[list[str]]:
    blanks = [""] * len(kinds)
    lines = [[entity, *map(rows[entity].get, kinds, blanks)] for entity in entities]
    return [["entity", *kinds], *lines]


def _line(cells: Sequence[str]) -> str:
    line = "|".join(cells)
    if line.count("|") >= len(cells):
        line = "|".join(cell.replace("|", "\\|") for cell in cells)
    return line.replace("\n", " ")
