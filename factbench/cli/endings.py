"""How the commands that make runs end: the main scores, what they mean, and what to try next."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console

from factbench.cli.board_views import print_new_boards
from factbench.cli.next_steps import command, print_next
from factbench.cli.parameters import chosen_database
from factbench.cli.printing import print_line, print_wrapped
from factbench.cli.run_views import print_scores, print_variants
from factbench.cli.slice_views import print_slices
from factbench.plugin.definitions import defined
from factbench.render import run_wording as wording
from factbench.results.main_boards import columns_of_metrics, main_scores
from factbench.results.rivals import rival_of
from factbench.results.types import Board, RunSummary, ScoredLog
from factbench.store import DONE, Database
from factbench.support.text import counted, one_line

_WORST = "the worst outputs, beside their evidence"
_TESTED = "whether run {} differs by more than chance"


def end_run(run: RunSummary, given: Mapping[str, Any], is_rescored: bool = False) -> None:
    """`given` has the command's arguments. Scoring again shows all scores, as any of them may be the news."""
    scores = run["scores"]
    first = next((name for name, score in scores.items() if score["higher_is_better"] is not None), None)
    is_whole = is_rescored or run["status"] != DONE
    names = (
        list(scores) if is_whole else main_scores(scores, first, columns_of_metrics(scores, _named(given)))
    )
    shown: RunSummary = {**run, "scores": {name: scores[name] for name in names}}
    print_scores(shown)
    print_variants(shown["scores"])
    if run["status"] == DONE and scores:
        print_wrapped(defined(scores[first or names[0]]["metric"]), Console(highlight=False))
    _print_groups(shown, given)
    if run["status"] == DONE:
        more = counted(len(scores) - len(names), "more score")
        steps = {
            command("show", run["id"]): _WORST
            if len(scores) == len(names)
            else f"{more}, and the worst outputs"
        }
        if rival := rival_of(Database(chosen_database()), run["id"]):
            steps[command("compare", rival, run["id"])] = _TESTED.format(run["id"])
        else:
            steps[command("report", "--out", "site")] = "the same as web pages"
        print_next(steps)


def end_log(log: ScoredLog, given: Mapping[str, Any]) -> None:
    runs, named = log["runs"], _named(given)
    for run in runs:
        print_line(one_line(wording.run_title(run)), "bold")
        for line in wording.run_notes(run):
            print_line(one_line(line))
        scores = run["scores"]
        names = main_scores(scores, None, columns_of_metrics(scores, named))
        _print_groups({**run, "scores": {name: scores[name] for name in names}}, given)
        print_line()
    end_with_boards(log["boards"], [run["id"] for run in runs], named)


def end_with_boards(boards: Sequence[Board], made: Sequence[int], metrics: Sequence[str] = ()) -> None:
    """`made` has the ids of the command's own runs."""
    print_new_boards(boards, made, metrics)
    ranked = ([row["runs"][-1] for row in board["rows"] if not row["reference_row"]] for board in boards)
    # Those of the board on which most runs meet, best first.
    ids = max((own for own in ranked if set(own) & set(made)), key=len, default=made)
    own = [run for run in ids if run in made]
    steps = {command("show", own[-1]): _WORST}
    if rivals := [run for run in ids if run != own[-1]]:
        first, second = sorted([rivals[0], own[-1]])
        steps[command("compare", first, second)] = _TESTED.format(second)
    steps[command("report", "--out", "site")] = "every output and claim, as web pages"
    print_next(steps)


def _named(given: Mapping[str, Any]) -> list[str]:
    """The metrics that the user named, also in a gate or an option."""
    gated = [*given.get("fail_under", ()), *given.get("fail_over", ())]
    set_up = (key.split(".")[1] for key in given["options"] if key.startswith("metric."))
    return [*given["metrics"], *filter(None, gated), *set_up]


def _print_groups(run: RunSummary, given: Mapping[str, Any]) -> None:
    if column := given["options"].get("dataset.group_column"):
        print_slices(run["scores"], "group", column)
