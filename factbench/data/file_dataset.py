"""A user's own file, folder of splits or table in memory, as a dataset."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, cast, get_args

from factbench.data.other_columns import kept_columns
from factbench.data.readers import SUFFIXES, Row, read_columns
from factbench.data.readers.files import OTHER_WORKBOOKS, UTF_8, checked_encoding, format_of
from factbench.data.readers.inputs import read_question, read_source
from factbench.data.readers.objects import HeldTable, Origin, Table, wrong_call_if_held
from factbench.data.readers.rows import MissingColumn, folded
from factbench.data.readers.sources import with_one_source
from factbench.data.readers.systems import ORIGINS, origin_of
from factbench.data.readers.tables import read_records
from factbench.data.readers.usual_names import UsualColumns
from factbench.plugin.contract import Dataset
from factbench.plugin.options import option
from factbench.plugin.own_examples import OwnExample
from factbench.plugin.values import Example, Label, LabelledText, Record
from factbench.support.errors import FactbenchError

_SPLIT_NAMES = {"dev": "validation", "val": "validation", "valid": "validation", "training": "train"}
_REPEATS = f"{ORIGINS}|sample"
#: The name of a dataset that is held in memory.
HELD = "table"
_EITHER = "source or records"


@dataclass
class FileDataset(Dataset):
    """A row is an example."""

    files: ClassVar[Mapping[str, Origin]]
    _flags: ClassVar[str] = "--source-column, or for tables with --records-column"

    source_column: str | None = option(None, "The column of sources, if not `source`")
    question_column: str | None = option("question", "The column of questions, or none to read no question")
    reference_column: str | None = option(None, "The column of references, if not `reference`")
    id_column: str | None = option("id", "The column of ids; without one, rows are numbered from 1")
    label_column: str | None = option(None, "A column of entailment, neutral or contradiction")
    records_column: str | None = option("records", "The column of tables, as lists of [entity, type, value]")
    group_column: str | None = option(None, "A column of topics or the like, by which scores are broken down")
    encoding: str = option(UTF_8, "The encoding of files without a byte order mark")
    quoted: bool | None = option(None, "Whether quotation marks enclose a delimited file's fields")
    sheet: str | None = option(None, "The sheet of a workbook, if several hold such a table")

    def __post_init__(self) -> None:
        checked_encoding(self.encoding)

    def load(self, split: str, folder: Path | None) -> list[Example]:
        with wrong_call_if_held(self.files[split]):
            return self._with_distinct_ids(split)

    def _with_distinct_ids(self, split: str) -> list[Example]:
        examples, others = [], []
        first_seen: dict[str, str] = {}
        varying: set[str] = set()
        for row, example in self._examples(split, varying):
            if example.id in first_seen:
                raise FactbenchError(
                    f"{row.where}: the id {example.id!r} is also that of {first_seen[example.id]}. "
                    "Make the ids differ, or number the rows with --id-column none."
                )
            first_seen[example.id] = row.where
            examples.append(example)
            others.append({} if split == self.train_split != self.default_split else self._others(row))
        if not any(others := kept_columns(others, without=varying)):
            return examples
        return [OwnExample(**vars(e), other_columns=own) for e, own in zip(examples, others, strict=True)]

    def _others(self, row: Row) -> dict[str, str]:
        group = {folded(self.group_column): row.text("group")} if self.group_column else {}
        return row.plain_extras() | group

    def other_columns(self, split: str) -> dict[str, dict[str, str]]:
        """The columns that examples do not keep, each with its values by example id."""
        columns: dict[str, dict[str, str]] = defaultdict(dict)
        for row, example in self._examples(split, set()):
            for name, value in row.plain_extras().items():
                columns[name][example.id] = value
            if not columns:
                break
        return columns

    def _examples(self, split: str, varying: set[str]) -> Iterator[tuple[Row, Example]]:
        """An example that the file repeats for each of several systems or samples comes once.

        `varying` gains the columns in which its repeats differ.
        """
        firsts: dict[Example, dict[str, str]] = {}
        by_origin: Counter[tuple[tuple[str, ...], Example]] = Counter()
        kept: Counter[Example] = Counter()
        number = 0
        for row in self._rows(self.files[split]):
            example = self._example(row, number + 1)
            if origin := origin_of(row, _REPEATS):
                content = replace(example, id="")
                by_origin[origin, content] += 1
                own = self._others(row)
                first = firsts.setdefault(content, own)
                if by_origin[origin, content] <= kept[content]:
                    varying.update(name for name in own if own[name] != first.get(name))
                    continue
                kept[content] += 1
            number += 1
            yield row, example

    def _columns(self) -> UsualColumns:
        source_column = self.source_column or "source"
        required = {"source": [source_column]}
        optional = {"reference": ["reference", "references"]}
        if self.records_column and self.records_column not in (source_column, self.reference_column):
            (optional if self.records_column == "records" else required)["records"] = [self.records_column]
            if source_column == "source":  # a table can stand in for it
                optional["source"] = required.pop("source")
                if "records" in optional:
                    required[_EITHER] = ["source", "records"]
        if self.reference_column:
            required["reference"] = [self.reference_column]
        if self.label_column:
            required["label"] = [self.label_column]
        if self.group_column:
            required["group"] = [self.group_column]
        if self.id_column:
            (optional if self.id_column == "id" else required)["id"] = [self.id_column]
        unnamed = [key for key in ("source", "reference") if not getattr(self, f"{key}_column")]
        if self.question_column not in (None, "question"):
            required["question"] = [str(self.question_column)]
        elif self.question_column and ["question"] not in (list(map(folded, n)) for n in required.values()):
            optional["question"] = ["question"]
            unnamed.append("question")
        return UsualColumns(required, optional, extra=".*", unnamed=unnamed)

    def _rows(self, path: Origin) -> Iterator[Row]:
        rows = read_columns(path, self._columns(), checked_encoding(self.encoding), self.quoted, self.sheet)
        try:
            yield from rows if self.source_column else with_one_source(rows, path)
        except MissingColumn as error:
            raise FactbenchError(f"{error} Name yours with {self._flags}.{self._also_named()}") from error

    def _also_named(self) -> str:
        """An optional column is missed only if the user named it."""
        usual = {"question": "question", "reference": None, "id": "id", "group": None}
        named = (key for key, name in usual.items() if getattr(self, f"{key}_column") not in (None, name))
        flags = ", ".join(f"--{key}-column" for key in named)
        return f" Check also {flags}." if flags else ""

    def _example(self, row: Row, number: int) -> Example:
        # A bare list of texts has no column names, and fills the one required key.
        given = read_source(row, "source" if row.values.keys() & {"source", "records"} else _EITHER)
        source = given.source
        records = _records(row, has_source=bool(source))
        if not (source or records):
            self._refuse_empty(row)
        identifier = row.text("id") if "id" in row.values else str(number)
        references = tuple(filter(None, row.texts("reference")))
        group = row.text("group") or None
        example = Example(
            identifier,
            source,
            references,
            (),
            records,
            group,
            read_question(row),
            given.passages,
            given.fields,
        )
        return self._labelled(example, row) if self.label_column else example

    def _refuse_empty(self, row: Row) -> None:
        empty = "the table has no records" if "records" in row.values else "the source is empty"
        raise FactbenchError(f"{row.where}: {empty}. Fill it in, or remove the row.")

    def _labelled(self, example: Example, row: Row) -> Example:
        references = example.references
        label = row.text("label").lower()
        if label not in get_args(Label):
            raise FactbenchError(f"{row.where}: the label {label!r} is none of {', '.join(get_args(Label))}.")
        labelled = tuple(LabelledText(text, cast(Label, label)) for text in references)
        entailed = references if label == "entailment" else ()
        return replace(example, references=entailed, labelled=labelled)


def _records(row: Row, has_source: bool) -> tuple[Record, ...]:
    try:
        return read_records(row.values.get("records"), row.where)
    except FactbenchError as error:
        if has_source:
            raise FactbenchError(
                f"{error} If that column holds no tables, use --records-column none."
            ) from error
        raise


def file_dataset(path: Path) -> type[FileDataset]:
    return _dataset_of(path.resolve().name, _split_files(path) if path.is_dir() else {"test": path})


def held_dataset(table: Table) -> type[FileDataset]:
    """A dict of splits is like a folder."""
    named: Mapping[str, Any] = table if isinstance(table, Mapping) else {}
    splits = {_SPLIT_NAMES.get(key, key): part for key, part in named.items()}
    if not splits or not splits.keys() <= {"train", "validation", "test"}:
        return _dataset_of(HELD, {"test": HeldTable.of(table, "The data")})
    return _dataset_of(
        HELD, {split: HeldTable.of(part, f"The {split} split") for split, part in splits.items()}
    )


def _dataset_of(name: str, files: Mapping[str, Origin]) -> type[FileDataset]:
    others = [split for split in files if split != "train"]
    default = next((split for split in ("test", "validation") if split in files), (others or ["train"])[0])
    attributes = {
        "name": name,
        "files": files,
        "splits": tuple(files),
        "default_split": default,
    }
    return type("FileDataset", (FileDataset,), attributes)


def _split_files(folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    unreadable: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        stem = path.name.lower().removesuffix(".gz").removesuffix(format_of(path))
        split = _SPLIT_NAMES.get(stem, stem)
        if format_of(path) in OTHER_WORKBOOKS and split in ("train", "validation", "test"):
            unreadable[split] = path  # loading it says how to save it, so no split goes missing unseen
        if format_of(path) not in SUFFIXES or path.name.startswith((".", "~")) or split == "readme":
            continue
        if split in files:
            raise FactbenchError(f"{files[split]} and {path.name} are both the {split} split. Move one away.")
        files[split] = path
    files = unreadable | files
    if not files:
        raise FactbenchError(f"{folder} holds no split. Add files such as train.jsonl and test.csv.")
    return files
