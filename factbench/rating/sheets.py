"""A rater's sample as a file to fill in, and back."""

from collections.abc import Container, Mapping, Sequence
from pathlib import Path

from factbench.errors import FactbenchError, UsageError
from factbench.rating.task import Item
from factbench.readers import read_rows
from factbench.readers.files import encoding_flag
from factbench.readers.labels import meaning
from factbench.reporting import Reporter
from factbench.table_files import check_destination, inert, write_rows
from factbench.text import counted

_ANSWER = "supported"
_WORDS = {True: "yes", False: "no", None: ""}
_CELL_CHARACTERS = 32_767


def write_sheet(path: Path, rater: str, items: Sequence[Item], answers: Mapping[str, bool]) -> None:
    if path.exists():
        raise UsageError(f"--out {path} exists, and may hold someone's ratings. Name a new file.")
    check_destination(path, path)
    rows = [
        {
            "rater": rater,
            "item": item.id,
            "source": item.source,
            "text": item.text,
            _ANSWER: _WORDS[answers.get(item.id)],
        }
        for item in items
    ]
    write_rows(path, list(rows[0]), rows)
    if long := sum(max(len(item.source), len(item.text)) > _CELL_CHARACTERS for item in items):
        Reporter().warn(
            f"Excel's cells hold {_CELL_CHARACTERS:,} characters, too few for {counted(long, 'row')} here. "
            "Rate those in the terminal."
        )


def read_sheet(path: Path, rater: str, known: Container[str], encoding: str) -> dict[str, bool]:
    """The answers by item, without the blank ones."""
    answers: dict[str, bool] = {}
    with encoding_flag(path, encoding) as codec:
        rows = list(
            read_rows(path, {"item": ["item"], "label": [_ANSWER]}, {"rater": ["rater"]}, encoding=codec)
        )
    for row in rows:
        name, answer = row.text("item").lower(), meaning(row)
        if answer is None:
            continue
        if (owner := row.text("rater").casefold()) not in ("", rater, inert(rater)):
            raise FactbenchError(
                f"{row.where}: this is the sheet of {owner[:40]!r}, not of {rater!r}. Correct --rater, or "
                "remove the column `rater`. Nothing was saved."
            )
        if name not in known:
            raise FactbenchError(
                f"{row.where}: {name[:40]!r} is no item of these runs. Name the runs and the --seed that "
                "the sheet was written with. Nothing was saved."
            )
        if answers.setdefault(name, answer) != answer:
            raise FactbenchError(
                f"{row.where}: {name} is rated both yes and no. Keep one. Nothing was saved."
            )
    if not answers:
        raise FactbenchError(
            f"{path} has no ratings. Write yes or no in its column {_ANSWER!r}, and save it."
        )
    return answers
