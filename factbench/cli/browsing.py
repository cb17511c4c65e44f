"""Commands that show what is stored or installed."""

import gc
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

import factbench
from factbench.cli import parameters
from factbench.cli.board_formats import print_in_format
from factbench.cli.parameters import chosen_database
from factbench.cli.printing import print_json, print_line, print_to_stderr, printed_despite_a_gate
from factbench.cli.run_views import print_comparison, print_details, print_runs
from factbench.support.text import counted, one_line

_EXAMPLES_IN_TABLE = 3


@contextmanager
def _uncollected() -> Iterator[None]:
    """Imports and stored scores make many objects and no garbage. Searching them is time lost."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@click.command()
@click.option("--dataset", help="Show this dataset's boards alone.")
@click.option("--sort", metavar="METRIC", help="The metric to rank by.  [default: the dataset's]")
@parameters.runs
@parameters.names("--metric", "Show this metric's column alone. Repeatable.")
@click.option("--published", is_flag=True, help="Add the rows that factbench's makers measured.")
@click.option("--all-boards", is_flag=True, help="Add the published boards of other splits and limits.")
@click.option("--all-rows", is_flag=True, help="Add the published variants: systems with other settings.")
@click.option("--all-metrics", is_flag=True, help="Show every metric, not only the main ones.")
@click.option("--all", "everything", is_flag=True, help="Hide no board, row or metric.")
@parameters.database
@parameters.output_format("csv", "markdown", "latex")
def leaderboard(
    form: str, all_boards: bool, all_rows: bool, all_metrics: bool, everything: bool, **chosen: Any
) -> None:
    """Rank the systems on each dataset.

    A board ranks the runs that were scored on the same examples. All your own runs are shown, with three main
    metrics. The first ranks the board. Then come `human`, if people rated the outputs, and the dataset's next
    ones. A metric that you named with --metric in scoring is shown too.

    Of the published runs, each dataset shows its main board: the one on its default split that has most
    systems. Each system shows its plainest row. A system that you name with --run shows all its rows and
    boards. Ranks and ties are among the rows that are shown.

    The formats other than table hide nothing. The LaTeX needs the packages booktabs and graphicx.
    """
    with _uncollected():
        if form == "table":
            shown = (everything or flag for flag in (all_boards, all_rows, all_metrics))
            is_empty = not _print_leaderboard(*shown, **chosen)
        else:
            print_in_format(boards := factbench.leaderboard(**chosen, db=chosen_database()), form)
            is_empty = not boards
    if is_empty:
        from factbench.store import Database  # here, so that --help does not wait for SQLAlchemy

        path = Database(chosen_database()).path
        lack = "has no such finished runs" if path.exists() else "does not exist yet"
        print_to_stderr(
            f"{path} {lack}. --db names another database.\n"
            "`factbench leaderboard --published` shows the runs that come with factbench.\n"
            "`factbench demo` makes a few of your own."
        )


def _print_leaderboard(*showing: bool, **chosen: Any) -> bool:
    """Returns whether there was a board."""
    # Here, so that --help does not wait for SQLAlchemy.
    from factbench.cli.board_views import print_overview
    from factbench.results.boards import read_runs
    from factbench.results.main_boards import Showing, overview
    from factbench.store import Database

    runs = read_runs(Database(chosen_database()), chosen["dataset"], chosen["runs"], chosen["published"])
    found = overview(runs, chosen["sort"], chosen["metrics"], wanted := Showing(*showing))
    print_overview(found, all_options=wanted.all_rows)
    return bool(found.shown)


@click.command()
@click.argument("first")
@click.argument("second")
@click.option("--dataset", help="Where two systems share several boards, compare on this dataset's.")
@click.option(
    "--examples",
    type=click.IntRange(0, 10**9),
    default=_EXAMPLES_IN_TABLE,
    help="How many of those that differ most to show.  [default: 3]",
)
@parameters.names("--metric", "Compare by this metric alone. Repeatable.")
@click.option(
    "--fail-if-worse",
    is_flag=True,
    help="Exit with 1 if SECOND is significantly worse by any --metric, or else by the board's ranking.",
)
@click.option("--published", is_flag=True, help="Compare two rows that factbench's makers measured.")
@parameters.database
@parameters.output_format("markdown", "latex")
def compare(form: str, **given: Any) -> None:
    """Test whether two runs differ: SECOND minus FIRST.

    Each is a run's id, the ids of several seeds (4,5,6), or a system's name. A name stands for all seeds of
    the system's newest row, on the latest board that both sides share. For logs, it stands for the newest
    run. For published runs, it stands for the plain row of the main board, as `leaderboard` shows it.

    The examples on which the two differ most follow the table. If one judge scored both, those with an
    unsupported claim on one side come first, before refusals. Otherwise those that differ most in wording do.

    --fail-if-worse needs two different runs. For an earlier run of the same system, give its id. It also
    fails if one side lacks the score, or if SECOND has a newer run of a log that is unfinished or cannot be
    paired.
    """
    printed_despite_a_gate(
        lambda: factbench.compare(**given, db=chosen_database()),
        lambda result: print_comparison(result, form),
    )


@click.command()
@click.argument("run")
@click.option(
    "--examples", type=click.IntRange(0, 10**9), help="How many to show.  [default: 3; in JSON, all]"
)
@parameters.by
@parameters.database
@parameters.output_format()
def show(run: str, examples: int | None, by: Sequence[str], form: str) -> None:
    """Show a run's scores, worst outputs and settings.

    RUN is an id, `last`, or a system's name for its newest run.

    Outputs with an unsupported claim are listed before refusals.

    Each training curve is scaled from its own min to its max, so read those before you trust a slope. A !
    marks NaN or infinity. The JSON has every point, and the scores by source length, as `slices`.

    --by takes a column's 100 commonest values, and joins the rest. Name a member of an object as in
    metadata.customer. A run keeps only the columns whose values repeat and have at most 100 characters. It
    keeps none that is named like a secret.
    """
    if examples is None and form == "table":
        examples = _EXAMPLES_IN_TABLE
    result = factbench.show(run, examples=examples, by=by, db=chosen_database())
    print_json(result) if form == "json" else print_details(result, by)


@click.command()
@click.option("--out", required=True, metavar="DIR", help="The folder to write the site to.")
@click.option("--dataset", help="Report on this dataset's boards alone.")
@parameters.runs
@parameters.by
@click.option("--without-text", is_flag=True, help="Leave out sources, outputs and your groups' names.")
@parameters.database
@parameters.output_format()
def report(form: str, **given: Any) -> None:
    """Write web pages with each claim beside its evidence.

    They also hold the boards and the runs. They open from disk, with no server or network.

    A new report into the same folder replaces the old one, with all its text. Other files there are left
    alone.
    """
    result = factbench.report(**given, db=chosen_database())
    if form == "json":
        print_json(result)
    else:
        size = f"{counted(result['boards'], 'board')} and {counted(len(result['runs']), 'run')}"
        print_line(one_line(f"Wrote {size}. Open {result['index']}"))


@click.command("list")
@click.argument("what", required=False)
@parameters.database
@parameters.output_format()
def list_(what: str | None, form: str) -> None:
    """List the plugins or the runs, or explain one plugin.

    WHAT is systems, critics, metrics, datasets or runs. A name, as in `list faithful`, explains that plugin
    and its options. Without WHAT, it prints every plugin's name.
    """
    if what == "runs":
        (print_json if form == "json" else print_runs)(factbench.list_runs(db=chosen_database()))
    elif form == "json":
        print_json(factbench.list_plugins(what))
    else:
        from factbench.cli.plugin_views import print_listing  # here, as it loads the registry

        print_listing(what)


@click.command()
@parameters.dataset
@parameters.database
def inputs(**arguments: Any) -> None:
    """Print a dataset's sources, for your system to write from.

    Each line is a JSON object, with an id and any question, passages or records.
    """
    for item in factbench.inputs(**arguments):
        click.echo(json.dumps(item))


COMMANDS = (leaderboard, compare, show, report, list_, inputs)
