"""The command that asks people for their ratings."""

import sys
from collections.abc import Sequence
from typing import Any

import click
from rich.console import Console
from rich.text import Text

import factbench
from factbench.cli import parameters
from factbench.cli.printing import print_json, print_line, print_passage, print_table, print_to_stderr
from factbench.render.numbers import interval, number
from factbench.render.run_wording import agreement_notes, corrected_notes
from factbench.render.text_table import TextTable
from factbench.results.types import Ratings
from factbench.support.text import counted, one_line

_KEYS = "y yes, n no, l later, b back, q quit"  # none of them follows in a typed "yes" or "no"


@click.command()
@click.argument("runs", nargs=-1, required=True, metavar="RUN...")
@click.option("--rater", metavar="NAME", help="Who is rating. Without it, the ratings so far are summed up.")
@click.option("--limit", default=100, show_default=True, help="Examples to rate for each run; 0 for all.")
@click.option("--seed", default=1, show_default=True, help="Picks the examples. Give all raters the same.")
@click.option("--out", metavar="FILE", help="Write the sample as a sheet to fill in, such as ann.csv.")
@parameters.force
@click.option("--from", "sheet", metavar="FILE", help="Read a filled-in sheet.")
@click.option("--encoding", default="utf-8", show_default=True, help="That of the sheet to read.")
@parameters.database
@parameters.output_format()
def rate(runs: Sequence[str], rater: str | None, form: str, **given: Any) -> None:
    """Rate outputs by hand, without seeing which run wrote them.

    Every answer is saved at once, and the same command goes on where you stopped.

    The sample is one output of each run for each of --limit random examples. A larger limit keeps the
    examples of a smaller one. Several runs must share a board. Their texts come shuffled, and a text that
    several wrote is asked once. A rater's name ignores letter case, and a second answer replaces the first.

    For a sheet, name the same runs and --seed with --out and with --from. Only its columns rater, item and
    supported are read, so rows may be sorted, removed or left blank. It may come back as .xlsx. An unclear
    answer refuses the whole sheet.

    Raters can also work on copies of the database: `export` it, and `import` their copies. Where both hold
    one rater's answer on one output, yours stays.
    """
    database = parameters.chosen_database()
    in_terminal = rater is not None and given["out"] is None and given["sheet"] is None
    if in_terminal:
        _ask(database, runs, rater, given["limit"], given["seed"])
    result = factbench.rate(runs, rater, db=database, **given)
    if form == "json":
        print_json(result)
        return
    if progress := result["rater"]:
        rated = counted(progress["rated"], "text")
        print_line(f"{progress['name']} has rated {rated}, with {progress['left']:,} to go.")
    if given["out"] is not None:
        print_line(one_line(f"Wrote {given['out']}. In its last column, write yes if the source supports"))
        print_line("everything that the text says, and no if not. Then give it to this command as --from.")
    elif not (in_terminal and progress and progress["left"]):  # scores would sway a rater who is not done
        _print_ratings(result)


def _ask(database: str | None, runs: Sequence[str], rater: str | None, limit: int, seed: int) -> None:
    from factbench.rating.task import QUESTION, RatingTask, rater_name
    from factbench.store import Database

    task, name = RatingTask(Database(database), runs, seed), rater_name(rater)
    items, answers = task.sample(limit, name), task.answers(name)
    # Those that are done come first, so that `b` reaches them.
    items.sort(key=lambda item: item.id not in answers)
    at = sum(item.id in answers for item in items)
    terminal = Console(stderr=True, highlight=False)
    while at < len(items):
        item = items[at]
        terminal.rule(f"{at + 1} of {len(items)}")
        print_passage("source", item.source, terminal)
        terminal.print()
        if item.question:
            print_passage("question", item.question, terminal)
        print_passage("text", item.text.strip() or "(empty)", terminal, "bold")
        before = {True: " You said yes.", False: " You said no.", None: ""}[answers.get(item.id)]
        terminal.print(Text(f"\n{QUESTION}{before}\n{_KEYS}: "), end="")
        terminal.print(key := _key())
        if key == "q":
            return
        if key in "yn":
            answers[item.id] = key == "y"
            task.save(name, {item.id: key == "y"})
        at = max(at - 1, 0) if key == "b" else at + 1


def _key() -> str:
    """Other keys do nothing. Ctrl-C and the end of the input quit."""
    while True:
        try:
            key = (click.getchar() if sys.stdin.isatty() else sys.stdin.read(1) or "q").lower()
        except (KeyboardInterrupt, EOFError):
            return "q"
        if key in {*"ynlbq"}:
            return key


def _print_ratings(result: Ratings) -> None:
    if not any(run["human"] for run in result["runs"]):
        print_line("No one has rated these runs. Begin with --rater NAME.")
        return
    rows = [
        [str(run["id"]), run["system"]]
        + ([number(score["value"]), interval(score), f"{score['n']:,}"] if (score := run["human"]) else ["-"])
        for run in result["runs"]
    ]
    print_table(TextTable.of(["run", "system", "human ↑", "95% interval", "rated"], rows, figures=(2, 3, 4)))
    for run in result["runs"]:
        for line in corrected_notes(run["corrected"]):
            print_line(one_line(f"{run['system']}: {line}"))
    for line in agreement_notes(result["ratings"]):
        print_line(one_line(line))
    for warning in result["warnings"]:
        print_to_stderr(warning, is_warning=True)


COMMANDS = (rate,)
