"""What a command says last, and where that leads."""

import re
import shlex
from pathlib import Path

import pytest

import factbench
from factbench.cli import main
from factbench_corpora.demo import Demo
from helpers import write_rows

FIVE = ("factual", "factual_lift", "copy_rate", "rouge1", "rougeL")


@pytest.fixture(autouse=True)
def small_demo(monkeypatch):
    monkeypatch.setattr(Demo, "default_judge", "overlap")
    monkeypatch.setattr(Demo, "default_metrics", FIVE)
    monkeypatch.setattr(Demo, "default_options", {})
    monkeypatch.setattr(Demo, "default_limit", 10)


def follow(cli, text):
    """Runs the commands that are suggested, and returns them."""
    steps = [shlex.split(line, comments=True)[1:] for line in text.partition("\nNext\n")[2].splitlines()]
    for step in steps:
        if step[0] != "report":
            cli(*step)
    return [" ".join(step) for step in steps]


def scores_in(text):
    return re.findall(r"^(\w+)(?: [↑↓])? +\d+\.\d\d ", text, re.M)


def test_a_run_ends_with_its_main_scores_their_meaning_and_the_next_command(cli):
    run = ["run", "--dataset", "demo", "--db", "my runs.db", "--system"]
    text = cli(*run, "shuffler").stdout
    assert scores_in(text) == ["factual", "copy_rate", "rouge1"]
    assert "factual: How sure the judge is" in text and "2 more scores" in text
    assert follow(cli, text) == ["show 1 --db my runs.db", "report --out site --db my runs.db"]
    text = cli(*run, "first_words", "--fail-under", "rougeL=1").stdout
    assert scores_in(text) == ["factual", "copy_rate", "rouge1", "rougeL"]
    assert follow(cli, text)[1] == "compare 1 2 --db my runs.db"
    assert scores_in(cli("show", 2, "--db", "my runs.db").stdout) == list(FIVE)


def test_two_logs_of_the_same_questions_are_both_named_and_agreeing_examples_give_no_interval(cli):
    for name, output in (("prod", "Gate."), ("cand", "Door.")):
        rows = [{"source": f"Gate {n}.", "output": output} for n in range(3)]
        log = write_rows(Path(f"{name}.jsonl"), rows)
        text = cli("score", log, "--name", name, "--judge", "overlap", "--metric", "factual").stdout
    assert "prod.jsonl and cand.jsonl (test" in text and not re.search(r"±\d", text)
    assert "on prod.jsonl and cand.jsonl (test" in cli("compare", "prod", "cand").stdout
    assert "factbench rescore RUN" in cli("compare", 1, 2, "--metric", "length", status=2).stderr


def test_a_log_s_warnings_are_given_once(cli):
    rows = [{"system": name, "source": f"Gate {n}.", "output": "Gate."} for name in "ab" for n in range(2)]
    done = cli("score", write_rows(Path("log.jsonl"), rows), "--judge", "overlap", "--metric", "factual")
    assert done.stderr.count("fewer than 30 sources") == 1 and "warnings" not in done.stdout
    assert follow(cli, done.stdout)[1] == "compare 1 2"
    assert "Runs 1, 2 have warnings." in cli("leaderboard").stdout


def test_compare_says_what_it_found(cli, data):
    for system in ("shuffler", "first_words"):
        factbench.run(system, data, judge="overlap", metrics=["length", "factual"])
    assert "By factual, first_words is better than shuffler." in cli("compare", 1, 2).stdout
    assert "By factual, shuffler is worse than first_words." in cli("compare", 2, 1).stdout
    assert "the gap between the first and the second may be chance" in cli("compare", 1, 1).stdout


def test_help_lists_each_command_once_under_its_job(cli):
    text = cli("--help").stdout
    assert sorted(re.findall(r"^  ([a-z]+)  +[A-Z]", text, re.M)) == sorted(main.commands)
    assert "Read the results:\n  leaderboard" in text and "...\n" not in text.partition("\n")[2]


def test_list_defines_a_metric(cli):
    text = " ".join(cli("list", "hallucination_rate").stdout.split())
    assert text.startswith("hallucination_rate: Of the outputs that make a claim")
    assert "Read this score beside answer_rate. Lower is better." in text
    assert cli("list", "human").stdout.startswith("human: The share of outputs that people rated")


def test_import_gives_a_range_of_ids(cli, data):
    for words in range(1, 6):
        factbench.run("first_words", data, options={"words": words}, metrics=["length"], limit=2)
    assert cli("export", "--out", "x.db").stdout == "Exported 5 runs: 1 to 5.\n"
    assert cli("import", "x.db", "--db", "new.db").stdout == "Imported 5 runs: 1 to 5.\n"
