"""Saying that a log's systems or questions were not found, and which unused column may hold them."""

import shlex
from collections.abc import Mapping, Sequence

from factbench.support.progress import Reporter

#: By name, a value for each row.
Unused = Mapping[str, Sequence[str]]
_MOST_COLUMNS = 20
_MOST_LIKELY_SYSTEMS = 20


def by_column(rows: Sequence[Mapping[str, str]]) -> Unused:
    names = list(dict.fromkeys(name for row in rows for name in row))[:_MOST_COLUMNS]
    return {name: [row.get(name, "") for row in rows] for name in names}


def tell_of_no_systems(unused: Unused, asked: Sequence[str], is_named: bool) -> None:
    """`asked` has each row's question, or else its source."""
    lack = "No column of systems was found, so all rows make one run."
    if column := _likely_systems(unused, asked):
        Reporter().warn(
            f"{lack} Yet examples repeat, with another {column!r} each time. If that names the systems, add "
            f"--system-column {shlex.quote(column)}. If not, add --system-column none. {_listed(unused)}"
        )
    elif unused and not is_named:
        Reporter().say(f"{lack} Name one with --system-column. {_listed(unused)}")


def tell_of_no_questions(unused: Unused) -> None:
    if warning := of_likely_questions(unused):
        Reporter().warn(f"{warning} {_listed(unused)}")
    elif unused:
        Reporter().say(
            f"No column of questions was found. Name one with --question-column. {_listed(unused)}"
        )


def of_likely_questions(unused: Unused) -> str | None:
    """A warning, if most values of a column end as a question does."""
    for name, values in unused.items():
        if 2 * sum(value.rstrip().endswith(("?", "？", "؟")) for value in values) > len(values):
            return (
                "No column of questions was found, so each output is judged without its question. "
                f"If {name!r} holds them, add --question-column {shlex.quote(name)}. "
                "If not, add --question-column none."
            )
    return None


def _likely_systems(unused: Unused, asked: Sequence[str]) -> str | None:
    """The column with fewest values that tells repeated examples apart."""
    rows, sizes = len(asked), {name: len(set(values)) for name, values in unused.items()}
    for name in sorted(unused, key=sizes.__getitem__):
        if not 1 < sizes[name] <= min(_MOST_LIKELY_SYSTEMS, rows / 2):
            continue
        if 4 * (len(set(zip(asked, unused[name], strict=True))) - len(set(asked))) >= rows:
            return name
        # Each system may have retrieved other passages. An id under another name still repeats.
        ids = (unused[other] for other in unused if sizes[name] < sizes[other] <= rows * 2 / 3)
        if any(len(set(zip(values, unused[name], strict=True))) == rows for values in ids):
            return name
    return None


def _listed(unused: Unused) -> str:
    return f"Unused columns: {', '.join(map(repr, unused))}."
