"""`score LOG`: reading it, pairing its systems, and its gates."""

import csv
import json
import re
import shlex
from pathlib import Path

import pytest

import factbench
from factbench import FactbenchError, UsageError
from helpers import write_rows

SCORING = {"judge": "sentences", "metrics": ["sound", "slips"]}
FLAGS = ["--judge", "sentences", "--metric", "sound,slips"]


def answers(system, questions=range(40), wrong=(), retrieved="", refused=()):
    def row(n):
        fact = f"Gate {n} is in hall {n}{retrieved}."
        answer = "Sorry, I cannot say." if n in refused else f"{fact} It is free." if n in wrong else fact
        return {
            "id": f"q{n}",
            "system": system,
            "topic": "ab"[n % 2],
            "question": f"Where is gate {n}?",
            "contexts": [fact, "Halls shut at six."],
            "answer": answer,
        }

    return list(map(row, questions))


def score(*parts, file="log.jsonl", **more):
    return factbench.score_log(
        write_rows(Path(file), [row for part in parts for row in part]), **SCORING | more
    )


def without(rows, *columns):
    return [{key: value for key, value in row.items() if key not in columns} for row in rows]


def standings(board):
    return [(row["system"], row["rank"], row["scores"]["sound"]["value"]) for row in board["rows"]]


def test_each_system_becomes_a_run_and_the_command_ends_with_their_board(cli):
    write_rows(Path("log.jsonl"), answers("v1", wrong=range(20)) + answers("v2"))
    done = cli("score", "log.jsonl", *FLAGS)
    assert "20 of 40 outputs fail sound: 20 unsupported." in done.stdout and "ranked by sound" in done.stdout
    assert done.stderr.count("The task is") == 1
    assert standings(factbench.leaderboard()[0]) == [("v2", 1, 100), ("v1", 2, 50)]
    cli(*shlex.split(factbench.show("v1")["command"])[1:])
    assert [row["runs"] for row in factbench.leaderboard()[0]["rows"]] == [[2], [3]]
    assert len(cli("score", "log.jsonl", *FLAGS, "--limit", 5, "--format", "json")["boards"][0]["rows"]) == 2


def test_the_judge_is_prepared_once(toys, monkeypatch):
    prepared = []
    monkeypatch.setattr(toys.Sentences, "prepare", lambda self, context: prepared.append(self))
    score(answers("v1"), answers("v2"))
    assert len(prepared) == 1


def test_each_output_is_judged_against_its_own_passages_and_paired_by_question(cli):
    [board] = score(answers("v1", wrong=range(8)), answers("v2", range(39, -1, -1), range(8), " B"))["boards"]
    assert standings(board) == [("v1", 1, 80), ("v2", 1, 80)]
    same = factbench.compare("v1", "v2")["scores"]["sound"]
    assert (same["low"], same["high"]) == (0, 0)
    score(without(answers("v3", retrieved=" C"), "id"), file="tomorrow.jsonl")
    Path("tomorrow.jsonl").unlink()
    factbench.export("all.db")
    factbench.import_runs("all.db", db="theirs.db")
    factbench.rescore("v3", **SCORING, db="theirs.db")
    assert standings(factbench.leaderboard(db="theirs.db")[0])[0] == ("v3", 1, 100)
    assert "source of run 3:\n    Gate" in cli("compare", "v1", "v3").stdout
    factbench.report("site")
    assert "hall 7 B." in json.dumps(Path("site/text/run-2.js").read_text().partition('"given"')[2])


def test_a_rater_sees_one_answer_once_for_each_source():
    rows = [row | {"answer": "Halls shut at six."} for row in answers("v1") + answers("v2", retrieved=" B")]
    score(rows)
    assert factbench.rate(["v1", "v2"], "ann", out="ann.csv", limit=3)["rater"]["left"] == 6


def test_systems_that_answered_different_questions_meet_on_those_that_they_share(cli):
    result = score(answers("v1", wrong=range(20)), answers("v2", range(4, 42), retrieved=" B"))
    assert "v1 40, v2 38. They share 36." in result["warnings"][0]
    assert [run["scores"]["sound"]["value"] for run in result["runs"]] == [50, 100]
    [board] = result["boards"]
    assert [board] == factbench.leaderboard() and board["n"] == 36
    assert standings(board) == [("v2", 1, 100), ("v1", 2, pytest.approx(100 * 20 / 36))]
    compared = factbench.compare("v1", "v2")
    assert compared["n"] == 36 and compared["scores"]["slips"]["first"] == pytest.approx(100 * 16 / 36)
    assert "36 shared questions" in cli("leaderboard").stdout
    assert factbench.report("site", without_text=True)["runs"] == [1, 2]
    assert "36 shared questions" in Path("site/index.html").read_text()


