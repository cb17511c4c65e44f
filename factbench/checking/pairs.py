"""Files of sources and texts, for `check` and `audit`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from factbench.data.readers import read_columns
from factbench.data.readers.files import (
    MOST_CHARACTERS,
    UTF_8,
    WORKBOOKS,
    checked_encoding,
    format_of,
    reading,
    text_of,
)
from factbench.data.readers.inputs import UnfitRow, read_question, read_source
from factbench.data.readers.objects import Origin
from factbench.data.readers.rows import MissingColumn, Row, folded
from factbench.data.readers.sources import with_one_source
from factbench.data.readers.tables import read_records
from factbench.data.readers.usual_names import UsualColumns
from factbench.data.table_text import table_text
from factbench.plugin.contract import Plugin
from factbench.plugin.options import option
from factbench.plugin.values import Input
from factbench.support.digest import digest
from factbench.support.errors import FactbenchError

EMPTY_SOURCE = "The source is empty, so there is nothing to check the text against."


@dataclass(frozen=True)
class Submission:
    """A text, and the source that it should stick to."""

    input: Input
    text: str
    row: Row
    #: Why no judge can be asked about it.
    problem: str | None = None

    @classmethod
    def of(cls, row: Row, is_table: bool) -> "Submission":
        """From the row's `source`, `text` and `question`. If `is_table`, the source is a list of records."""
        records = read_records(row.values["source"], row.where) if is_table else ()
        try:
            given = Input("", table_text(records), records) if is_table else read_source(row)
            question, text = read_question(row), _text_of(row)
        except UnfitRow as error:
            return cls(Input("", ""), "", row, error.problem)
        # The id follows the content, so that a cached verdict outlives a change in the rows' order.
        name = digest([given.source, records, *filter(None, [question])])
        # Beside a question, an empty source is a retrieval that found nothing.
        can_be_judged = given.source or (question and not is_table)
        return cls(
            replace(given, id=name, question=question), text, row, None if can_be_judged else EMPTY_SOURCE
        )


def _text_of(row: Row) -> str:
    try:
        return row.text("text")
    except FactbenchError as error:
        if isinstance(row.values["text"], str):  # it is too long
            raise UnfitRow(row, error) from error
        raise


@dataclass
class SubmissionFile(Plugin):
    """How to read such a file. Its fields are what `--set dataset.KEY` reaches."""

    name = "the file"

    source_column: str | None = option(None, "The column of sources, if not `source`")
    question_column: str | None = option("question", "The column of questions, or none to read no question")
    text_column: str | None = option(None, "The column of texts, if not `text` or `output`")
    label_column: str = option("label", "The column of labels")
    encoding: str = option(UTF_8, "The encoding of files without a byte order mark")
    quoted: bool | None = option(None, "Whether quotation marks enclose a delimited file's fields")
    sheet: str | None = option(None, "The sheet of a workbook, if several hold such a table")

    def __post_init__(self) -> None:
        self.encoding = checked_encoding(self.encoding)

    def names(self, is_table: bool) -> dict[str, Sequence[str]]:
        """What the columns of sources and texts may be called."""
        sources = ["records", "source"] if is_table else ["source"]
        return {
            "source": [self.source_column] if self.source_column else sources,
            "text": [self.text_column] if self.text_column else ["text", "output"],
        }

    def rows(self, path: Origin, names: Mapping[str, Sequence[str]], keep_all: bool = False) -> Iterator[Row]:
        """Beside labels, `spans` is read too."""
        required, optional = dict(names), {"spans": ["spans"]} if "label" in names else {}
        unnamed = ["source"] * (not self.source_column and list(names["source"]) == ["source"])
        unnamed += ["text"] * (not self.text_column and "text" in names.get("text", ()))
        if self.question_column not in (None, "question"):
            required["question"] = [str(self.question_column)]
        elif self.question_column and all("question" not in map(folded, own) for own in names.values()):
            optional["question"] = ["question"]
            unnamed.append("question")
        columns = UsualColumns(
            required, optional, keep_all, extra=".*" if "source" in unnamed else None, unnamed=unnamed
        )
        yield from with_one_source(read_columns(path, columns, self.encoding, self.quoted, self.sheet), path)

    def pairs(self, path: Origin, is_table: bool) -> list[Submission]:
        """Each with a `WholeRow`."""
        try:
            pairs = [
                Submission.of(row, is_table) for row in self.rows(path, self.names(is_table), keep_all=True)
            ]
        except MissingColumn as error:
            raise FactbenchError(
                f"{error} Name yours with --source-column, --output-column and --question-column, "
                "or check one plain text with --source FILE --text FILE."
            ) from error
        if not pairs:
            raise FactbenchError(f"{path} has no rows to check.")
        return pairs

    def document(self, path: Path) -> str:
        """All of a plain text file."""
        if format_of(path) in WORKBOOKS:
            raise FactbenchError(f"{path} is a table, not one text. Check its rows: factbench check {path}")
        text = ""
        with reading(path):
            for piece in text_of(path, self.encoding):
                if len(text := text + piece) > MOST_CHARACTERS:
                    raise FactbenchError(
                        f"{path} is over the limit of {MOST_CHARACTERS:,} characters. Split it."
                    )
        if "\0" in text or text.startswith(("%PDF-", "{\\rtf")):
            raise FactbenchError(f"{path} is not plain text. Save it as a .txt file in UTF-8.")
        return text.replace("\r\n", "\n").replace("\r", "\n")
