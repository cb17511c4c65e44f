"""What `leaderboard` shows at first sight, and what it hides."""

import re
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

import factbench
from factbench.render.numbers import with_margin
from factbench_corpora.demo import Demo
from helpers import ROOT

PUBLISHED = ROOT / "results.db"
ROTOWIRE = ["leaderboard", "--published", "--dataset", "rotowire"]


def titles(text):
    return re.findall(r"^(\S+) \((\w+), [\d,]+ examples", text, re.M)


def systems(text):
    return re.findall(r"^(?:\d+|ref|-) +([a-z]\S*)", text, re.M)


def adopt(tmp_path, board, is_wanted):
    """Makes one published run the user's own, and returns its database."""
    [row, *_] = (row for row in board["rows"] if is_wanted(row))
    factbench.export(own := tmp_path / "own.db", row["runs"][:1], db=PUBLISHED)
    with closing(sqlite3.connect(own)) as connection, connection:
        connection.execute("UPDATE runs SET uid = 'own'")
    return own


@pytest.mark.parametrize(("more", "most"), [([], 120), (["--dataset", "mnli"], 35)])
def test_the_published_boards_fit_a_screen(cli, monkeypatch, more, most):
    monkeypatch.setenv("COLUMNS", "80")
    text = cli("leaderboard", "--published", *more).stdout
    assert len(text.splitlines()) <= most and max(map(len, text.splitlines())) <= 80
    datasets = [dataset for dataset, _ in titles(text)]
    assert ("mnli", "validation_matched") in titles(text) and len(set(datasets)) == len(datasets)


def test_each_system_has_one_row_and_the_ranks_are_among_those(cli):
    text = cli(*ROTOWIRE).stdout
    assert titles(text) == [("rotowire", "test")] and "tracking=true" not in text
    assert "verify_rl" in systems(text) and len(set(systems(text))) == len(systems(text))
    ranks = list(map(int, re.findall(r"^(\d+) +[a-z].*±", text, re.M)))
    assert all(rank <= place for place, rank in enumerate(ranks, 1))
    assert "rg_precision: The share of stated facts that the source table confirms." in text


@pytest.mark.parametrize(
    ("flag", "hidden"),
    [("--all-boards", "(validation,"), ("--all-rows", "tracking=true"), ("--all-metrics", "cs_recall ↑")],
)
def test_it_names_the_flag_that_shows_what_is_hidden(cli, flag, hidden):
    brief, more = cli(*ROTOWIRE).stdout, cli(*ROTOWIRE, flag).stdout
    assert flag in brief and hidden not in brief
    assert hidden in more and flag not in more


def test_all_and_the_other_formats_hide_nothing(cli):
    boards = cli(*ROTOWIRE, "--format", "json")
    scores = [score for board in boards for row in board["rows"] for score in row["scores"].values()]
    cells = Counter(map(with_margin, scores))
    margins = sum(score["high"] - score["low"] > 1e-9 for score in scores)
    for shown in (["--all"], ["--format", "markdown"]):
        text = cli(*ROTOWIRE, *shown).stdout
        assert Counter(re.findall(r"\d+\.\d+(?: ±[\d.]+)?", text)) >= cells and "Hidden" not in text
        assert len(re.findall(r"±\d", text)) == margins


def test_a_system_that_is_named_shows_all_its_rows(cli):
    text = cli(*ROTOWIRE, "--run", "verify_rl").stdout
    assert "tracking=true" in text and ("rotowire", "validation") in titles(text)


def test_a_copy_of_the_published_runs_is_as_short(cli):
    text = cli("leaderboard", "--dataset", "rotowire", "--db", PUBLISHED).stdout
    assert titles(text) == [("rotowire", "test")] and systems(text).count("verify_rl") == 1


def test_the_user_s_own_variant_is_shown_with_its_board_and_its_published_twin(cli, tmp_path):
    [board] = (b for b in factbench.leaderboard("rotowire", db=PUBLISHED) if b["split"] == "validation")
    own = adopt(tmp_path, board, lambda row: row["options"] == {"reward": "content"})
    text = cli(*ROTOWIRE, "--db", own).stdout
    assert titles(text) == [("rotowire", "test"), ("rotowire", "validation")]
    assert text.count("reward=content") == 2 and "reward=fidelity" not in text


def test_the_user_s_own_boards_rows_and_chosen_metrics_are_all_shown(cli, monkeypatch):
    monkeypatch.setattr(Demo, "default_options", {})
    monkeypatch.setattr(Demo, "default_metrics", ("bleu2", "bleu1", "rouge2", "rougeL", "length", "chrf"))
    for words, limit in ((3, 8), (5, 8), (5, 4)):
        factbench.run("first_words", "demo", options={"words": words}, limit=limit)
    text = cli("leaderboard").stdout
    assert len(titles(text)) == 2 and systems(text) == ["first_words"] * 3
    assert text.splitlines()[1].split() == ["#", "system", "run", "id", "bleu2", "↑", "rouge2", "↑", "length"]
    assert "rougeL" not in text and "rougeL ↑" in cli("leaderboard", "--sort", "rougeL").stdout
    factbench.rescore(1, metrics=["brevity"])
    assert "brevity ↓" in cli("leaderboard").stdout
