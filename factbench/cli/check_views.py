"""What `check` and `audit` print. A word says what each colour says."""

from rich.text import Text

from factbench.checking.types import Audit, CheckedTable, CheckedText
from factbench.cli.printing import console, print_line, print_table
from factbench.render import check_wording as wording
from factbench.render.numbers import shortened
from factbench.support.text import counted, one_line

_ROWS_BESIDE_A_FILE = 5
_INDENT = len("FLAGGED 0.000  ")
#: A critic may give a whole document as evidence. The JSON and --out have all of it.
_EVIDENCE_CHARACTERS = 1500


def print_checked_text(checked: CheckedText) -> None:
    threshold = checked["threshold"]
    if wording.has_unclaimed_words(checked):
        _print_wrapped("text:", checked["text"])
        print_line()
    for claim in checked["claims"]:
        _print_claim(claim["text"], claim["support"], wording.evidence_of(claim), threshold)
        print_line()
    if checked["support"] is not None and checked["makes_claim"] and not checked["claims"]:
        _print_claim(checked["text"] or "(empty)", checked["support"], checked["evidence"], threshold)
        print_line()
    print_line(one_line(wording.text_outcome(checked)), "bold")


def print_checked_table(checked: CheckedTable, out: str | None) -> None:
    rows = checked["rows"]
    flagged, unscored = ([row for row in rows if row["flag"]], [row for row in rows if row["problem"]])
    for row in flagged[:_ROWS_BESIDE_A_FILE] + unscored[:_ROWS_BESIDE_A_FILE] if out else rows:
        outcome = wording.row_outcome(row)
        of = f", weakest of {len(row['claims'])} claims:" if row["claims"][1:] else ""
        print_line(one_line(f"{wording.place_of(row)}: {outcome}{of}"), "bold")
        if row["problem"]:
            _print_wrapped("    problem:", row["problem"])
        if row["weakest_support"] is not None and row["makes_claim"]:
            claim = row["weakest_claim"] or "(empty)"
            _print_claim(claim, row["weakest_support"], wording.evidence_of(row), checked["threshold"])
        print_line()
    for kind, alike in {"flagged": flagged, "unscored": unscored}.items():
        if out and alike[_ROWS_BESIDE_A_FILE:]:
            shown = f"{_ROWS_BESIDE_A_FILE} of the {len(alike):,} {kind} texts"
            print_line(one_line(f"Only {shown} are shown. {out} has them all."))
    print_line(wording.table_outcome(checked), "bold")
    if out:
        print_line(one_line(f"Wrote {counted(len(rows), 'row')} to {out}, worst first."))


def print_audit(audit: Audit) -> None:
    print_line(one_line(wording.audit_title(audit)), "bold")
    print_table(wording.audit_table(audit))
    for note in wording.audit_notes(audit):
        print_line(note)


def _print_claim(text: str, support: float, evidence: str | None, threshold: float) -> None:
    word = wording.flag_word(support < threshold)
    colour = "red" if support < threshold else "yellow" if support < (1 + threshold) / 2 else "green"
    _print_wrapped(f"{word:<7} {support:.3f}", text, colour)
    if evidence:
        _print_wrapped("    evidence:", shortened(evidence, _EVIDENCE_CHARACTERS), "dim")


def _print_wrapped(label: str, text: str, style: str = "") -> None:
    """Indented, so that no line of the text can pass for a label."""
    terminal = console()
    lines = Text(one_line(" ".join(text.split()))).wrap(terminal, max(terminal.width - _INDENT, 20))
    for index, line in enumerate(lines):
        print_line(f"{'' if index else label:<{_INDENT}}{line.plain}".rstrip(), style)
