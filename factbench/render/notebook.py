"""Results that Jupyter displays as tables. They stay dicts and lists."""

import html
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, TypeVar, cast

from factbench.checking.types import Audit, CheckedRow, CheckedTable, CheckedText
from factbench.render import board_wording, check_wording, run_wording
from factbench.render.kinds import is_a, is_list_of
from factbench.render.numbers import shortened, variant_notes
from factbench.render.text_table import Cell, TextTable
from factbench.results.types import (
    Board,
    Comparison,
    RunDetails,
    RunHeading,
    RunSummary,
    ScoredLog,
    ShownExample,
)
from factbench.support.text import counted, printable

_MOST_ROWS, _MOST_BOARDS, _MOST_NOTES, _MOST_CHARACTERS = 50, 10, 20, 600
_Result = TypeVar("_Result")


class DisplayedDict(dict[str, Any]):
    def _repr_html_(self) -> str | None:
        return _page(self)


class DisplayedList(list[Any]):
    def _repr_html_(self) -> str | None:
        return _page(self)


def displayed(result: _Result) -> _Result:
    """An equal result that shows as a table, as does each item of a list."""
    if isinstance(result, list):
        return cast(_Result, DisplayedList(map(DisplayedDict, result)))
    return cast(_Result, DisplayedDict(cast(dict[str, Any], result)))


def _page(result: object) -> str | None:
    """None, for a result that its user has changed into something else, lets Jupyter print it as usual."""
    parts = "\n".join(_parts(result))
    # MathJax 2 and 3 skip these classes. Otherwise the text between two prices would be set as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">\n{parts}\n</div>' if parts else None


def _parts(result: object) -> Iterable[str]:
    if not result:
        return ()
    if is_a(result, Board):
        return _boards([result])
    if is_list_of(result, Board):
        return _boards(result)
    if is_a(result, ScoredLog):
        return _log(result)
    if is_a(result, RunSummary):
        return _run(result)
    if is_list_of(result, RunHeading):
        return _table(run_wording.runs_table(result[-_MOST_ROWS:]), len(result), "last")
    if is_a(result, Comparison):
        return _comparison(result)
    if is_a(result, CheckedText):
        return _checked_text(result)
    if is_a(result, CheckedTable):
        return _checked_table(result)
    return _audit(result) if is_a(result, Audit) else ()


def _boards(boards: Sequence[Board], told: Collection[int] = ()) -> Iterator[str]:
    for board in boards[:_MOST_BOARDS]:
        rows, names, labels = board["rows"], board["metrics"], board_wording.Labels(board)
        header = ["#", "system", "run id", *(board_wording.heading_of(name, board) for name in names)]
        cells: list[list[str | Cell]] = [
            [
                *(board_wording.rank_of(row), labels.of(row), board_wording.runs_of(row)),
                *(_starred(board_wording.figure_of(row, name)) for name in names),
            ]
            for row in rows[:_MOST_ROWS]
        ]
        yield _title(board_wording.title_of(board, boards))
        yield from _notes([board_wording.why_apart(board, boards)])
        yield from _table(TextTable.of(header, cells, range(3, len(header))), len(rows))
        yield from _notes([*board_wording.notes_of(board), board_wording.where_warnings_are(board, told)])
    yield from _notes([_cut_note(_MOST_BOARDS, len(boards), "board"), board_wording.legend("*")])


def _log(log: ScoredLog) -> Iterator[str]:
    yield from _boards(log["boards"], told=[run["id"] for run in log["runs"]])
    notes = [f"{run['system']}: {note}" for run in log["runs"] for note in run_wording.run_notes(run)]
    yield from _notes([*notes, *_warnings(log["warnings"])])


def _starred(figure: Cell) -> Cell:
    return figure._replace(text=figure.text + "*" * figure.bold)


def _run(run: RunSummary) -> Iterator[str]:
    yield _title(run_wording.run_title(run))
    yield from _table(run_wording.scores_table(run))
    error = [f"Error: {run['error']}"] if run["error"] else []
    yield from _notes(run_wording.run_notes(run))
    yield from _notes([*variant_notes(run["scores"]), *error, *_warnings(run["warnings"])])
    if is_a(run, RunDetails):
        yield from _notes([*run_wording.agreement_notes(run["ratings"]), f"To repeat it: {run['command']}"])
        if worst := run["least_supported"]:
            rows = ([one["id"], _given(one), one["output"], _support(one["support"])] for one in worst)
            yield _title("Least supported outputs")
            yield from _table(
                TextTable.of(["example", "source", "output", "mean support"], rows, figures=(3,))
            )


