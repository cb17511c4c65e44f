"""Logs with columns under unknown names, or with empty retrievals."""

from pathlib import Path

import pytest

import factbench
from factbench import FactbenchError
from helpers import write_rows

SCORING = {"judge": "sentences", "metrics": ["sound"]}
FLAGS = ["--judge", "sentences", "--output-column", "bot_reply"]
NAMED = {"dataset.output_column": "bot_reply", "dataset.question_column": "user_msg"}


def tickets(builds=("prod", "cand"), has_own_passages=False):
    return [
        {
            "ticket": f"t{n}",
            "build": build,
            "user_msg": f"Where is gate {n}?",
            "chunks": [
                f"Gate {n} is in hall {n}.",
                "Halls shut at six.",
                *[f"This is {build}."] * has_own_passages,
            ],
            "bot_reply": f"Gate {n} is in hall {n}.",
        }
        for build in builds
        for n in range(6)
    ]


def told(cli, rows, *more):
    path = write_rows(Path("log.jsonl"), rows)
    return " ".join(cli("score", path, *FLAGS, "--metric", "sound", *more).stderr.split())


@pytest.mark.parametrize("has_own_passages", [False, True])
def test_repeated_sources_or_ids_point_to_the_column_of_systems(cli, has_own_passages):
    said = told(cli, tickets(has_own_passages=has_own_passages))
    assert "add --system-column build" in said and "add --question-column user_msg" in said
    assert "Unused columns: 'ticket', 'build', 'user_msg'." in said


def test_without_repeats_it_is_only_a_remark(cli):
    said = told(cli, tickets(["prod"]), "--question-column", "user_msg")
    assert "Name one with --system-column" in said and "Warning: No column" not in said


def test_a_name_stands_in_for_the_column_of_systems_unless_examples_repeat(cli):
    named = ["--question-column", "user_msg", "--name", "v1"]
    assert "No column" not in told(cli, tickets(["prod"]), *named)
    assert "--system-column build" in told(cli, tickets(), *named)


@pytest.mark.parametrize("columns", [("build", "user_msg"), ("none", "none")])
def test_nothing_is_said_once_the_user_has_chosen(cli, columns):
    assert "No column" not in told(
        cli, tickets(), "--system-column", columns[0], "--question-column", columns[1]
    )


def test_check_takes_the_flag_of_score_and_tells_of_unread_questions_and_unshown_flags(cli):
    path = write_rows(Path("log.jsonl"), [row | {"bot_reply": "It is free."} for row in tickets()])
    done = cli("check", path, *FLAGS, "--out", "out.csv")
    assert "add --question-column user_msg" in " ".join(done.stderr.split())
    assert "Only 5 of the 12 flagged texts are shown." in done.stdout


@pytest.mark.parametrize("nothing", [[], None, ""])
def test_with_no_passage_a_claim_is_unsupported_and_a_refusal_is_a_refusal(nothing, cli, capsys):
    rows = tickets()
    rows[0] |= {"chunks": nothing, "bot_reply": "I don't know."}
    rows[7] |= {"chunks": nothing, "bot_reply": "It is in hall 1. It is open."}
    path = write_rows(Path("log.jsonl"), rows)
    log = factbench.score_log(path, options=NAMED | {"dataset.system_column": "build"}, **SCORING)
    assert [run["scores"]["sound"]["faults"] for run in log["runs"]] == [{"no answer": 1}, {"unsupported": 1}]
    assert [(board["n"], len(board["rows"])) for board in log["boards"]] == [(6, 2)]
    assert "no passage: 2 of 12 rows" in " ".join(capsys.readouterr().err.split())

    # This judge would pass anything.
    flags = ["--judge", "lenient", *FLAGS[2:], "--question-column", "user_msg", "--format", "json"]
    checked = cli("check", path, *flags)
    assert [checked[key] for key in ("flagged", "without_claim", "unscored")] == [1, 1, 0]
    assert (checked["rows"][0]["row"], checked["rows"][0]["weakest_claim"]) == (8, "It is in hall 1.")

    rescored = factbench.rescore("cand", judge="lenient", metrics=["hallucination_rate", "coverage"])
    assert rescored["scores"]["hallucination_rate"]["value"] == pytest.approx(100 / 6)
    shown = cli("show", "cand").stdout + cli("compare", "prod", "cand").stdout
    assert "source: (empty)" in shown and "mean support 0.00, weakest claim 0.00" in shown
    assert shown.index("Least supported") < shown.index("Signatures")
    assert factbench.report("site")["runs"] == [1, 2]


def test_without_questions_every_empty_source_is_named():
    rows = [row | {"chunks": []} if n in (1, 4, 9) else row for n, row in enumerate(tickets())]
    with pytest.raises(FactbenchError, match=r"line 2: the source is empty.*line 5, line 10.*--question-col"):
        factbench.score_log(
            write_rows(Path("log.jsonl"), rows), options={"dataset.output_column": "bot_reply"}, **SCORING
        )


def test_a_missing_column_of_sources_asks_for_no_references():
    path = write_rows(Path("docs.jsonl"), [{"doc_id": "a", "body": "A cat sat."}])
    with pytest.raises(FactbenchError, match="--source-column") as raised:
        factbench.inputs(path)
    assert "--reference-column" not in str(raised.value)
