"""`compare` on the published runs, and on few examples."""

import pytest

import factbench
from helpers import ROOT


@pytest.mark.parametrize("where", [{"published": True}, {"db": ROOT / "results.db"}])
def test_published_names_mean_what_the_main_board_shows(where):
    compared = factbench.compare("seq2seq_copy", "verify_rl", metrics=["rg_precision"], **where)
    assert (compared["split"], compared["second"]["options"]) == ("test", {})
    assert list(compared["scores"]) == ["rg_precision"]
    boards = factbench.leaderboard("rotowire", published=True)
    [row] = (row for board in boards for row in board["rows"] if row["runs"] == compared["second"]["runs"])
    assert compared["scores"]["rg_precision"]["second"] == row["scores"]["rg_precision"]["value"]


def test_the_verdict_is_by_the_plain_variant(cli):
    assert "By rg_precision, " in cli("compare", "seq2seq_copy", "verify_rl", "--published").stdout
    assert "takes no --db" in cli("compare", 1, 2, "--published", "--db", "mine.db", status=2).stderr


def score(size, wrong):
    rows = [
        {"system": name, "source": f"Gate {n} is open. It is new.", "output": f"Gate {n} is {state}."}
        for name, count in zip(("old", "new"), wrong, strict=True)
        for n in range(size)
        for state in ["shut" if n < count else "open"]
    ]
    factbench.score_log(rows, judge="sentences", metrics=["sound"])


def test_a_gate_that_passes_on_few_examples_says_so_and_the_interval_is_possible():
    score(5, (1, 4))
    compared = factbench.compare("old", "new", fail_if_worse=True)
    assert "The gate passed, but the examples are too few" in compared["warnings"][0]
    assert compared["scores"]["sound"]["low"] == -100 and compared["scores"]["sound"]["high"] > 0
    assert factbench.compare("old", "new")["warnings"][0].startswith("With only 5 examples")


def test_enough_examples_bring_no_warning():
    score(30, (1, 2))
    assert factbench.compare("old", "new", fail_if_worse=True)["warnings"] == []
