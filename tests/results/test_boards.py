"""Like is compared with like."""

import csv
import json
import random
import re

import pytest

import factbench
from factbench import FactbenchError, UsageError
from helpers import make_rows, write_rows


def run(dataset, system="shuffler", noise=None, **more):
    options = {} if noise is None else {"noise": noise}
    return factbench.run(
        system, dataset, **{"judge": "overlap", "metrics": ["factual"], "options": options, **more}
    )


def test_order_and_file_format_change_neither_the_board_nor_a_score(data, tmp_path):
    rows = random.Random(0).sample(make_rows(80), 80)
    with (tmp_path / "other.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["Reference", "Source"], *([r["reference"], r["source"]] for r in rows)])
    first, second = (
        run(path, "first_words", metrics=[], limit=50) for path in (data, tmp_path / "other.csv")
    )
    assert first["scores"] == second["scores"]
    assert len(factbench.leaderboard()) == 1
    assert {score["p"] for score in factbench.compare(1, 2)["scores"].values()} == {1}


def test_other_examples_make_another_board_and_cannot_be_compared(data, tmp_path):
    rows = make_rows(80)
    rows[5]["reference"] = "Another."
    for call in ({"dataset": data}, {"dataset": data, "limit": 40}):
        run(**call)
    run(write_rows(tmp_path / "edited" / "data.jsonl", rows))
    assert [board["n"] for board in factbench.leaderboard("data.jsonl")] == [80, 80, 40]
    with pytest.raises(FactbenchError, match="different examples"):
        factbench.compare(1, 3)


def test_a_limit_keeps_a_fixed_nested_subset_of_sources_with_all_their_rows(tmp_path):
    path = write_rows(tmp_path / "twice.jsonl", make_rows(30) + make_rows(30))
    few, more = ([item["source"] for item in factbench.inputs(path, limit=n)] for n in (5, 10))
    assert (len(few), len(set(few))) == (10, 5)
    assert set(few) < set(more)


def test_scores_with_other_signatures_are_not_ranked_together(data):
    run(data, noise=0.1)
    run(data, noise=0.5)
    run(data, noise=0.9, judge="lenient")
    run(data, "first_words", options={"judge.chokes_on": "Item 7"})
    run(data, options={"judge.chokes_on": "Item 7", "noise": 0.6})
    [board] = factbench.leaderboard()
    assert [(row["runs"], row["rank"]) for row in board["rows"]][:3] == [([1], 1), ([2], 2), ([3], None)]
    assert len({name for row in board["rows"] for name in row["scores"]}) == 3
    with pytest.raises(FactbenchError, match="no score with the same signature"):
        factbench.compare(1, 3)


def test_the_sample_count_is_in_the_signature_of_diversity_metrics_alone(data):
    two, three = (run(data, samples=k, metrics=["bleu", "self_bleu2"])["scores"] for k in (2, 3))
    assert two["bleu"]["signature"] == three["bleu"]["signature"]
    assert two["self_bleu2"]["signature"] != three["self_bleu2"]["signature"]
    assert "self_bleu2" in factbench.compare(1, 2)["warnings"][-1]


def test_reference_rows_are_unranked_and_ties_share_a_rank(data):
    for call in ({"system": "copy"}, {"noise": 0.3}, {"noise": 0.301}, {"noise": 0.7}):
        run(data, **call)
    rows = factbench.leaderboard()[0]["rows"]
    assert [(row["rank"], row["scores"]["factual"]["best"]) for row in rows] == [
        (1, True),
        (1, True),
        (3, False),
        (None, False),
    ]


def test_seeds_that_disagree_do_not_lift_a_row_over_better_scores(data, toys, monkeypatch):
    def by_seed(self, inputs, context):
        return [[item.source if context.seed == 1 else "blah"] for item in inputs]

    for noise in (0.0, 0.2):
        run(data, noise=noise)
    monkeypatch.setattr(toys.FirstWords, "generate", by_seed)
    for seed in (1, 2):
        run(data, "first_words", seed=seed)
    rows = factbench.leaderboard()[0]["rows"]
    assert [(row["runs"], row["rank"]) for row in rows] == [([1], 1), ([2], 2), ([3, 4], 3)]
    assert [row["scores"]["factual"]["best"] for row in rows] == [True, False, False]


def test_sorting_follows_the_direction_of_the_metric(data):
    for words in (6, 2):
        run(data, "first_words", options={"words": words}, metrics=["length", "brevity"])
    assert [row["runs"] for row in factbench.leaderboard()[0]["rows"]] == [[2], [1]]
    assert [row["rank"] for row in factbench.leaderboard(sort="length")[0]["rows"]] == [None, None]
    with pytest.raises(UsageError, match="Did you mean brevity"):
        factbench.leaderboard(sort="brevty")


def test_distinct_seeds_make_one_row_and_a_repeated_seed_counts_once(data):
    values = [run(data, seed=seed)["scores"]["factual"]["value"] for seed in (1, 2, 3, 3)]
    [row] = factbench.leaderboard()[0]["rows"]
    assert row["runs"] == [1, 2, 4]
    assert row["scores"]["factual"]["value"] == pytest.approx(sum(values[:3]) / 3)


def test_compare_gives_second_minus_first_and_says_what_one_seed_means(data):
    ids = {
        system: [run(data, system, seed=s)["id"] for s in (1, 2)] for system in ("shuffler", "first_words")
    }
    single = factbench.compare(1, 3)
    assert 0 < single["scores"]["factual"]["low"] < single["scores"]["factual"]["delta"]
    assert "not two methods" in single["warnings"][0]
    by_name = factbench.compare("shuffler", "first_words")
    assert by_name == factbench.compare(*ids.values()) == factbench.compare("1,2", "3,4")
    assert (by_name["first"]["runs"], by_name["warnings"]) == ([1, 2], [])
    with pytest.raises(UsageError, match="seeds of one configuration"):
        factbench.compare("1,3", "2")


def test_a_comparison_names_the_variant_that_a_name_stood_for(data, cli):
    run(data, "first_words"), run(data), run(data, noise=0.9)
    for form in ("table", "markdown"):
        told = cli("compare", "first_words", "shuffler", "--format", form)
        assert "shuffler (noise=0.9" in told.stdout and "other rows have the runs 2." in told.stderr
    assert not any("other rows" in warning for warning in factbench.compare(1, 3)["warnings"])


def test_two_columns_of_one_sheet_are_scored_and_compared(tmp_path, cli):
    with (sheet := tmp_path / "sheet.csv").open("w", newline="") as file:
        rows = ([row["source"], row["source"].rstrip("."), "Something else."] for row in make_rows(40))
        csv.writer(file).writerows([["Source", "The lead", "Model"], *rows])
    for name, column in (("lead", "the lead"), ("model", "Model")):
        factbench.score(sheet, sheet, name, output_column=column, metrics=["copy_rate"])
    result = factbench.compare("lead", "model")
    assert result["scores"]["copy_rate"]["delta"] == pytest.approx(-100, abs=10) and not result["warnings"]
    assert factbench.show("lead")["command"].endswith("--output-column 'the lead'")
    assert ["repeat their sources" in cli("show", name).output for name in ("lead", "model")] == [True, False]


def test_names_are_compared_on_the_board_that_they_share(data, folder):
    for call in ({"system": "copy"}, {}, {"limit": 40}):
        run(data, **call)
    assert factbench.compare("copy", "shuffler")["second"]["runs"] == [2]
    for call in ({"system": "copy"}, {}):
        run(folder, **call)
    run(data, "copy")
    assert factbench.compare("copy", "shuffler")["first"]["runs"] == [6]
    assert factbench.compare("copy", "shuffler", dataset=folder)["second"]["runs"] == [5]
    with pytest.raises(UsageError, match="share no board"):
        factbench.compare("copy", "shuffler", dataset="mnli")


def test_scored_files_share_a_row_only_when_given_seeds(data, tmp_path):
    for number, seed in enumerate([None, None, 1, 2]):
        (tmp_path / "out.txt").write_text(("word " * (number + 1) + "\n") * 80)
        factbench.score(data, "out.txt", "mine", metrics=["brevity"], seed=seed)
    boards = factbench.leaderboard()
    assert [row["runs"] for row in boards[0]["rows"]] == [[1], [2], [3, 4]]
    assert json.loads(json.dumps(boards, allow_nan=False)) == boards


def test_a_row_is_labelled_with_the_options_that_differ_from_its_presets(data, cli):
    for preset, words in [("quick", 7), ("paper", 5)]:
        run(data, "first_words", preset=preset, options={"words": words}, metrics=["brevity"])
    table = cli("leaderboard", "--format", "markdown").stdout
    assert all(f"| first_words{label} |" in table for label in (" (words=7)", " (paper, words=5)"))


def test_runs_and_metrics_choose_the_rows_and_columns(data, cli):
    for noise in (0.1, 0.5, 0.9):
        run(data, noise=noise, metrics=["factual", "length", "rouge1"])
    [board] = cli("leaderboard", "--run", "2,3", "--metric", "rouge1,factual", "--format", "json")
    assert (list(board["metrics"]), board["sort"]) == (["rouge1", "factual"], "rouge1")
    assert [(row["runs"], row["rank"]) for row in board["rows"]] == [([2], 1), ([3], 2)]
    assert "Did you mean factual" in cli("leaderboard", "--metric", "factul", status=2).stderr


def test_a_board_says_why_it_is_apart(data, cli, tmp_path):
    run(data)
    run(write_rows(tmp_path / "edited" / "data.jsonl", make_rows(80, 1)))
    run(data, limit=40)
    text = " ".join(cli("leaderboard").stdout.split())
    assert "board of run 1, as it has as many examples, but their sources or references differ" in text
    assert "it has 40 examples, not 80: another --limit" in text


@pytest.mark.parametrize("form", ["markdown", "latex"])
def test_a_paper_s_table_names_its_size_judge_and_test(data, cli, form):
    run(data)
    run(data, "first_words")
    for call, test in ((["leaderboard"], "Holm"), (["compare", 1, 2], "Welch")):
        [caption] = [line for line in cli(*call, "--format", form).stdout.splitlines() if test in line]
        assert "80 examples" in caption and "Judge: overlap." in caption
        assert caption.startswith("Table: " if form == "markdown" else "\\caption{")


def test_a_warning_says_which_of_a_metric_s_variants_it_is_about(data):
    run(data, "copy", judge="overlap", options={"judge.chokes_on": "79"}, metrics=["factual"])
    warnings = factbench.rescore(1, options={"judge.chokes_on": "7"})["warnings"]
    counts = [re.match(r"With chokes_on=(.*): The judge overlap could not read (\d+)", w) for w in warnings]
    assert [found.groups() for found in counts if found] == [("79", "1"), ("7", "17")]
