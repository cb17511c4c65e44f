"""Commands that move and delete runs."""

from collections.abc import Mapping, Sequence

import click

import factbench
from factbench.cli import parameters
from factbench.cli.parameters import chosen_database
from factbench.cli.printing import print_json, print_line
from factbench.text import counted

_OUTCOMES = {
    "exported": "Exported",
    "added": "Imported",
    "updated": "Updated",
    "known": "Already had",
    "deleted": "Deleted",
}


@click.command()
@click.argument("runs", nargs=-1)
@click.option("--out", required=True, metavar="FILE", help="The database to write.")
@click.option("--without-text", is_flag=True, help="Drop sources, references, outputs and verdicts.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@parameters.database
@parameters.output_format()
def export(runs: Sequence[str], out: str, without_text: bool, force: bool, form: str) -> None:
    """Copy runs, by default all, to a new database.

    RUNS are ids, or systems' names for all their runs.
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


def _report(outcome: Mapping[str, Sequence[int]], form: str) -> None:
    if form == "json":
        print_json(outcome)
        return
    for what, ids in outcome.items():
        if ids:
            print_line(f"{_OUTCOMES[what]} {counted(len(ids), 'run')}: {', '.join(map(str, ids))}.")


COMMANDS = (export, import_, delete)