def test_no_system_gains_by_skipping_what_it_would_fail():
    honest, skipper = answers("honest", wrong=range(12, 20)), answers("skipper", range(12, 40))
    [board] = score(honest, skipper)["boards"]
    assert [(system, rank) for system, rank, _ in standings(board)] == [("honest", 1), ("skipper", None)]
    assert "skipping 12 questions" in board["rows"][1]["scores"]["sound"]["why_unranked"]
    with pytest.raises(FactbenchError, match=r"(?s)^Run 4 of skipper fails, as it skipped 12 questions"):
        score(honest, skipper, fail_under=75)
    with pytest.raises(FactbenchError, match="refused or left empty 12 more of the 40 questions"):
        score(answers("perfect"), file="old.jsonl")
        factbench.compare("perfect", "skipper", fail_if_worse=True)


def test_one_lost_answer_is_no_regression():
    score(answers("v1"), answers("v2", range(39)))
    factbench.compare("v1", "v2", fail_if_worse=True)


def test_systems_that_served_other_traffic_stand_apart_and_pass_their_gates():
    result = score(answers("a"), answers("b", range(40, 50)), fail_under=100)
    assert [board["n"] for board in result["boards"]] == [40, 10]
    with pytest.raises(FactbenchError, match="They share no question"):
        factbench.compare("a", "b")


def test_a_system_with_few_answers_does_not_shrink_the_others_board():
    boards = score(answers("a"), answers("b", range(38)), answers("trial", range(3)))["boards"]
    assert [(board["n"], len(board["rows"])) for board in boards] == [(3, 1), (38, 2)]


def test_compare_takes_tomorrows_run_and_never_passes_on_yesterdays():
    score(answers("v1"), answers("v2"))
    score(answers("v2", range(1, 45), wrong=range(20)), file="tuesday.jsonl")
    with pytest.raises(FactbenchError, match="Run 3 of v2 fails, as it is worse than v1 by sound"):
        factbench.compare("v1", "v2", fail_if_worse=True)
    factbench.compare("v1", "v2", dataset="log.jsonl", fail_if_worse=True)
    reused_ids = [row | {"id": f"q{n}"} for n, row in enumerate(answers("v2", range(100, 140)))]
    score(reused_ids, file="wednesday.jsonl")
    assert "newer run 4" in factbench.compare("v1", "v2")["warnings"][0]
    with pytest.raises(FactbenchError, match="not its newest run, 4"):
        factbench.compare("v1", "v2", fail_if_worse=True)


def test_a_gate_holds_each_run_and_prints_its_worst_outputs(cli):
    write_rows(Path("log.jsonl"), answers("v1", wrong=range(3, 9)) + answers("v2"))
    failed = cli("score", "log.jsonl", *FLAGS, "--fail-over", "slips=10", status=1)
    assert "ranked by sound" in failed.stdout and "of v2 fails" not in failed.stderr
    assert (
        "Run 1 of v1 fails, as it has slips 15, over 10.\nThe worst:\n  example q3\n"
        "    question: Where is gate 3?\n    output: Gate 3 is in hall 3. It is free.\n"
        "    weakest claim, support 0.00: It is free.\n    evidence: (passage 1, passage 2) Gate 3 is"
    ) in failed.stderr
    cli("score", "log.jsonl", *FLAGS, "--fail-over", "slips=15")


@pytest.mark.parametrize(("refused", "message"), [(40, "at most 10% may"), (2, "at worst it is 13.6")])
def test_refusals_pass_no_ceiling(refused, message):
    with pytest.raises(FactbenchError, match=message):
        score(answers("v1", refused=range(refused)), fail_over={"slips": 10})


