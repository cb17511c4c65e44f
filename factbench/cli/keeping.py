"""Commands that move and delete runs, and what is cached."""

from collections.abc import Mapping, Sequence
from typing import cast

import click
from rich.filesize import decimal

import factbench
from factbench.cli import parameters
from factbench.cli.parameters import chosen_database
from factbench.cli.printing import print_json, print_line, print_table
from factbench.render.numbers import id_ranges
from factbench.render.text_table import TextTable
from factbench.results.types import Deleted, Exported, Imported
from factbench.support.text import counted, one_line

_OUTCOMES = {
    "exported": "Exported",
    "added": "Imported",
    "updated": "Updated",
    "known": "Already had",
    "deleted": "Deleted",
}


@click.command()
@click.argument("runs", nargs=-1)
@click.option(
    "--out", required=True, metavar="FILE", help="A database; or .jsonl, .csv or .parquet, for outputs."
)
@click.option(
    "--without-text", is_flag=True, help="Drop all text, prompts, paths, addresses and group names."
)
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@parameters.database
@parameters.output_format()
def export(runs: Sequence[str], out: str, without_text: bool, force: bool, form: str) -> None:
    """Copy runs to a new database, or their outputs to a table.

    RUNS are ids, or systems' names for all their runs. By default, every run is copied.

    A table has a row for each output, with its run, its example and the judge's findings as `check --out`
    writes them. There an output that makes no claim has support 0, as in the scores. Unfinished runs are left
    out of a table, unless only those are named.

    factbench reads its own tables back unchanged. In CSV and TSV, a cell that a spreadsheet would run as a
    formula gets an apostrophe in front, and a control character is spelt out. Both are undone only while the
    table still has its column weakest_support.
    """
    _report(factbench.export(out, runs, without_text=without_text, force=force, db=chosen_database()), form)


@click.command("import")
@click.argument("file")
@parameters.database
@parameters.output_format()
def import_(file: str, form: str) -> None:
    """Merge another database's runs into this one."""
    _report(factbench.import_runs(file, db=chosen_database()), form)


@click.command()
@click.argument("runs", nargs=-1, required=True)
@parameters.database
@parameters.output_format()
def delete(runs: Sequence[str], form: str) -> None:
    """Delete runs, by id, for good."""
    _report(factbench.delete(*runs, db=chosen_database()), form)


@click.group(invoke_without_command=True)
@parameters.output_format()
@click.pass_context
def cache(ctx: click.Context, form: str) -> None:
    """Show or clear the cached models and verdicts.

    `cache clear` deletes them.
    """
    if ctx.invoked_subcommand:
        return
    held = factbench.show_cache()
    if form == "json":
        print_json(held)
        return
    print_line(one_line(held["folder"]), "bold")
    rows = [[kind, f"{k['entries']:,}", decimal(k["bytes"]), k["holds"]] for kind, k in held["kinds"].items()]
    print_table(TextTable.of(["kind", "entries", "size", "holds"], rows, figures=(1, 2)))
    print_line("Models and datasets from the Hub are in its own cache; see `hf cache --help`.")


@cache.command()
@click.argument("kinds", nargs=-1)
@parameters.output_format()
def clear(kinds: Sequence[str], form: str) -> None:
    """Delete these KINDS, by default all but `plugins`, which holds paid answers.

    Runs and their scores are not touched.

    Do not clear `plugins` while a run is under way.
    """
    result = factbench.clear_cache(*kinds)
    if form == "json":
        print_json(result)
    else:
        kept = f" Left {result['in_use']:,} that a run is using." if result["in_use"] else ""
        print_line(f"Freed {decimal(result['bytes'])}.{kept}")
        if result["paid"]:
            print_line("Answers that may have cost money stay. `factbench cache clear plugins` deletes them.")


def _report(outcome: Deleted | Exported | Imported, form: str) -> None:
    if form == "json":
        print_json(outcome)
        return
    for what, ids in cast(Mapping[str, list[int]], outcome).items():
        if ids:
            print_line(f"{_OUTCOMES[what]} {counted(len(ids), 'run')}: {id_ranges(ids)}.")


COMMANDS = (export, import_, delete, cache)
