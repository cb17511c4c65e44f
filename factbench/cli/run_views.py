"""Runs and comparisons as tables."""

from collections.abc import Mapping, Sequence

import click
from rich.console import Console

from factbench.cli.curve_views import print_curves
from factbench.cli.example_views import print_differences, print_examples
from factbench.cli.printing import (
    console,
    make_table,
    print_json,
    print_line,
    print_table,
    print_to_stderr,
    print_wrapped,
)
from factbench.cli.slice_views import print_slices
from factbench.render import run_wording as wording
from factbench.render.numbers import (
    spelt,
    variant_notes,
)
from factbench.render.paper_tables import comparison_table
from factbench.results.types import (
    Comparison,
    RunDetails,
    RunHeading,
    RunRecord,
    RunSummary,
    ScoreKind,
)
from factbench.support.text import one_line

#: Enough to see what is wrong, without pushing the rest off the screen.
_SUSPECT_CHARACTERS = 200


def print_scores(run: RunSummary | RunRecord) -> None:
    print_line(one_line(wording.run_title(run)), "bold")
    if run["scores"]:
        print_table(wording.scores_table(run))
    for line in wording.run_notes(run):
        print_line(one_line(line))


def print_details(run: RunDetails, by: Sequence[str] = ()) -> None:
    print_scores(run)
    for line in wording.agreement_notes(run["ratings"]):
        print_line(one_line(line))
    if not by:
        print_slices(run["scores"], "group", run["options"].get("dataset.group_column") or "group")
    for column in by:
        from factbench.data.readers.rows import folded  # here, so that --help does not wait for the readers

        print_slices(run["scores"], folded(column), column)
    if run["error"]:
        print_line(f"Error: {run['error']}", "red")
    for warning in run["warnings"]:
        print_line(f"Warning: {warning}", "yellow")
    for output in run["suspect_outputs"]:
        cut = "…" if len(output) > _SUSPECT_CHARACTERS else ""
        print_line(f'  output: "{one_line(output[:_SUSPECT_CHARACTERS])}{cut}"')
    print_examples(run)
    _section("Signatures", [[name, score["signature"]] for name, score in run["scores"].items()])
    codes = {name: " ".join(score["code"]) for name, score in run["scores"].items() if score["code"]}
    _section(
        "Code",
        [[", ".join(n for n in codes if codes[n] == code), code] for code in dict.fromkeys(codes.values())],
    )
    print_line("\nTo repeat it", "bold")
    print_line(one_line(run["command"]))
    record, notes = run["provenance"].items(), run["provenance"].get("notes", {})
    known = [[name, spelt(value)] for name, value in record if value and name != "notes"]
    _section("Provenance", [["options", spelt(run["options"])], *known])
    _section("Notes", [[name, spelt(value)] for name, value in notes.items()])
    print_curves(run["curves"])


def print_runs(runs: Sequence[RunHeading]) -> None:
    words = wording.runs_table(runs)
    table = make_table(words)
    for column, name in zip(table.columns, words.header, strict=True):
        column.no_wrap = name not in ("system", "dataset")
    console().print(table)


def print_comparison(result: Comparison, form: str) -> None:
    if form == "json":
        print_json(result)
        return
    if form == "table":
        _print_deltas(result)
        print_differences(result["differences"])
    else:
        click.echo(comparison_table(result).written_in(form))
    for warning in result["warnings"]:
        print_to_stderr(warning, is_warning=True)


def _print_deltas(comparison: Comparison) -> None:
    print_line(one_line(wording.comparison_title(comparison)), "bold")
    for line in wording.partly_scored(comparison):
        print_line(one_line(line))
    print_table(wording.deltas_table(comparison))
    print_variants(comparison["scores"])
    if conclusion := wording.conclusion_of(comparison):
        print_wrapped(conclusion, Console(highlight=False))


def print_variants(scores: Mapping[str, ScoreKind]) -> None:
    for note in variant_notes(scores):
        print_line(one_line(note))


def _section(title: str, rows: Sequence[Sequence[str]]) -> None:
    if rows:
        print_line("\n" + one_line(title), "bold")
        for label, text in rows:
            print_line(one_line(f"  {label}: {text}"))
