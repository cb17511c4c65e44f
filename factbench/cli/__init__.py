"""The `factbench` command: a thin layer over the Python API.

To add a command:

1. Put the work in the lowest layer that has what it needs. Declare its result as a TypedDict in that
   package's types.py.
2. Give it a function in api/. Name the function and the result's type in factbench/__init__.py: among the
   imports, in `__all__` and in `_NAMES`.
3. Write the click command here. Add it to its module's `COMMANDS`, and to a job in grouping.py.
4. Add it to docs/commands.md, and run `make docs`.
"""

import io
import sys

import click

from factbench.cli import authoring, browsing, checking, keeping, measuring, rating, scoring, sweeping
from factbench.cli.grouping import CommandsByJob
from factbench.cli.parameters import database, debug, plugins


@click.group(
    cls=CommandsByJob, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="factbench")
@database
@plugins
@debug
def main() -> None:
    """Measure whether a text generator sticks to the facts.

    \b
    To start:
      factbench check log.jsonl          # find a RAG log's unsupported claims
      factbench leaderboard --published  # see the results that come with it
      factbench demo                     # try it all on made-up data

    `factbench COMMAND --help` explains a command.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        if sys.stdout.isatty():
            sys.stdout.reconfigure(errors="replace")  # a terminal shows only its own encoding
        else:
            sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows could not take arrows or users' text


for command in (
    *measuring.COMMANDS,
    *scoring.COMMANDS,
    *sweeping.COMMANDS,
    *checking.COMMANDS,
    *browsing.COMMANDS,
    *rating.COMMANDS,
    *keeping.COMMANDS,
    *authoring.COMMANDS,
):
    main.add_command(debug(plugins(command)))
