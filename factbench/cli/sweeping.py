"""The command that runs a suite."""

from typing import Any

import click

import factbench
from factbench.cli import parameters
from factbench.cli.parameters import chosen_database
from factbench.cli.printing import print_json, print_line, print_table
from factbench.render.board_wording import setup_of
from factbench.render.text_table import TextTable
from factbench.support.errors import FactbenchError
from factbench.support.text import counted
from factbench.sweeping.types import SweepSummary

_STATES = {"outdated": "left: its code has changed", "unscored": "left: only scores"}


@click.command()
@click.argument("suite")
@click.option("--dry-run", is_flag=True, help="Check the suite, and list what is done and what is left.")
@parameters.names("--system", "Only this system's runs. Repeatable.")
@parameters.names("--dataset", "Only the runs on this dataset. Repeatable.")
@click.option("--preset", help="Replaces the suite's presets.")
@click.option("--workers", type=int, help="Runs at a time on this machine.  [default: 1]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers instead.")
@click.option("--threads", type=int, help="Per run.  [default: the cores divided by --workers; on Dask, 1]")
@parameters.device
@parameters.data_dir
@parameters.database
@parameters.output_format()
def sweep(form: str, **given: Any) -> None:
    """Make all the runs that a TOML file lists.

    That file is the SUITE. All of it is checked first, so this machine needs its datasets and models. Runs
    start in the file's order. Each is in one of four states:

    done: a finished run has the same options, seed, data, models and code, and every score. It is skipped.

    unscored: such a run lacks a score, or has it from other code. Only the scores are added.

    outdated: the system's code or model has changed since its run. A new run is made, in a row of its own.

    left: there is no such run yet.

    Each run has a process of its own, so a crash costs no other. The exit status is 1 if any failed. Runs
    that need the same trained model train it once.
    """
    debug = bool(click.get_current_context().meta.get("debug"))
    result = factbench.sweep(**given, debug=debug, db=chosen_database())
    (print_json if form == "json" else _print_sweep)(result)
    if result["failed"]:
        raise FactbenchError(
            f"{counted(result['failed'], 'run')} failed, for the reasons above. "
            "Once that is mended, the same command makes only what is left."
        )


def _print_sweep(result: SweepSummary) -> None:
    rows = [
        [
            setup_of(run),
            run["dataset"],
            run["split"],
            f"{run['n']:,}",
            str(run["samples"]),
            str(run["seed"]),
            str(run["id"] or ""),
            _STATES.get(run["state"], run["state"]),
        ]
        for run in result["runs"]
    ]
    header = ["system", "dataset", "split", "examples", "samples", "seed", "run", "state"]
    print_table(TextTable.of(header, rows, figures=range(3, 7)))
    states = {"done": result["done"], "left": result["left"], "failed": result["failed"]}
    counts = [f"{count:,} {state}" for state, count in states.items() if count]
    print_line(f"\n{counted(len(rows), 'run')}: {', '.join(counts)}.")


COMMANDS = (sweep,)
