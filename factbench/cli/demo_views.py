"""The demo in a terminal: trained systems on a board, a RAG log with a flagged claim, and the report."""

from pathlib import Path

from rich.console import Console

import factbench
from factbench.api.demo_halves import Half, demo_halves
from factbench.cli.board_views import print_new_boards
from factbench.cli.demo_report import write_demo_report
from factbench.cli.next_steps import command, print_next
from factbench.cli.parameters import chosen_database
from factbench.cli.printing import print_line, print_passage, print_wrapped
from factbench.plugin.values import DEFAULT_THRESHOLD
from factbench.render import demo_wording as wording
from factbench.render.check_wording import evidence_of
from factbench.results.types import Board, BoardRow
from factbench.support.text import one_line


def show_demo(device: str) -> None:
    scenes, log = demo_halves(device, chosen_database())
    terminal = Console(highlight=False)  # as wide as the boards
    _print_half(scenes, terminal, wording.SCENES_TITLE, *wording.SCENES)
    pair = scenes.runs[wording.BASELINE], scenes.runs[wording.METHOD]
    _print_findings(pair, terminal)
    _print_half(log, terminal, wording.LOG_TITLE, wording.LOG)
    _print_flagged_claim(log, terminal)
    index = write_demo_report([*scenes.runs.values(), *log.runs.values()], chosen_database())
    print_next(
        {
            command("compare", *pair): f"what {wording.BASELINE} and {wording.METHOD} wrote",
            command("show", max(log.runs.values())): "a bot's worst answers",
        }
    )
    shown = index.relative_to(Path.cwd()) if index.is_relative_to(Path.cwd()) else index
    print_line("\nThe report shows both boards, and each claim beside its evidence.")
    print_line(one_line(f"Open {shown}"), "bold")


def _print_half(half: Half, terminal: Console, title: str, *paragraphs: str) -> None:
    print_line(f"\n{title}", "bold")
    for paragraph in paragraphs:
        print_wrapped(paragraph, terminal)
        print_line()
    made = set(half.runs.values())
    print_new_boards([_without_options(board, made) for board in half.boards], made)


def _without_options(board: Board, made: set[int]) -> Board:
    """The demo's own settings would fill most of the board. `show` and the report have them."""
    rows: list[BoardRow] = [
        row if made.isdisjoint(row["runs"]) else {**row, "options": {}} for row in board["rows"]
    ]
    return {**board, "rows": rows}


def _print_findings(pair: tuple[int, int], terminal: Console) -> None:
    comparison = factbench.compare(*pair, metrics=wording.MEASURES, examples=0, db=chosen_database())
    print_line(f"\n{wording.FINDINGS_TITLE}", "bold")
    findings = (wording.finding(comparison, metric) for metric in wording.MEASURES)
    for paragraph in (wording.MEASURES_EXPLAINED, *findings, wording.ONE_SEED):
        print_wrapped(paragraph, terminal)


def _print_flagged_claim(log: Half, terminal: Console) -> None:
    flagged = [
        (system, answer, claim)
        for system, run in log.runs.items()
        for answer in factbench.show(run, db=chosen_database())["least_supported"]
        for claim in answer["claims"]
        if claim["flag"]
    ]
    print_line()
    if not flagged:
        print_line(wording.NOTHING_FLAGGED)
        return
    system, answer, claim = min(flagged, key=lambda found: found[2]["support"])
    print_wrapped(wording.FLAGGED.format(threshold=DEFAULT_THRESHOLD, system=system), terminal)
    print_passage("question", answer["question"], terminal)
    print_passage(f"flagged claim, support {claim['support']:.2f}", claim["text"], terminal, "red")
    print_passage("evidence", evidence_of(claim) or answer["source"], terminal)
