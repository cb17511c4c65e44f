"""The demo: its two halves, what it says that it found, and where its report goes."""

import shlex
from pathlib import Path

import pytest

import factbench
from factbench.cli.demo_report import write_demo_report
from factbench.render.demo_wording import finding
from factbench_corpora.demo import Demo


@pytest.fixture
def runs(data):
    return [factbench.run("copy", data, metrics=["length"], limit=2)["id"]]


def test_it_shows_both_halves_and_then_gives_their_boards_to_a_program(cli, monkeypatch, runs):
    few = {"dataset.train_size": 8, "dataset.test_size": 2}
    systems = {name: given | few for name, given in Demo.demo_systems.items()}
    monkeypatch.setattr(Demo, "demo_systems", systems)
    text = cli("demo").stdout
    flowing, comparison = " ".join(text.split()), factbench.compare("cvae", "fa_cvae")
    assert finding(comparison, "factual") in flowing and finding(comparison, "faithful") in flowing
    claim, evidence = flowing.partition("flagged claim, support")[2].split("evidence: (passage", 1)
    assert "9 am" in claim and "11 am" in evidence
    assert text.endswith("Open demo-report/index.html\n")
    pages = {path.name for path in Path("demo-report").glob("run-*.html")}
    assert len(pages) == 6 and f"run-{runs[0]}.html" not in pages
    for line in text.partition("\nNext\n")[2].partition("\n\n")[0].splitlines():
        cli(*shlex.split(line, comments=True)[1:])

    scenes, log = cli("demo", "--format", "json")
    assert sorted(row["system"] for row in scenes["rows"]) == ["copy", "cvae", "fa_cvae", "gold"]
    assert [row["system"] for row in log["rows"]] == ["careful_bot", "hasty_bot"]


@pytest.mark.parametrize(
    ("second", "p", "said"),
    [(50, 0.01, "is ahead of"), (30, 0.01, "is behind"), (50, 0.2, "ties with"), (40, 1, "ties with")],
)
def test_a_finding_follows_the_test(second, p, said):
    comparison = {"scores": {"factual": {"first": 40, "second": second, "delta": second - 40, "p": p}}}
    assert f"fa_cvae {said} cvae: {second}.00 against 40.00." in finding(comparison, "factual")


def test_its_report_replaces_only_an_earlier_demo_s(runs):
    first = write_demo_report(runs, None)
    assert write_demo_report(runs, None) == first == Path("demo-report/index.html").absolute()
    own = factbench.run("first_words", "data.jsonl", metrics=["length"], limit=2)["id"]
    factbench.report("demo-report")
    Path("demo-report-2").mkdir()
    Path("demo-report-2/index.html").write_text("Mine")
    assert write_demo_report(runs, None).parent.name == "demo-report-3"
    assert Path(f"demo-report/run-{own}.html").exists()
    assert Path("demo-report-2/index.html").read_text() == "Mine"