def test_compare_fails_on_a_significant_loss_alone(cli):
    score(answers("v1", wrong=[0]), answers("near", wrong=[1, 2]), answers("bad", wrong=range(12)))
    score(answers("mute", refused=range(12)))
    cli("compare", "v1", "near", "--fail-if-worse")
    cli("compare", "bad", "v1", "--fail-if-worse")
    failed = cli("compare", "v1", "bad", "--fail-if-worse", "--format", "json", status=1)
    assert json.loads(failed.stdout)["n"] == 40
    assert "example q1, unsupported" in failed.stderr and "example q0" not in failed.stderr
    assert (
        "does not count"
        in cli("compare", "v1", "mute", "--fail-if-worse", "--metric", "slips", status=1).stderr
    )
    score(answers("other"), metrics=["slips"])
    assert "cannot be tested by sound" in cli("compare", "v1", "other", "--fail-if-worse", status=1).stderr


def test_without_questions_it_shares_a_board_with_runs_on_its_sources(data):
    rows = [json.loads(line) for line in data.read_text().splitlines()]
    factbench.run("first_words", data, **SCORING)
    result = factbench.score_log([row | {"summary": "Item"} for row in rows], **SCORING)
    assert [row["system"] for row in result["boards"][0]["rows"]] == ["first_words", "table"]


@pytest.mark.parametrize("question", [{}, {"question": "Sum this up."}])
def test_ids_pair_what_neither_question_nor_source_can(question):
    rows = without(answers("v1") + answers("v2", retrieved=" B"), "question")
    assert len(score([row | question for row in rows])["boards"]) == 1


def test_a_repeated_question_meets_the_other_systems_repeat():
    rows = without(answers("v1") * 2 + answers("v2", retrieved=" B") * 2, "id")
    assert [board["n"] for board in score(rows)["boards"]] == [80]


@pytest.mark.parametrize(
    ("columns", "more", "names"),
    [
        (lambda n: {}, {}, ["log"]),
        (lambda n: {"model": "big"}, {"name": "monday"}, ["monday"]),
        (lambda n: {"model": n % 2}, {}, ["system-0", "system-1"]),
        (lambda n: {"system": "You are kind.", "model": "ab"[n % 2]}, {}, ["a", "b"]),
        (lambda n: {"model_name": "ab"[n % 2]}, {"name": "b"}, ["b"]),
        (lambda n: {"model": "ab"[n % 2]}, {"options": {"dataset.system_column": "none"}}, ["log"]),
        (
            lambda n: {"meta": {"arm": "ab"[n % 2]}},
            {"options": {"dataset.system_column": "meta.arm"}},
            ["a", "b"],
        ),
        (lambda n: {"system": "ab"[n % 2]}, {"options": {"dataset.group_column": "system"}}, ["a", "b"]),
    ],
)
def test_what_its_runs_are_called(columns, more, names):
    rows = [row | columns(n) for n, row in enumerate(without(answers("", range(4)), "system"))]
    assert [run["system"] for run in score(rows, **more)["runs"]] == names


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"contexts": [], "question": ""}, "the source is empty"),
        ({"contexts": None, "question": None}, "the source is empty"),
        ({"id": "q0"}, "the id 'q0' is also that of .*line 41"),
        ({"answer": {"text": "Yes."}}, "must be text, not an object"),
        ({"answer": ["Yes."]}, "must be text, not a list"),
        ({"answer": 7}, "must be text, not a number"),
        ({"system": None}, "the system is empty"),
        ({"label": "maybe"}, "is unclear.*--label-column none"),
    ],
)
def test_a_faulty_row_is_named_before_any_work(change, message, toys, tmp_path):
    *good, last = (row | {"label": 1} for row in answers("v1") + answers("v2"))
    with pytest.raises(FactbenchError, match=f"line 80: .*{message}"):
        score(good, [last | change], judge="overlap")
    assert not toys.Overlap.asked and not (tmp_path / "test.db").exists()


def test_null_is_an_empty_output_and_other_labels_are_no_ratings(capsys):
    [run] = score([row | {"answer": None, "label": "billing"} for row in answers("v1")])["runs"]
    assert run["scores"]["sound"]["faults"] == {"no answer": 40} and run["corrected"] is None
    assert "not read as people's labels" in capsys.readouterr().err


