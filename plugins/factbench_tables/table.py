"""An input's records, by entity."""

from collections.abc import Iterable

from factbench import Record
from factbench_tables.numerals import value_of


class Table:
    def __init__(self, records: Iterable[Record]) -> None:
        #: In the order of the records.
        self.rows: dict[str, list[Record]] = {}
        for record in records:
            self.rows.setdefault(record.entity, []).append(record)

    def value(self, entity: str, kind: str) -> str | None:
        return next((record.value for record in self.rows[entity] if record.type == kind), None)

    def having(self, kind: str) -> list[str]:
        """The entities that have a record of this type."""
        return [entity for entity in self.rows if self.value(entity, kind) is not None]

    def equal_to(self, entity: str | None, number: str) -> list[Record]:
        """The entity's records that hold this number."""
        value = value_of(number)
        row = self.rows[entity] if entity is not None and value is not None else []
        return [record for record in row if value_of(record.value) == value]
