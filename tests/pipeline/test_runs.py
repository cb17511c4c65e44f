"""A run from end to end, and what it keeps when something goes wrong."""

import json
import shlex
from functools import partial

import numpy as np
import pytest

import factbench
from factbench import FactbenchError, UsageError
from helpers import make_rows, shell, write_rows


def run(system, dataset, **more):
    return factbench.run(system, dataset, **{"judge": "overlap", **more})


def test_a_run_is_scored_and_stored(data):
    result = run("first_words", data, options={"words": "3"}, metrics=["factual", "length", "brevity"])
    assert (result["id"], result["status"], result["n"]) == (1, "done", 80)
    assert result["scores"]["factual"]["value"] == 100
    assert result["scores"]["length"]["value"] == 3
    brevity = result["scores"]["brevity"]
    assert brevity["value"] == pytest.approx((10 * 10 + 70 * 11) / 80)
    assert brevity["low"] < brevity["value"] < brevity["high"]
    example = factbench.show(1)["examples"][0]
    assert example["outputs"] == ["Item 0 has"]
    assert example["references"] == [make_rows(1)[0]["reference"]]
    assert example["verdicts"][0]["claims"][0]["evidence"] == [0, 2]


def test_set_beats_the_preset_which_beats_the_default(data):
    def words(**more):
        return run("first_words", data, metrics=["length"], **more)["scores"]["length"]["value"]

    assert [words(), words(preset="paper"), words(preset="paper", options={"words": 2})] == [5, 7, 2]


def test_a_system_never_sees_the_references(data):
    run("unruly", data, options={"does": "peek"}, metrics=["length"])
    assert {e["outputs"][0] for e in factbench.show(1)["examples"]} == {"False"}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"system": "fa_cave"}, "Did you mean fa_cvae"),
        ({"dataset": "mnil"}, "Did you mean mnli"),
        ({"dataset": "gone.csv"}, "no file or folder gone.csv"),
        ({"metrics": ["rougel"]}, "Did you mean rougeL"),
        ({"judge": "overlp"}, "Did you mean overlap"),
        ({"preset": "papr"}, "Did you mean paper"),
        ({"split": "tests"}, "Did you mean test"),
        ({"options": {"word": "3"}}, "Did you mean words"),
        ({"options": {"words": "many"}}, "words=many.*integer"),
        ({"options": {"judge.choke_on": "x"}}, "Did you mean judge.chokes_on"),
        ({"options": {"jduge.model": "x"}}, "Did you mean judge"),
        ({"options": {"metric.rouge1.stem": "true"}}, "Add --metric rouge1"),
        ({"options": {"dataset.encoding": "klingon"}}, "not a text encoding"),
        ({"metrics": ["self_bleu2"]}, "2 samples or more"),
        ({"system": "parrot"}, "needs a training split"),
        ({"samples": 0}, "--samples 0"),
        ({"seed": 2**63}, "--seed"),
        ({"seed": None}, "--seed None"),
        ({"limit": "2"}, "--limit '2'"),
        ({"options": {"seed": 3}}, "Write --seed 3"),
        ({"limit": -1}, "--limit -1"),
        ({"device": "abacus"}, "--device abacus"),
    ],
)
def test_a_wrong_call_fails_before_any_work(data, tmp_path, call, message):
    with pytest.raises(UsageError, match=message):
        run(**{"system": "first_words", "dataset": data, **call})
    assert not (tmp_path / "test.db").exists()


def test_numpys_integers_are_integers(data):
    run("shuffler", data, metrics=["length"], seed=np.int64(2), limit=np.int64(9), samples=np.int64(2))
    assert json.loads(json.dumps(factbench.show(1)))["seed"] == 2
    assert factbench.compare(np.int64(1), np.array([1]))["n"] == 9


@pytest.mark.parametrize(("outputs", "name"), [("a.txt", "last"), ("a.txt", "4,5"), ("a.txt", "")])
def test_score_refuses_names_that_mean_runs(data, outputs, name):
    with pytest.raises(UsageError, match="--name"):
        factbench.score(data, outputs, name)


