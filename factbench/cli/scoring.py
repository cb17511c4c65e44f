"""The command that scores another program's outputs."""

from typing import Any

import click

import factbench
from factbench.cli import parameters
from factbench.cli.measuring import measure
from factbench.cli.printing import print_json, printed_despite_a_gate
from factbench.support.errors import UsageError

_FORMS = "Give either a LOG, or --dataset, --outputs and --name."


@click.command()
@click.argument("log", required=False)
@parameters.dataset_and_outputs
@click.option("--outputs", metavar="FILE", help="One output a line, or rows of id and output.")
@click.option(
    "--output-column",
    "--text-column",
    "output_column",
    metavar="NAME",
    help="The column of texts, in a table.  [default: output]",
)
@click.option(
    "--system-column", metavar="NAME", help="A LOG's column of systems, or none.  [default: system or model]"
)
@click.option("--name", help="The name on the leaderboard. Of several systems' rows, it picks its own.")
@click.option("--seed", type=int, help="The seed that made the outputs. A name's seeds share a row.")
@parameters.scoring_plan
@parameters.gates
@parameters.database
@parameters.output_format()
def score(log: str | None, form: str, **arguments: Any) -> None:
    """Score a log or a file of outputs, and record the runs.

    A LOG holds sources, outputs and perhaps questions. Each value of its column system or model becomes a
    run, for up to 100 systems. Without such a column there is one run, named after the file. A system that is
    called 7 becomes system-7, since a number stands for a run's id.

    The whole LOG is checked before any work starts. An id may not repeat within a system. A null output
    counts as an empty one. --limit takes the same questions of every system. All runs are recorded before a
    gate fails.

    For outputs in a file of their own, give --dataset, --outputs and --name instead. The file may cover the
    whole split, or only the evaluated part. In a text file, a blank line is an empty output. A list, or
    several rows for one example, gives several samples.

    Several systems or seeds in one such file are never pooled as samples. Pick one with --name and --seed.
    """
    if log is not None:
        _score_log(log, form, arguments)
        return
    if missing := [f"--{flag}" for flag in ("dataset", "outputs", "name") if arguments[flag] is None]:
        raise UsageError(f"Missing {', '.join(missing)}. {_FORMS}")
    if arguments.pop("system_column") is not None:
        raise UsageError(f"--system-column is for a LOG. {_FORMS}")
    measure(factbench.score, arguments, form)


def _score_log(log: str, form: str, arguments: dict[str, Any]) -> None:
    from factbench.cli.endings import end_log  # here, so that --help does not wait for SQLAlchemy

    for flag in ("dataset", "outputs", "split"):
        if arguments.pop(flag) is not None:
            raise UsageError(f"A LOG takes no --{flag}. {_FORMS}")
    del arguments["data_dir"]
    given = parameters.with_file_options(arguments)
    printed_despite_a_gate(
        lambda: factbench.score_log(log, **given, db=parameters.chosen_database()),
        lambda result: print_json(result) if form == "json" else end_log(result, given),
    )


COMMANDS = (score,)
