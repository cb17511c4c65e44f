"""Comparing the relations of two texts, for content selection and ordering."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from factbench import Record
from factbench_tables.numerals import value_of
from factbench_tables.rules import Protocol
from factbench_tables.subjects import rules_for
from factbench_tables.table import Table


class Overlap(NamedTuple):
    matched: int
    stated: int
    wanted: int
    #: One minus the edit distance between the two orders, over the longer length.
    order: float

    @property
    def f1(self) -> float:
        return 2 * self.matched / (self.stated + self.wanted) if self.matched else 0.0


class Matcher:
    """Matching is not transitive, nor in Wiseman's protocol symmetric, so the arguments' order matters."""

    def __init__(self, records: Sequence[Record], protocol: Protocol) -> None:
        self._same_entity = cache(rules_for(records).entity_matcher(Table(records), protocol))
        self._as_numbers = protocol == "puduppully"

    def matches(self, first: Record, second: Record) -> bool:
        if first.type != second.type:
            return False
        value = value_of(first.value) if self._as_numbers else None
        same_value = first.value == second.value or (value is not None and value == value_of(second.value))
        return same_value and self._same_entity(first.entity, second.entity)

    def distinct(self, relations: Sequence[Record]) -> list[Record]:
        """Those that match no earlier one, dropped ones included."""
        unique = list(dict.fromkeys(relations))
        earlier: dict[object, list[Record]] = {}
        kept = []
        for relation in unique:
            alike = earlier.setdefault((relation.type, value_of(relation.value)), [])
            if not any(self.matches(relation, other) for other in alike):
                kept.append(relation)
            alike.append(relation)
        return kept

    def overlap(self, output: Sequence[Record], reference: Sequence[Record]) -> Overlap:
        from rapidfuzz.distance import OSA

        stated, wanted = self.distinct(output), self.distinct(reference)
        matched = sum(any(self.matches(own, other) for other in wanted) for own in stated)
        symbols = [
            next((at for at, own in enumerate(stated) if self.matches(other, own)), len(stated) + position)
            for position, other in enumerate(wanted)
        ]
        order = OSA.normalized_similarity(list(range(len(stated))), symbols)
        return Overlap(matched, len(stated), len(wanted), order)