def test_a_mistyped_judge_model_fails_before_training(folder, toys):
    with pytest.raises(FactbenchError, match="neither a folder nor a Hub name"):
        factbench.run("parrot", folder, judge="nli", options={"judge.model": "no/such/folder"})
    assert toys.Parrot.fits == []


def test_an_option_of_another_judge_names_that_judge(folder):
    for call in (partial(factbench.run, "parrot", folder), partial(factbench.check, "Ada won.", "She won.")):
        with pytest.raises(UsageError, match=r"grounded has no option judge\.model.* --judge nli or "):
            call(options={"judge.model": "mine"})


def test_a_judge_that_fails_on_a_whole_batch_is_asked_one_by_one(data, toys, monkeypatch):
    def one_at_most(self, inputs, texts):
        if len(texts) > 1:
            raise MemoryError
        return [factbench.Verdict(0.5)]

    monkeypatch.setattr(toys.Overlap, "judge", one_at_most)
    score = run("copy", data, metrics=["factual"])["scores"]["factual"]
    assert (score["value"], score["n"]) == (50, 80)


def test_rescoring_an_unfinished_run_also_computes_what_it_owes(data):
    with pytest.raises(FactbenchError):
        run("copy", data, judge="absent", metrics=["factual"])
    assert list(factbench.rescore(1, judge="overlap", metrics=["length"])["scores"]) == ["factual", "length"]


def test_a_judges_speed_options_are_in_the_recorded_command(data):
    factbench.run(
        "copy",
        data,
        judge="nli",
        metrics=["length"],
        options={"judge.revision": "abc", "judge.bfloat16": False},
    )
    assert "--set judge.revision=abc --set judge.bfloat16=false" in factbench.show(1)["command"]


def test_without_references_the_other_metrics_are_computed(tmp_path):
    path = write_rows(tmp_path / "bare.jsonl", [{"source": row["source"]} for row in make_rows(40)])
    scores = run("copy", path)["scores"]
    assert {"factual", "copy_rate", "length"} <= scores.keys() and not {"bleu", "rougeL"} & scores.keys()
    with pytest.raises(UsageError, match="bleu needs references"):
        run("copy", path, metrics=["bleu"])


def test_a_crash_keeps_the_outputs_so_far_and_stays_off_the_board(data):
    with pytest.raises(FactbenchError, match="unruly crashed: RuntimeError: cannot go on"):
        run("unruly", data)
    kept = factbench.show(1)
    assert (kept["status"], len(kept["examples"])) == ("failed", 64)
    assert factbench.leaderboard() == []
    with pytest.raises(FactbenchError, match="64 of 80"):
        factbench.rescore(1)


@pytest.mark.parametrize("signal", ["SIGINT", "SIGTERM"])
def test_an_interrupted_run_is_kept_and_not_ranked(data, signal):
    result = shell("run", "--system", "unruly", "--dataset", data, "--set", f"does={signal}")
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    kept = factbench.show(1)
    assert (kept["status"], len(kept["examples"])) == ("interrupted", 64)
    assert factbench.leaderboard() == []


@pytest.mark.parametrize(
    ("does", "message"),
    [("short", "returned 0 texts for an input where 1"), ("flat", "not str"), ("number", "not int")],
)
def test_a_system_that_breaks_the_contract_is_named(data, does, message):
    with pytest.raises(FactbenchError, match=f"system unruly .*{message}"):
        run("unruly", data, options={"does": does})


def test_a_failed_output_is_scored_and_earns_nothing(data):
    result = run("unruly", data, options={"does": "none"}, metrics=["factual", "bleu", "contradiction"])
    scores = {name: (score["value"], score["n"]) for name, score in result["scores"].items()}
    assert scores == {"factual": (0, 80), "bleu": (0, 80), "contradiction": (100, 80)}
    assert "80 of 80 outputs are empty" in result["warnings"][0]
    assert "can improve some scores" in result["warnings"][-1]
    assert result["suspect_outputs"] == ["", "", ""]


