"""Which rules a table is read by."""

from collections.abc import Sequence

from factbench import Record
from factbench_tables.basketball import schema
from factbench_tables.basketball.rules import BoxScoreRules
from factbench_tables.rules import Rules


def rules_for(records: Sequence[Record]) -> Rules:
    types = {record.type for record in records}
    return BoxScoreRules() if {schema.CITY, schema.NAME, schema.SIDE, schema.PLAYS_FOR} <= types else Rules()
