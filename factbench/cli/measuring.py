"""Commands that run systems and metrics."""

from collections.abc import Callable
from typing import Any

import click

import factbench
from factbench.cli import parameters
from factbench.cli.board_formats import print_in_format
from factbench.cli.parameters import chosen_database
from factbench.cli.printing import print_json, print_line
from factbench.plugin.options import DEFAULT_CANDIDATES, DEFAULT_PRESET
from factbench.results.types import RunSummary
from factbench.support.errors import RunFailed
from factbench.support.text import one_line

_its_dataset = click.option("--dataset", help="Where the run's dataset is.  [default: where it was]")


@click.command()
@click.option("--system", required=True, help="The system; `factbench list systems` shows them.")
@parameters.dataset
@click.option("--preset", default=DEFAULT_PRESET, show_default=True, help="quick, standard or paper.")
@click.option("--samples", type=int, help="Outputs per input.  [default: the dataset's]")
@click.option("--seed", type=int, default=1, show_default=True, help="Fixes training and sampling.")
@click.option("--rerank", metavar="CRITIC", help="Let this critic pick each output from several candidates.")
@click.option("--candidates", type=int, help=f"Per output, with --rerank.  [default: {DEFAULT_CANDIDATES}]")
@parameters.scoring_plan
@parameters.gates
@parameters.database
@parameters.output_format()
def run(form: str, **arguments: Any) -> None:
    """Train or call a system, and score what it writes.

    A default metric that cannot apply is left out, such as BLEU without references. One that you name with
    --metric is refused instead. A system or judge that needs what the dataset lacks is refused before any
    work.

    --limit takes the sources of lowest hash, so they are the same for every system and seed.

    A dataset may set options of its judge and metrics, such as BLEU's tokeniser. --set beats them. The run
    keeps them, so they hold in `rescore` too.
    """
    measure(factbench.run, arguments, form)


@click.command()
@click.argument("run")
@parameters.scoring_plan
@parameters.settings
@_its_dataset
@parameters.data_dir
@parameters.database
@parameters.output_format()
def rescore(form: str, **arguments: Any) -> None:
    """Score a run's outputs again, by any judge or metric.

    RUN is an id, `last`, or a system's name. Without --judge, the run keeps its own judge.
    """
    measure(factbench.rescore, arguments, form)


@click.command()
@click.argument("run")
@click.argument("text")
@click.option("--samples", type=int, help="Outputs to write.  [default: the run's]")
@parameters.settings
@_its_dataset
@parameters.device
@parameters.data_dir
@parameters.database
@parameters.output_format()
def generate(form: str, **arguments: Any) -> None:
    """Ask a run's trained system to write from your own text.

    For a system that writes from tables, TEXT is a JSON list of [entity, type, value].
    """
    result = factbench.generate(**arguments, db=chosen_database())
    if form == "json":
        print_json(result)
    else:
        for output in result["outputs"]:
            print_line(one_line(output))


@click.command()
@parameters.device
@parameters.database
@parameters.output_format("csv", "markdown", "latex")
def demo(device: str, form: str) -> None:
    """Try factbench on made-up data, and write a report.

    It trains and ranks a few small systems. Then it finds the unsupported answers in a small RAG log.

    The report goes to the folder demo-report, beside the database. If you have a folder of that name, the
    demo takes another name. With a --format other than table, it only prints the boards.
    """
    if form == "table":
        from factbench.cli.demo_views import show_demo  # here, so that --help does not wait for SQLAlchemy

        show_demo(device)
    else:
        print_in_format(factbench.demo(device=device, db=chosen_database()), form)


def measure(work: Callable[..., RunSummary], arguments: dict[str, Any], form: str) -> None:
    from factbench.cli.endings import end_run  # here, so that --help does not wait for SQLAlchemy

    def show(run: RunSummary) -> None:
        print_json(run) if form == "json" else end_run(run, arguments, is_rescored="run" in arguments)

    try:
        show(work(**arguments, db=chosen_database()))
    except RunFailed as failure:
        kept = factbench.show(failure.run_id, examples=0, db=chosen_database())
        if kept["scores"]:
            show(kept)
        raise


COMMANDS = (run, rescore, generate, demo)