@pytest.mark.parametrize("does", ["raise", "nan", "none"])
def test_what_a_metric_fails_on_is_counted_and_not_averaged_in(data, does):
    result = run("copy", data, metrics=["picky"], options={"metric.picky.does": does})
    assert (result["status"], result["scores"]["picky"]["value"], result["scores"]["picky"]["n"]) == (
        "done",
        10,
        79,
    )
    assert "picky could not score 1 of 80" in result["warnings"][0]


def test_what_the_judge_fails_on_is_counted_as_unsupported(data):
    result = run("copy", data, metrics=["factual"], options={"judge.chokes_on": "Item 7"})
    assert (result["scores"]["factual"]["value"], result["scores"]["factual"]["n"]) == (86.25, 80)
    assert (
        "11 of 80 outputs. They count as unsupported. First error: ValueError: choked"
        in result["warnings"][0]
    )


def test_a_metric_that_does_not_apply_is_left_out_with_a_warning(data):
    result = run("copy", data, metrics=["contradiction", "length"])
    assert list(result["scores"]) == ["length"]
    assert "contradiction could not score 80 of 80" in result["warnings"][0]


def test_a_broken_judge_costs_no_other_score_and_rescoring_mends_the_run(data):
    with pytest.raises(FactbenchError, match=r"No .*factual, factual_lift: .*no such model.*rescore 1"):
        run("first_words", data, judge="absent")
    assert factbench.show(1)["status"] == "failed"
    assert "bleu" in factbench.show(1)["scores"]
    data.unlink()
    mended = factbench.rescore(1, judge="overlap")
    assert (mended["status"], mended["error"], mended["scores"]["factual"]["value"]) == ("done", None, 100)
    assert next(iter(mended["scores"])) == factbench.leaderboard()[0]["sort"]
    assert factbench.leaderboard()[0]["rows"][0]["runs"] == [1]


def test_rescoring_keeps_scores_of_other_signatures_and_never_unranks(data):
    run("first_words", data, metrics=["factual"])
    assert len(factbench.rescore(1)["scores"]) == 1
    scores = factbench.rescore(1, judge="lenient")["scores"]
    assert (scores["factual"]["value"], scores["factual (judge=lenient)"]["value"]) == (
        100,
        pytest.approx(90),
    )
    with pytest.raises(FactbenchError, match="returned 1 measurements where 80"):
        factbench.rescore(1, metrics=["picky"], options={"metric.picky.does": "short"})
    assert factbench.show(1)["status"] == "done"


def test_verdicts_are_cached_until_the_judge_changes(data, toys):
    first = run("copy", data, metrics=["factual"], samples=3)
    assert len(toys.Overlap.asked) == 80
    assert run("copy", data, metrics=["factual"])["scores"] == first["scores"]
    assert len(toys.Overlap.asked) == 80
    run("copy", data, metrics=["factual"], options={"judge.chokes_on": "nothing"})
    assert len(toys.Overlap.asked) == 160


def test_a_judge_that_learns_has_its_data_in_the_signature(folder):
    def signature():
        return run("copy", folder, judge="studious", metrics=["factual"])["scores"]["factual"]["signature"]

    before = signature()
    write_rows(folder / "train.jsonl", make_rows(3, 300))
    assert signature() != before


def test_a_checkpoint_is_reused_until_anything_that_training_sees_changes(folder, toys):
    def fits(**more):
        run("parrot", folder, metrics=["length"], **more)
        return len(toys.Parrot.fits)

    assert [fits(), fits(), fits(options={"suffix": "!"}, limit=5)] == [1, 1, 1]
    assert toys.Parrot.fits == [(9, 4)]
    assert factbench.show(2)["curves"] == factbench.show(1)["curves"] != {}
    assert [fits(seed=2), fits(options={"pick": 1})] == [2, 3]
    write_rows(folder / "train.jsonl", make_rows(9, 300))
    assert fits() == 4