def test_a_spreadsheet_shares_the_board_of_its_json_lines():
    score(rows := answers("v1"))
    with Path("log.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(answers("v2"))
    assert standings(factbench.score_log("log.csv", **SCORING)["boards"][0]) == [
        ("v1", 1, 100),
        ("v2", 1, 100),
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Missing --dataset, --outputs, --name"),
        (["log.jsonl", "--outputs", "x"], "takes no --outputs"),
        (["none.jsonl"], "no file none.jsonl"),
        (["log.jsonl", "--name", "v3"], "Unknown system in this log 'v3'"),
        (["log.jsonl", "--fail-over", "10"], "as in --fail-over slips=10"),
        (["log.jsonl", "--fail-over", "sound=10"], "a higher sound is better"),
    ],
)
def test_a_wrong_call_is_refused(cli, words, message, tmp_path):
    write_rows(Path("log.jsonl"), answers("v1") + answers("v2"))
    assert message in cli("score", *words, *FLAGS, status=2).stderr
    assert not (tmp_path / "test.db").exists()


def test_rates_by_any_column(cli):
    rows = [
        row | {"Meta": {"plan": "pro"}, "api_key": "sk-1"} for row in answers("v1", wrong=range(0, 20, 2))
    ]
    write_rows(Path("log.jsonl"), rows)
    assert "a      20  50.00 ±" in cli("score", "log.jsonl", *FLAGS, "--by", "topic").stdout
    assert "pro        40  75.00 ±" in cli("show", 1, "--by", "meta.plan").stdout
    slices = factbench.show(1, by="Topic")["scores"]["slips"]["slices"]
    assert slices["topic"] == slices["group"] and [part["value"] for part in slices["topic"]] == [50, 0]
    factbench.report("site", by=["meta.plan"])
    assert "By meta.plan" in Path("site/run-1.html").read_text()
    with pytest.raises(UsageError, match=r"Choices: meta.plan, system, topic\."):
        factbench.show(1, by=["api_key"])
    factbench.export("bare.db", without_text=True)
    assert b"meta.plan" not in Path("bare.db").read_bytes()


def test_a_dataset_keeps_only_the_columns_that_are_its_examples():
    write_rows(Path("log.jsonl"), answers("v1") + answers("v2", wrong=range(40)))
    factbench.score("log.jsonl", "log.jsonl", "v2", **SCORING)
    assert [part["n"] for part in factbench.show(1, by="topic")["scores"]["slips"]["slices"]["topic"]] == [
        20,
        20,
    ]
    with pytest.raises(UsageError, match=r"Choices: topic\."):
        factbench.show(1, by="system")


def test_a_ratio_whose_plugin_is_gone_is_left_out_and_a_mean_is_not(toys, capsys):
    metrics = [type("Mean", (toys.Sound,), {"name": "mean"}), type("Ratio", (toys.Slips,), {"name": "ratio"})]
    [board] = score(answers("v1", wrong=[5]), answers("v2", range(39), [6]), metrics=metrics)["boards"]
    assert list(board["metrics"]) == ["mean", "ratio"]
    assert list(factbench.compare("v1", "v2")["scores"]) == ["mean"]
    assert "ratio of run 1 is left out" in capsys.readouterr().err


def test_labels_correct_the_rate(cli):
    """People also reject every tenth answer, which the judge passes."""
    rows = answers("v1", range(200), wrong=range(0, 200, 5))
    score(
        [
            row | ({"label": int(n % 5 > 0 and n % 10 != 1)} if n < 50 else {"label": "NA"})
            for n, row in enumerate(rows)
        ]
    )
    rate = factbench.show(1)["corrected"]
    alone = rate["labels_alone"]
    assert (rate["labelled"], rate["outputs"], rate["judge_alone"]) == (50, 200, 20)
    assert alone["low"] < rate["low"] < rate["value"] == pytest.approx(30) and rate["high"] < alone["high"]
    factbench.report("site")
    for shown in (cli("show", 1).stdout, cli("rate", 1).stdout, Path("site/run-1.html").read_text()):
        assert "people would find 30.0% (" in shown


def test_labels_the_wrong_way_round_are_noticed():
    rows = [row | {"label": int(n < 10)} for n, row in enumerate(answers("v1", wrong=range(10)))]
    assert "Does the label 1 mean supported" in score(rows)["warnings"][0]


def test_rate_draws_each_output_equally_often():
    from factbench.rating.task import RatingTask
    from factbench.store import Database

    score(answers("v1", range(20), wrong=range(10)))
    drawn = [
        item.outputs[0][1] for seed in range(200) for item in RatingTask(Database(), 1, seed).sample(5, "ann")
    ]
    assert sum((drawn.count(position) - 50) ** 2 / 50 for position in range(20)) < 36  # chi-squared at 1%


