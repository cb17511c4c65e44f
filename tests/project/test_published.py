"""The suites, the committed results, and the page that is written from them."""

import csv
import re
from decimal import Decimal
from pathlib import Path

import pytest

import factbench
from benchmarks.publish import publish
from benchmarks.replaced import delete_replaced
from benchmarks.results_page import claims, measured, page
from factbench.pipeline.settings import Settings, plan_system
from factbench.plugin import options
from factbench.plugin.registry import installed
from factbench.sweeping.suite import read_suite
from helpers import DATA, ROOT

SCORED_FILES = {"du_2017", "puduppully_ed_cc", "rebuffel_hierarchical"}


def runs_of(suite, preset=None):
    """As the papers' files name them."""
    for _, request, _ in read_suite(ROOT / "benchmarks" / suite, installed(), preset):
        system = plan_system(installed(), request.system, Settings(request.options), request.preset)
        row = {"system": request.system, "preset": request.preset, "rerank": None}
        yield request, measured.words_of(row | {"options": options.changed(system, request.preset)})


@pytest.mark.parametrize("name", page.PAPERS)
def test_each_suite_has_every_row_of_its_paper_at_any_preset(name):
    paper = page.read_paper(name)
    asked = list(runs_of(paper["suite"]))
    for table in paper["tables"]:
        split = (table["split"], None) if "validation" not in table["title"] else (table["split"],)
        here = [words for r, words in asked if r.dataset == table["dataset"] and r.split in split]
        assert [row["run"] for row in table["rows"] if set(row["run"].split()) not in here] == [
            row["run"] for row in table["rows"] if row["run"] in SCORED_FILES
        ]
    assert len(list(runs_of(paper["suite"], "paper"))) == len(asked)


def test_every_published_run_is_of_its_systems_present_version():
    db = ROOT / "results.db"
    for run in factbench.list_runs(db=db):
        if recipe := factbench.show(run["id"], examples=0, db=db)["provenance"].get("system"):
            assert recipe["version"] == installed().find(factbench.Generator, run["system"]).version, run


def test_the_page_is_that_of_the_committed_results():
    assert page.page(ROOT / "results.db") == (ROOT / "docs/tables.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("tests", "word"),
    [
        ([(1, 2, 3), (0.1, 9, 3)], "holds"),
        ([(1, 2, 3), (-0.1, 9, 3)], "cannot be told"),
        ([(1, 2, 3), (1, 2, 1)], "cannot be told"),
        ([(1, 2, 3), None], "cannot be told"),
        ([(-9, -8, 1)], "cannot be told"),
        ([(-9, -8, 1), (-2, -1, 3), None], "does not hold"),
    ],
)
def test_a_verdict_needs_every_test_and_three_seeds(tests, word):
    for sign in (1, -1):
        scores = [
            test
            and dict(zip(("low", "high"), sorted(sign * end for end in test[:2]), strict=True))
            | {"seeds": [3, test[2]], "higher_is_better": sign > 0}
            for test in tests
        ]
        assert claims.verdict([claims.Test("", score) for score in scores])[0] == word


@pytest.mark.parametrize(
    ("printed", "word"), [(None, "holds"), (8, "holds"), (10, "does not hold"), (-10, "holds")]
)
def test_a_gain_that_is_surely_under_half_of_the_papers_does_not_hold(printed, word):
    for sign, (low, high) in ((1, (1, 4.5)), (-1, (-4.5, -1))):
        score = {"low": low, "high": high, "seeds": [3, 3], "higher_is_better": sign > 0}
        assert claims.verdict([claims.Test("", score, printed and sign * printed)])[0] == word


def test_published_rows_stand_beside_the_users_own_and_are_ranked_with_them(cli, data):
    factbench.run("first_words", data, metrics=["length"])
    boards = factbench.leaderboard(published=True)
    rows = [(board["dataset"], row["system"], row["published"]) for board in boards for row in board["rows"]]
    assert ("data.jsonl", "first_words", False) in rows and ("mnli", "fa_cvae", True) in rows
    assert {board["dataset"] for board in factbench.leaderboard("rotowire", published=True)} == {"rotowire"}
    assert "examples, published)" in cli("leaderboard", "--published", "--dataset", "rotowire").stdout
    chosen = factbench.leaderboard("rotowire", runs=["template", "gold"], published=True)
    assert {tuple(row["system"] for row in board["rows"]) for board in chosen} == {("template", "gold")}
    twice = factbench.leaderboard(published=True, db=ROOT / "results.db")
    assert sum(len(board["rows"]) for board in twice) == len(rows) - 1


def test_only_a_newer_run_of_the_same_setup_and_seed_replaces_a_run(data):
    first, *others = (
        factbench.run("first_words", data, metrics=["length"], **given)["id"]
        for given in ({}, {"seed": 2}, {"limit": 2}, {})
    )
    assert delete_replaced() == [first]
    assert sorted(run["id"] for run in factbench.list_runs()) == others


def test_the_published_file_gives_the_same_intervals_even_beside_runs_that_were_not_shortened(data):
    first, second = (
        factbench.run("first_words", data, metrics=["length", "rougeL"], options={"words": words})["id"]
        for words in (4, 20)
    )
    whole = factbench.compare(first, second)["scores"]["rougeL"]
    publish(Path("published.db"))
    factbench.delete([second])
    [second_again] = factbench.import_runs("published.db")["added"]
    for short in (
        factbench.compare(first, second, db="published.db"),
        factbench.compare(first, second_again),
    ):
        gap = short["scores"]["rougeL"]
        assert gap["delta"] == whole["delta"] and gap["low"] < gap["delta"]
        assert (gap["low"], gap["high"]) == pytest.approx((whole["low"], whole["high"]), abs=0.01)


@pytest.mark.skipif(DATA is None, reason="FACTBENCH_DATA is not set")
def test_a_repeat_of_a_published_run_shares_its_board_and_not_its_row():
    own = factbench.run("copy", "mnli", limit=100, samples=1, metrics=["rougeL"], data_dir=DATA)
    (board,) = [board for board in factbench.leaderboard("mnli", published=True) if board["n"] == 100]
    copies = {row["published"]: row["scores"]["rougeL"] for row in board["rows"] if row["system"] == "copy"}
    assert copies[True]["value"] == pytest.approx(own["scores"]["rougeL"]["value"]) == copies[False]["value"]


@pytest.mark.skipif(DATA is None, reason="FACTBENCH_DATA is not set")
def test_the_papers_figures_are_as_printed():
    if not (source := DATA.parent / "published.csv").exists():
        pytest.skip("there is no published.csv beside the data")
    with source.open() as file:
        printed = {(r["paper"], r["system"], Decimal(r["value"])) for r in csv.DictReader(file)}
    for name in page.PAPERS:
        for row in (row for table in page.read_paper(name)["tables"] for row in table["rows"]):
            for figure in map(Decimal, set(row.get("figures", "").split()) - {"-"}):
                assert {(name, row["printed"], figure), (name, row["printed"], figure / 100)} & printed


def test_the_suite_in_the_manual_is_valid():
    Path("suite.toml").write_text(
        re.findall(r"```toml\n(.*?)```", (ROOT / "docs/sweeps.md").read_text(), re.S)[0]
    )
    assert factbench.sweep("suite.toml", dry_run=True)["left"] == 8