def test_a_damaged_checkpoint_is_made_again(folder, tmp_path, toys):
    run("parrot", folder, metrics=["length"])
    next(tmp_path.rglob("text.json")).write_text('"cut sho')
    assert run("parrot", folder, metrics=["length"])["status"] == "done"
    assert len(toys.Parrot.fits) == 2


def test_the_evaluated_split_is_not_offered_for_tuning(folder, toys):
    assert "may have tuned on this split" in run("parrot", folder, split="validation")["warnings"][0]
    (folder / "test.jsonl").unlink()
    assert run("parrot", folder)["split"] == "validation"
    assert toys.Parrot.fits[-1] == (9, 0)


def test_generate_uses_the_trained_model(folder, toys, tmp_path):
    run("parrot", folder, metrics=["length"], options={"suffix": "!"})
    assert (
        factbench.generate(1, "Anything", samples=2)["outputs"]
        == [make_rows(1, 100)[0]["reference"] + "!"] * 2
    )
    assert len(toys.Parrot.fits) == 1
    next(tmp_path.rglob("traces.json")).unlink()
    with pytest.raises(FactbenchError, match=r"not cached.*factbench run --system parrot"):
        factbench.generate(1, "Anything")


def test_evaluation_sources_in_the_training_split_are_reported(folder):
    leaked = [row | {"source": row["source"].upper()} for row in make_rows(3)]
    write_rows(folder / "train.jsonl", leaked + make_rows(5, 100))
    warning = run("parrot", folder)["warnings"][0]
    assert warning.startswith("3 of 40 evaluation sources (8%) are also in the training split. Remove")
    assert factbench.show(1)["provenance"]["data"]["evaluation_sources_in_training"] == 3


def test_a_run_judged_by_its_own_reward_is_flagged_even_from_the_cache(folder):
    options = {"reward": "overlap"}
    assert [run("parrot", folder, options=options)["self_judged"] for _ in range(2)] == [True, True]
    assert factbench.leaderboard()[0]["rows"][0]["self_judged"]
    assert not run("parrot", folder, options=options, judge="lenient")["self_judged"]
    assert factbench.rescore(3, judge="overlap")["self_judged"]


def test_a_lift_near_zero_warns_and_shows_three_outputs(data):
    result = run("copy", data, judge="lenient")
    assert result["scores"]["factual_lift"]["value"] == pytest.approx(0)
    assert "factual_lift is 0.0" in result["warnings"][0]
    assert result["suspect_outputs"] == [row["source"] for row in make_rows(3)]


@pytest.mark.parametrize(
    ("output", "warning"),
    [
        ("It is {n} and it is and it is and it is and it is.", "loop over"),
        ("It is so.", "same text"),
        ("Item {n} has a", "cut off"),
        ("Item {n} is fine.", None),
    ],
)
def test_broken_outputs_are_noticed(data, tmp_path, output, warning):
    (tmp_path / "out.txt").write_text("\n".join(output.format(n=n) for n in range(80)))
    result = factbench.score(data, "out.txt", "mine", metrics=["length"])
    assert [warning in text for text in result["warnings"]] == ([True] if warning else [])
    assert len(result["suspect_outputs"]) == (3 if warning else 0)


def test_the_recorded_command_repeats_the_run(data, cli):
    options = {"noise": 0.5, "metric.rouge1.stem": True}
    first = run("shuffler", data, options=options, metrics=["rouge1", "factual"], seed=4, limit=33, samples=2)
    shown = factbench.show(1)
    assert cli(*shlex.split(shown["command"])[1:], "--format", "json")["scores"] == first["scores"]
    assert shown["provenance"]["versions"]["toybox"] == "1.2"
    assert {"generating", "rouge1"} <= shown["provenance"]["seconds"].keys()
