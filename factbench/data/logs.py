"""A log: one table of sources, questions and outputs, perhaps of several systems."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, NamedTuple

from factbench.data.file_dataset import HELD, FileDataset
from factbench.data.other_columns import LONGEST_VALUE, kept_columns
from factbench.data.readers.answers import meaning
from factbench.data.readers.json_rows import with_numbers
from factbench.data.readers.objects import Origin, wrong_call_if_held
from factbench.data.readers.rows import Row, folded
from factbench.data.readers.systems import names_a_system
from factbench.data.readers.usual_names import UsualColumns, names_a_question
from factbench.data.table_text import table_text
from factbench.data.unused_columns import by_column, tell_of_no_questions, tell_of_no_systems
from factbench.plugin.options import option
from factbench.plugin.own_examples import OwnExample
from factbench.plugin.values import Example
from factbench.support.errors import FactbenchError
from factbench.support.progress import Reporter

NO_PASSAGE = "Any claim counts as unsupported where a question has no passage"
_MOST_SYSTEMS = 100
_MOST_NAMED_ROWS = 20
_USUAL_SYSTEMS = ("system", "model")
_ANOTHER_COLUMN = "Name the column of systems with --system-column, or give none for a single run."
#: As R and pandas write a missing value.
_NO_LABEL = ("na", "n/a", "nan", "<na>")
_KINDS = {list: "a list", dict: "an object", bool: "true or false", int: "a number", float: "a number"}


class Entry(NamedTuple):
    """One row of a log."""

    #: Empty if the log does not say.
    system: str
    #: Empty if the row has none. The example then has the row's number.
    id: str
    example: OwnExample
    output: str
    #: Whether people found the output supported.
    label: bool | None


@dataclass
class LogFile(FileDataset):
    """Each system has examples of its own, so a log is read by `entries`."""

    _flags: ClassVar[str] = "--source-column and --output-column"

    label_column: str | None = option("label", "People's labels, 1 for supported; or none to read no label")
    output_column: str | None = option(None, "The column of outputs, if not `output`")
    system_column: str | None = option("", "The column of systems, if not `system` or `model`; or none")

    def entries(self, is_named: bool) -> list[Entry]:
        """`is_named` if the user gave its one system a name."""
        with wrong_call_if_held(path := self.files[self.default_split]):
            numbered = enumerate(self._rows(path), 1)
            rows = {number: row for number, row in numbered if not _is_blank(row)}
            if not rows:
                raise FactbenchError(f"{path} has no rows to score.")
            examples = [self._example(row, number) for number, row in rows.items()]
            return self._entries(list(rows.values()), examples, is_named)

    def _entries(self, rows: Sequence[Row], examples: Sequence[Example], is_named: bool) -> list[Entry]:
        others = list(map(self._others, rows))
        systems, outputs = self._systems(rows, others), list(map(_output, rows))
        _refuse_repeated_ids(rows, systems)
        self._tell_of_missing_columns(rows, examples, others, any(systems), is_named)
        _check_empty_sources(rows, examples)
        own = (
            OwnExample(**vars(e), other_columns=columns)
            for e, columns in zip(examples, kept_columns(others), strict=True)
        )
        ids = (row.text("id") for row in rows)
        return list(map(Entry, systems, ids, own, outputs, self._labels(rows)))

    def _tell_of_missing_columns(
        self,
        rows: Sequence[Row],
        examples: Sequence[Example],
        others: Sequence[dict[str, str]],
        has_systems: bool,
        is_named: bool,
    ) -> None:
        """Not where the user said that there is none."""
        lacks_systems = self.system_column == "" and not has_systems
        lacks_questions = self.question_column and not any("question" in row.values for row in rows)
        if not (lacks_systems or lacks_questions):
            return
        used = folded(self.group_column or ""), self._system_column(others)
        unused = {name: values for name, values in by_column(others).items() if name not in used}
        if lacks_systems:
            tell_of_no_systems(unused, [example.question or example.source for example in examples], is_named)
        if lacks_questions:
            tell_of_no_questions(unused)

    def _columns(self) -> UsualColumns:
        asks = not (self.question_column == "question" and names_a_question(self.output_column or ""))
        usual = FileDataset._columns(self if asks else replace(self, question_column=None))
        required, optional = dict(usual.required), dict(usual.optional)
        required["output"] = [self.output_column or "output"]
        if self.label_column == "label":
            optional["label"] = required.pop("label")
        unnamed = [*usual.unnamed, *([] if self.output_column else ["output"])]
        return replace(usual, required=required, optional=optional, unnamed=unnamed, is_log=True)

    def _example(self, row: Row, number: int) -> Example:
        example = super()._example(row, number)
        return replace(
            example, id=example.id or str(number), source=example.source or table_text(example.records)
        )

    def _refuse_empty(self, row: Row) -> None:
        if "records" in row.values:  # other rows wait for `_check_empty_sources`, which sees them all
            super()._refuse_empty(row)

    def _labelled(self, example: Example, row: Row) -> Example:
        return example  # a log's label is about the output

    def _systems(self, rows: Sequence[Row], others: Sequence[dict[str, str]]) -> list[str]:
        if not (column := self._system_column(others)):
            return [""] * len(rows)
        systems = [own.get(column, "").strip() for own in others]
        for row, system in zip(rows, systems, strict=True):
            if not system or len(system) > LONGEST_VALUE or not system.isprintable():
                fault = "is no short name" if system else "is empty"
                raise FactbenchError(f"{row.where}: the {column} {fault}. {_ANOTHER_COLUMN}")
        if (count := len(set(systems))) > _MOST_SYSTEMS:
            raise FactbenchError(
                f"The column {column!r} has {count:,} values, and a log may have {_MOST_SYSTEMS} systems. "
                f"{_ANOTHER_COLUMN}"
            )
        if self.system_column == "" and column == "system":
            _warn_of_pooled_models(systems, others)
        return systems

    def _system_column(self, others: Sequence[dict[str, str]]) -> str | None:
        """Of several, the first that tells rows apart. One that holds a system prompt comes last."""
        names = list(dict.fromkeys(name for own in others for name in own))
        if self.system_column and folded(self.system_column) not in names:
            raise FactbenchError(
                f"{self.files[self.default_split]} has no column {self.system_column!r} of names. "
                f"Its other columns are {', '.join(map(repr, names[:20])) or 'none'}."
            )
        if self.system_column != "":
            return self.system_column and folded(self.system_column)
        usual = [name for name in _USUAL_SYSTEMS if name in names]
        values = {n: {own.get(n, "") for own in others} for n in usual or filter(names_a_system, names)}
        return min(
            (name for name, own in values.items() if any(own)),
            key=lambda name: (max(map(len, values[name])) > LONGEST_VALUE, len(values[name]) == 1),
            default=None,
        )

    def _labels(self, rows: Sequence[Row]) -> list[bool | None]:
        try:
            return [None if row.text("label").casefold() in _NO_LABEL else meaning(row) for row in rows]
        except FactbenchError as error:
            if self.label_column != "label" or any(map(_has_a_clear_label, rows)):
                raise FactbenchError(f"{error} To read no labels, use --label-column none.") from error
        Reporter().warn("The column 'label' is not read as people's labels, as it holds no 1, 0, yes or no.")
        return [None] * len(rows)


def log_file(origin: Origin) -> type[LogFile]:
    name = origin.resolve().name if isinstance(origin, Path) else HELD
    return type("LogFile", (LogFile,), {"name": name, "files": {"test": origin}, "splits": ("test",)})


def _warn_of_pooled_models(systems: Sequence[str], others: Sequence[dict[str, str]]) -> None:
    pairs = {(system, own["model"]) for system, own in zip(systems, others, strict=True) if own.get("model")}
    if len(pairs) > len({system for system, _ in pairs}):
        Reporter().warn(
            "A system's rows have several values of 'model', and make one run. "
            "See them apart with --by model, or make a run of each with --system-column model."
        )


def _check_empty_sources(rows: Sequence[Row], examples: Sequence[Example]) -> None:
    """Beside a question, an empty source is a retrieval that found nothing."""
    empty = [(row, example) for row, example in zip(rows, examples, strict=True) if not example.source]
    if unasked := [row.where for row, example in empty if not example.question]:
        first, *rest = unasked
        places = ", ".join(where.rpartition(", ")[2] for where in rest[:_MOST_NAMED_ROWS])
        more = f" and {len(rest) - _MOST_NAMED_ROWS:,} more" if rest[_MOST_NAMED_ROWS:] else ""
        also = f" The same goes for {places}{more}." if rest else ""
        raise FactbenchError(
            f"{first}: the source is empty, and there is no question.{also} If nothing was retrieved, name "
            "the column of questions with --question-column. Otherwise fill in or remove each such row."
        )
    if empty:
        Reporter().warn(f"{NO_PASSAGE}: {len(empty):,} of {len(rows):,} rows, first at {empty[0][0].where}.")


def _is_blank(row: Row) -> bool:
    return all(value in (None, "") for value in row.values.values())


def _output(row: Row) -> str:
    """Null is an empty output, as a failed request leaves it."""
    value = with_numbers(row.values.get("output"))
    if (kind := _KINDS.get(type(value))) and value == value and not row.flat:  # NaN is null
        samples = " For several samples, use --dataset and --outputs." * isinstance(value, list)
        raise FactbenchError(f"{row.where}: the output must be text, not {kind}.{samples}")
    return row.text("output")


def _has_a_clear_label(row: Row) -> bool:
    with suppress(FactbenchError):
        return meaning(row) is not None
    return False


def _refuse_repeated_ids(rows: Sequence[Row], systems: Sequence[str]) -> None:
    first: dict[tuple[str, str], Row] = {}
    for row, system in zip(rows, systems, strict=True):
        if (name := row.text("id")) and (other := first.setdefault((system, name), row)) is not row:
            raise FactbenchError(
                f"{row.where}: the id {name!r} is also that of {other.where}"
                f"{f', and both are of {system!r}' if system else ''}. Remove one of them, tell systems "
                "apart with --system-column, or number the rows with --id-column none."
            )