@pytest.mark.parametrize("name", [None, "bad"])
def test_a_limit_drops_no_system_and_gives_none_anothers_outputs(name):
    rows = answers("good", range(60)) + answers("bad", range(60, 64), wrong=range(64))
    with pytest.raises(FactbenchError, match="of bad fails, as it has slips 100"):
        score(rows, name=name, limit=3, fail_over={"slips": 10})
    assert factbench.show("bad")["n"] == 3


def test_repeats_of_a_question_are_no_new_evidence():
    rows = without(answers("v1", range(6)) * 10 + answers("v2", range(6), wrong=[0]) * 10, "id")
    assert [rank for _, rank, _ in standings(score(rows)["boards"][0])] == [1, 1]
    assert factbench.compare("v1", "v2", fail_if_worse=True)["scores"]["sound"]["p"] > 0.2
    assert [run["n"] for run in score(rows, limit=2)["runs"]] == [20, 20]


def test_fewer_samples_are_no_skipped_questions():
    rows = without(answers("v1", wrong=range(4)) * 3 + answers("v2"), "id")
    assert standings(score(rows, fail_under=80)["boards"][-1])[0] == ("v2", 1, 100)
    factbench.compare("v1", "v2", fail_if_worse=True)


def test_dropping_the_failed_samples_is_skipping():
    rows = without(answers("v1") * 3 + answers("v2") + answers("v2", range(15, 40)) * 2, "id")
    with pytest.raises(FactbenchError, match="of v2 fails, as it skipped 30 questions"):
        score(rows, fail_under=80)
    with pytest.raises(FactbenchError, match="refused or left empty 30 more of the 120"):
        factbench.compare("v1", "v2", fail_if_worse=True)


@pytest.mark.parametrize("as_text", [False, True])
def test_a_popular_question_is_no_instruction(as_text):
    asked = [*range(10), *[0] * 12]
    rows = without(answers("v1", asked) + answers("v2", asked, retrieved=" B"), "id")
    rows = [row | {"contexts": " ".join(row["contexts"])} for row in rows] if as_text else rows
    result = score(rows, fail_under=100)
    assert [board["n"] for board in result["boards"]] == [22] and not result["warnings"]


def test_the_systems_with_most_in_common_meet():
    stray, others = answers("live", [5, *range(100, 160)]), answers("c", range(200, 220))
    boards = score(stray, answers("a"), answers("b", range(38)), others, answers("d", range(200, 219)))[
        "boards"
    ]
    met = [(board["n"], sorted(row["system"] for row in board["rows"])) for board in boards]
    assert met == [(61, ["live"]), (38, ["a", "b"]), (19, ["c", "d"])]


def test_a_run_is_not_gated_against_itself():
    score(answers("live"))
    score(answers("live", wrong=range(20)))
    for second in ("live", "last"):
        with pytest.raises(UsageError, match="both sides are run 2"):
            factbench.compare("live", second, fail_if_worse=True)
    with pytest.raises(FactbenchError, match="Run 2 of live fails, as it is worse than run 1 by"):
        factbench.compare(1, "live", fail_if_worse=True)


