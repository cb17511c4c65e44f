"""People's labels of texts: a user's file, or a published one that is known by its columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from factbench.checking.pairs import Submission, SubmissionFile
from factbench.data.readers.answers import meaning
from factbench.data.readers.objects import Origin
from factbench.data.readers.rows import MissingColumn, Row
from factbench.support.errors import FactbenchError

_VOTES_PER_SENTENCE = {"source": ["article"], "sentences": ["summary_sentences"]}
_REPLIES = {"source": ["knowledge"], "text": ["response"], "label": ["begin_label"]}


@dataclass(frozen=True)
class Labelled:
    pair: Submission
    #: None if the label is blank or generic, or the votes are tied.
    supported: bool | None


def read_labels(path: Origin, file: SubmissionFile, is_table: bool) -> list[Labelled]:
    try:
        return [item for row in _rows(path, file, is_table) for item in _labelled(row, is_table)]
    except MissingColumn as error:
        raise FactbenchError(
            f"{error} Name yours with --source-column, --output-column and --label-column."
        ) from error


def _rows(path: Origin, file: SubmissionFile, is_table: bool) -> Iterator[Row]:
    """In the first layout whose columns the file has. Columns that the user names rule the others out."""
    layouts: list[Mapping[str, Sequence[str]]] = [file.names(is_table) | {"label": [file.label_column]}]
    if not (is_table or file.source_column or file.text_column) and file.label_column == "label":
        layouts += [_VOTES_PER_SENTENCE, _REPLIES]
    errors = []
    for names in layouts:
        rows = file.rows(path, names)
        try:
            return chain([next(rows)], rows)
        except StopIteration:
            raise FactbenchError(f"{path} has no rows to audit on.") from None
        except MissingColumn as error:
            errors.append(error)
    raise errors[0]


def _labelled(row: Row, is_table: bool) -> Iterator[Labelled]:
    if "sentences" not in row.values:
        yield Labelled(Submission.of(row, is_table), meaning(row))
        return
    try:
        sentences = [
            (item["sentence"], [vote["response"] for vote in item["responses"]])
            for item in row.values["sentences"]
        ]
    except (KeyError, TypeError) as error:
        raise FactbenchError(
            f"{row.where}: summary_sentences must be a list such as "
            '[{"sentence": "It rained.", "responses": [{"response": "yes"}]}].'
        ) from error
    for text, responses in sentences:
        votes = [meaning(replace(row, values={"label": response})) for response in responses]
        lead = votes.count(True) - votes.count(False)
        pair = Submission.of(replace(row, values={"source": row.values["source"], "text": text}), is_table)
        yield Labelled(pair, lead > 0 if lead else None)
