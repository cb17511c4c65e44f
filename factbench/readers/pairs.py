"""Files of sources and texts, for `check` and `audit`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from factbench.errors import FactbenchError
from factbench.hashing import digest
from factbench.interfaces import Plugin
from factbench.options import option
from factbench.readers import read_columns
from factbench.readers.files import MOST_CHARACTERS, checked_encoding, open_text, reading
from factbench.readers.rows import Columns, MissingColumn, Row
from factbench.readers.tables import read_records
from factbench.records import Input
from factbench.table_text import table_text


@dataclass(frozen=True)
class Pair:
    """A text, and the source that it should stick to."""

    input: Input
    text: str
    row: Row

    @classmethod
    def of(cls, row: Row, is_table: bool) -> "Pair":
        """From the row's `source` and `text`. If `is_table`, the source is a list of records."""
        records = read_records(row.values["source"], row.where) if is_table else ()
        source = table_text(records) if is_table else row.text("source")
        # The id follows the content, so that a cached verdict outlives a change in the rows' order.
        return cls(Input(digest([source, records]), source, records), row.text("text"), row)


@dataclass
class PairFile(Plugin):
    """How to read such a file. Its fields are what `--set dataset.KEY` reaches."""

    name = "the file"

    source_column: str | None = option(None, "The column of sources, if not `source`")
    text_column: str | None = option(None, "The column of texts, if not `text` or `output`")
    label_column: str = option("label", "The column of labels")
    encoding: str = option("utf-8-sig", "The text encoding")
    quoted: bool | None = option(None, "Whether quotation marks enclose a delimited file's fields")

    def __post_init__(self) -> None:
        self.encoding = checked_encoding(self.encoding)

    def names(self, is_table: bool) -> dict[str, Sequence[str]]:
        """What the columns of sources and texts may be called."""
        sources = ["records", "source"] if is_table else ["source"]
        return {
            "source": [self.source_column] if self.source_column else sources,
            "text": [self.text_column] if self.text_column else ["text", "output"],
        }

    def rows(self, path: Path, names: Mapping[str, Sequence[str]], keep_all: bool = False) -> Iterator[Row]:
        return read_columns(path, Columns(names, {}, keep_all), self.encoding, self.quoted)

    def pairs(self, path: Path, is_table: bool) -> list[Pair]:
        """Each with a `WholeRow`."""
        try:
            pairs = [Pair.of(row, is_table) for row in self.rows(path, self.names(is_table), keep_all=True)]
        except MissingColumn as error:
            raise FactbenchError(
                f"{error} Name yours with --source-column and --text-column, "
                "or check one plain text with --source FILE --text FILE."
            ) from error
        if not pairs:
            raise FactbenchError(f"{path} has no rows to check.")
        return pairs

    def document(self, path: Path) -> str:
        """All of a plain text file."""
        with reading(path, self.encoding), open_text(path, self.encoding) as file:
            text = file.read(MOST_CHARACTERS + 1)
        if len(text) > MOST_CHARACTERS:
            raise FactbenchError(f"{path} is over the limit of {MOST_CHARACTERS:,} characters. Split it.")
        if "\0" in text or text.startswith(("%PDF-", "{\\rtf")):
            raise FactbenchError(f"{path} is not plain text. Save it as a .txt file in UTF-8.")
        return text