def test_compare_does_not_pass_on_yesterdays_run_when_todays_was_cut_short(toys, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    score(answers("v1"), answers("v2"))
    monkeypatch.setattr(toys.Sound, "measure", interrupt)
    with pytest.raises(KeyboardInterrupt):
        score(answers("v2", wrong=range(20)), file="tuesday.jsonl")
    with pytest.raises(FactbenchError, match="not its newest run, 3"):
        factbench.compare("v1", "v2", fail_if_worse=True)
    factbench.compare(1, 2, fail_if_worse=True)
    factbench.compare("v1", "v2", dataset="log.jsonl", fail_if_worse=True)


def test_dataset_picks_an_older_log_of_the_same_questions():
    score(answers("v1"), answers("v2", wrong=range(20)), file="monday.jsonl")
    score(answers("v1", wrong=[1]), answers("v2"), file="tuesday.jsonl")
    for dataset, runs in (("monday.jsonl", [1, 2]), ("./monday.jsonl", [1, 2]), (None, [3, 4])):
        compared = factbench.compare("v1", "v2", dataset=dataset)
        assert compared["first"]["runs"] + compared["second"]["runs"] == runs
        assert bool(compared["warnings"]) == (dataset is None)


def test_a_gate_failed_by_skipping_blames_no_sound_output():
    with pytest.raises(FactbenchError, match="skipped 12 questions") as failed:
        score(answers("v1"), answers("v2", range(28)), fail_under=90)
    assert "The worst" not in str(failed.value)


def test_a_gate_says_why_a_run_of_refusals_has_no_rate():
    with pytest.raises(FactbenchError, match="could score none of its outputs"):
        metrics = ["hallucination_rate", "answer_rate"]
        score(answers("v1", refused=range(40)), metrics=metrics, fail_over={"hallucination_rate": 10})


def test_no_column_to_go_by_is_dropped_unsaid(cli):
    write_rows(Path("log.jsonl"), answers("v1"))
    assert "one column" in cli("score", "log.jsonl", *FLAGS, "--by", "topic", "--by", "id", status=2).stderr
    cli("score", "log.jsonl", *FLAGS)
    factbench.export("bare.db", without_text=True)
    with pytest.raises(UsageError, match="exported without its text"):
        factbench.show(1, by="topic", db="bare.db")


def test_a_system_that_pools_models_is_noticed(capsys):
    rows = answers("v1", range(4)) + answers("v2", range(4))
    score([row | {"model": row["system"].upper()} for row in rows])
    assert "several values of 'model'" not in capsys.readouterr().err
    score([row | {"model": row["topic"]} for row in rows])
    assert "several values of 'model'" in capsys.readouterr().err


def test_refusing_does_not_pass_a_comparison_by_hallucination_rate():
    careful, lazy = answers("careful", refused=range(4)), answers("lazy", refused=range(18))
    score(answers("v1", wrong=range(4)), careful, lazy, metrics=["hallucination_rate"])
    with pytest.raises(FactbenchError, match="refused or left empty 18 more of the 40 questions"):
        factbench.compare("v1", "lazy", fail_if_worse=True)
    factbench.compare("v1", "careful", fail_if_worse=True)  # it refuses only what v1 got wrong


def test_a_false_claim_is_shown_before_a_refusal():
    score(answers("v1"), answers("v2", wrong=[7], refused=[0, 1, 2]))
    differing = factbench.compare("v1", "v2")["differences"]["examples"]
    assert [example["second"]["fault"] for example in differing] == ["unsupported", "no answer", "no answer"]
    assert [one["id"] for one in factbench.show("v2")["least_supported"]] == ["q7", "q0", "q1"]


def test_people_s_labels_are_broken_down_too():
    score([row | {"label": int(n % 2 == 0 or n < 20)} for n, row in enumerate(answers("v1"))])
    parts = factbench.show(1, by=["topic"])["scores"]["human"]["slices"]["topic"]
    assert [(part["label"], part["value"]) for part in parts] == [("a", 100), ("b", 50)]


def test_the_names_of_groups_are_not_published():
    rows = [row | {"topic": f"Acme {row['topic']}"} for row in answers("v1")]
    score(rows, options={"dataset.group_column": "topic"})
    for file in map(Path, ("public.db", "public.csv")):
        factbench.export(file, without_text=True)
        assert b"Acme" not in file.read_bytes()
    factbench.report("site", without_text=True)
    assert not any("Acme" in page.read_text("utf-8") for page in Path("site").glob("*.html"))
    with pytest.raises(factbench.UsageError, match="--without-text hides"):
        factbench.report("site", by=["topic"], without_text=True)
    factbench.export("whole.db")
    factbench.import_runs("whole.db", db="public.db")
    parts = factbench.show(1, db="public.db")["scores"]["sound"]["slices"]["group"]
    assert [part["label"] for part in parts] == ["Acme a", "Acme b"]


def test_a_board_of_two_files_names_both(cli):
    score(answers("v1", wrong=range(20)), file="monday.jsonl")
    score(answers("v2"), file="tuesday.jsonl")
    score(answers("v3", range(50, 60)), file="apart.jsonl")
    factbench.report("site")
    contents = re.findall(r'<li><a href="#[^>]*>([^<]*)', Path("site/index.html").read_text())
    [in_contents] = set(contents) - {"apart.jsonl"}
    for text in (cli("leaderboard").stdout, cli("compare", "v1", "v2").stdout, in_contents):
        assert "monday.jsonl" in text and "tuesday.jsonl" in text


def test_a_mistyped_score_of_a_comparison_gets_a_suggestion():
    score(answers("v1", wrong=range(20)), answers("v2"))
    with pytest.raises(UsageError, match=r"Did you mean slips\? They share sound, slips"):
        factbench.compare("v1", "v2", metrics=["slip"])
