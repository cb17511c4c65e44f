"""Commands for the authors of plugins."""

import shlex
from typing import Any

import click

import factbench
from factbench.cli import parameters
from factbench.cli.printing import print_json, print_line, print_passage
from factbench.support.errors import FactbenchError
from factbench.support.text import one_line

_STYLES = {"passed": "green", "skipped": "dim", "failed": "bold red"}


@click.group()
def plugin() -> None:
    """Begin a plugin of your own, or test one."""


@plugin.command()
@click.argument("name")
@click.option("--kind", required=True, type=click.Choice(["generator", "critic", "metric", "dataset"]))
@parameters.debug
@parameters.output_format()
def new(name: str, kind: str, form: str) -> None:
    """Write a package with one working plugin and its test, in a new folder NAME."""
    made = factbench.new_plugin(name, kind)
    if form == "json":
        print_json(made)
        return
    folder = shlex.quote(f"./{made['folder']}")
    print_line(f"Wrote {', '.join(made['files'])} in {folder}. Next:\n")
    print_line(
        f"  pip install --editable {folder}\n  factbench plugin check {made['name']}\n  {made['command']}"
    )


@plugin.command()
@click.argument("target", required=False)
@click.option(
    "--set",
    "options",
    multiple=True,
    metavar="KEY=VALUE",
    callback=parameters.key_values,
    help="One of its options.",
)
@click.option("--dataset", help="Test on this dataset, and not on made-up examples.")
@click.option("--tolerance", default=0.02, show_default=True, help="How far batching may move a number.")
@parameters.data_dir
@parameters.debug
@parameters.output_format()
def check(form: str, **given: Any) -> None:
    """Test plugins against the contract, and exit with 1 if one fails.

    TARGET is a plugin's name, a package or a Python file. By default, all that is not built in.

    A plugin must declare its name and options well, and import without torch or the like. It must return the
    right counts and types, also for other scripts and odd text. A new instance must agree with the first,
    also in reverse order and one input at a time. A generator is trained twice, so --set fewer steps.

    Above 1, --tolerance is a share of the number. Unless it is 0, rounding may change the texts of one input
    in six. Remote models need not agree. Both tries are in one process, so sort any set yourself.
    """
    result = factbench.check_plugin(**given)
    if form == "json":
        print_json(result)
    for found in result["plugins"] if form == "table" else ():
        print_line(one_line(f"{found['name']} ({found['kind']})"), "bold")
        for one in found["checks"]:
            text = one["name"] + (f". {one['message']}" if one["message"] else "")
            print_passage(one["outcome"], text, style=_STYLES[one["outcome"]])
    if not result["passed"]:
        raise FactbenchError("A check failed. Its line says what to change.")


COMMANDS = (plugin,)