def _comparison(comparison: Comparison) -> Iterator[str]:
    yield _title(run_wording.comparison_title(comparison))
    yield from _notes(run_wording.partly_scored(comparison))
    yield from _table(run_wording.deltas_table(comparison))
    yield from _notes([*variant_notes(comparison["scores"]), *_warnings(comparison["warnings"])])
    differences = comparison["differences"]
    if examples := differences["examples"]:
        header = ["example", "source", *(f"run {run}" for run in differences["runs"])]
        rows = ([e["id"], _given(e), e["first"]["output"], e["second"]["output"]] for e in examples)
        yield _title(run_wording.differences_title(differences))
        yield from _table(TextTable.of(header, rows))


def _given(example: ShownExample) -> str:
    return (
        f"Question: {example['question']} Source: {example['source']}"
        if example["question"]
        else example["source"]
    )


def _checked_text(checked: CheckedText) -> Iterator[str]:
    rows = [
        _claim(c["flag"], c["support"], c["text"], check_wording.evidence_of(c)) for c in checked["claims"]
    ]
    whole = _claim(checked["flag"], checked["support"], checked["text"], checked["evidence"])
    yield _title(check_wording.text_outcome(checked))
    yield from _notes([f"Text: {checked['text']}"] if check_wording.has_unclaimed_words(checked) else [])
    yield from _table(TextTable.of(["", "support", "claim", "evidence"], rows or [whole], figures=(1,)))
    yield from _notes(_warnings(checked["warnings"]))


def _checked_table(checked: CheckedTable) -> Iterator[str]:
    rows: list[list[str | Cell]] = [
        [
            check_wording.place_of(row),
            _support(row["support"]),
            *_claim(row["flag"], row["weakest_support"], _weakest_claim(row), check_wording.evidence_of(row)),
        ]
        for row in checked["rows"][:_MOST_ROWS]
    ]
    header = ["row", "support", "", "weakest support", "weakest claim", "evidence"]
    yield _title(check_wording.table_outcome(checked))
    yield from _table(TextTable.of(header, rows, figures=(1, 3)), len(checked["rows"]), "worst")
    yield from _notes(_warnings(checked["warnings"]))


def _weakest_claim(row: CheckedRow) -> str | None:
    return row["weakest_claim"] if row["makes_claim"] else f"({row['problem'] or 'It makes no claim.'})"


def _audit(audit: Audit) -> Iterator[str]:
    yield _title(check_wording.audit_title(audit))
    yield from _table(check_wording.audit_table(audit))
    yield from _notes([*check_wording.audit_notes(audit), *_warnings(audit["warnings"])])


def _claim(flag: bool | None, support: float | None, text: str | None, evidence: str | None) -> list[Cell]:
    claim = "" if text is None else text or "(empty)"
    return [
        Cell(check_wording.flag_word(flag), bool(flag)),
        *map(Cell, [_support(support), claim, evidence or ""]),
    ]


def _support(support: float | None) -> str:
    return "-" if support is None else f"{support:.3f}"


def _warnings(warnings: Iterable[str]) -> list[str]:
    return [f"Warning: {warning}" for warning in warnings]


def _table(table: TextTable, total: int = 0, which: str = "first") -> Iterator[str]:
    """`total` counts the rows that there were, if some have been dropped already."""

    def line(tag: str, cells: Iterable[Cell]) -> str:
        written = (
            f'<{tag} style="text-align: {"right; white-space: nowrap" if n in table.figures else "left"}">'
            f"{f'<b>{_escaped(text)}</b>' if bold else _escaped(text)}</{tag}>"
            for n, (text, bold) in enumerate(cells)
        )
        return f"<tr>{''.join(written)}</tr>"

    if table.rows:
        body = "\n".join(line("td", row) for row in table.rows[:_MOST_ROWS])
        head = line("th", map(Cell, table.header))
        yield f"<table>\n<thead>{head}</thead>\n<tbody>\n{body}\n</tbody>\n</table>"
    yield from _notes([_cut_note(_MOST_ROWS, total or len(table.rows), "row", which)])


def _cut_note(most: int, total: int, noun: str, which: str = "first") -> str:
    return (
        f"Showing the {which} {most} of {counted(total, noun)}. The result has them all."
        if total > most
        else ""
    )


def _title(text: str) -> str:
    return f"<p><b>{_escaped(text)}</b></p>"


def _notes(notes: Sequence[str]) -> Iterator[str]:
    notes = [note for note in notes if note]
    for note in filter(None, [*notes[:_MOST_NOTES], _cut_note(_MOST_NOTES, len(notes), "note")]):
        yield f"<p>{_escaped(note)}</p>"


def _escaped(text: str) -> str:
    return html.escape(printable(shortened(text, _MOST_CHARACTERS)))
