"""No system gains from outputs that are missing or unreadable, nor from being measured badly."""

import random
from contextlib import suppress
from pathlib import Path
from statistics import fmean

import pytest

import factbench
from factbench import FactbenchError, Outage, Verdict
from helpers import make_rows, write_rows

ROWS = make_rows(80)
LOOP = "on and " * 200


def texts(right, filler="blah"):
    """Outputs that keep this share of their sources' words, in tenths."""
    made = []
    for row in ROWS:
        words = row["source"].split()[:8] + row["source"].split()[:2]
        made.append(" ".join(words[: round(10 * right)] + [filler] * (10 - round(10 * right))))
    return made


def score(data, name, outputs, **more):
    write_rows(Path("outputs.jsonl"), [{"id": n, "output": text} for n, text in enumerate(outputs, 1)])
    return factbench.score(
        data, "outputs.jsonl", name, **{"judge": "overlap", "metrics": ["factual"], **more}
    )


def standings(**chosen):
    [board] = factbench.leaderboard(**chosen)
    return [(row["system"], row["rank"]) for row in board["rows"]]


@pytest.fixture(params=["returns None", "raises"])
def picky(request, toys, monkeypatch):
    judge = toys.Overlap.judge

    def unless_long(self, inputs, given):
        if request.param == "raises" and LOOP.strip() in map(str.strip, given):
            raise ValueError("too long")
        verdicts = (Verdict(v.support, contradiction=1 - v.support) for v in judge(self, inputs, given))
        return [None if len(text) > 999 else verdict for text, verdict in zip(given, verdicts, strict=True)]

    monkeypatch.setattr(toys.Overlap, "judge", unless_long)


def test_an_output_that_the_judge_cannot_read_is_the_system_s_loss(data, picky):
    score(data, "wrong", texts(0.1))
    good = score(data, "good", [LOOP, *texts(1)[1:]], metrics=["factual", "contradiction"])
    assert [(s["value"], s["n"]) for s in good["scores"].values()] == [(98.75, 80), (1.25, 80)]
    assert any("could not read 1 of 80 outputs" in warning for warning in good["warnings"])
    assert standings() == [("good", 1), ("wrong", 2)]
    assert factbench.show("good")["least_supported"][0]["output"] == LOOP.strip()


def test_seeds_with_unreadable_outputs_stay_in_their_row_s_mean(data, picky):
    for seed, outputs in enumerate([texts(0.9), [LOOP, *texts(0.2)[1:]], [*texts(0.2)[:-1], LOOP]]):
        score(data, "A", outputs, seed=seed)
    score(data, "B", texts(0.6))
    [board] = factbench.leaderboard()
    assert [(row["system"], row["rank"], row["scores"]["factual"]["value"]) for row in board["rows"]] == [
        ("B", 1, pytest.approx(60)),
        ("A", 2, pytest.approx((90 + 2 * 19.75) / 3)),
    ]


def test_a_row_has_no_rank_while_a_metric_fails_on_some_of_its_seeds(data, toys, monkeypatch):
    def measure(self, predictions, context):
        return [None if len(p.outputs[0]) > 999 else len(p.outputs[0]) for p in predictions]

    monkeypatch.setattr(toys.Brevity, "measure", measure)
    for seed, outputs in enumerate([texts(0, "a"), [LOOP, *texts(0, "a" * 50)[1:]]]):
        score(data, "A", outputs, seed=seed, metrics=["brevity"])
    score(data, "B", texts(0), metrics=["brevity"])
    assert standings() == [("B", 1), ("A", None)]


@pytest.mark.parametrize(
    "fault", [None, RuntimeError("HTTP 503"), ConnectionError("refused"), Outage("gone")]
)
def test_an_outage_of_the_judge_fails_the_scoring_and_costs_the_system_nothing(
    tmp_path, toys, monkeypatch, fault
):
    data, judge, calls = write_rows(tmp_path / "many.jsonl", make_rows(600)), toys.Overlap.judge, []

    def soon_gone(self, inputs, given):
        calls.append(len(given))
        if len(calls) > 1 and fault:
            raise fault
        return judge(self, inputs, given) if len(calls) == 1 else [None] * len(given)

    with monkeypatch.context() as patch, pytest.raises(FactbenchError, match=r"No factual: .*rescore 1"):
        patch.setattr(toys.Overlap, "judge", soon_gone)
        factbench.run("copy", data, judge="overlap", metrics=["factual"])
    assert len(calls) < 30 and factbench.leaderboard() == []
    assert factbench.rescore(1)["scores"]["factual"]["value"] == 100


def test_a_fault_of_the_judge_that_passes_costs_nothing(data, toys, monkeypatch):
    judge, calls = toys.Overlap.judge, []

    def hiccup(self, inputs, given):
        calls.append(len(given))
        if len(calls) < 6:
            raise RuntimeError("HTTP 503")
        return judge(self, inputs, given)

    monkeypatch.setattr(toys.Overlap, "judge", hiccup)
    assert score(data, "good", texts(1))["scores"]["factual"]["value"] == 100


def test_a_system_that_lost_its_server_goes_on_where_it_stopped(data, toys, monkeypatch):
    generate, asked = toys.FirstWords.generate, []

    def once_gone(self, inputs, context):
        asked.append(len(inputs))
        if len(asked) == 2:
            raise Outage("The server is gone.")
        return generate(self, inputs, context)

    monkeypatch.setattr(toys.FirstWords, "generate", once_gone)
    with pytest.raises(FactbenchError, match="server is gone"):
        factbench.run("first_words", data, metrics=["length"])
    assert factbench.run("first_words", data, metrics=["length"])["status"] == "done"
    assert asked == [64, 16, 16]


def test_ranks_and_stars_follow_the_scores_as_in_sport(data):
    for name, right in {"top": 0.9, "twin": 0.9, "mid": 0.6, "low": 0.1}.items():
        score(data, name, texts(right))
    for seed, right in enumerate([0.5, 0.1]):
        score(data, "wild", texts(right), seed=seed)
    assert standings() == [("top", 1), ("twin", 1), ("mid", 3), ("wild", 4), ("low", 4)]
    assert standings(runs=["top", "wild"]) == [("top", 1), ("wild", 2)]


def test_no_published_star_stands_below_a_score_without_one():
    for board in factbench.leaderboard(published=True):
        for name, metric in board["metrics"].items():
            cells = [
                r["scores"][name] for r in board["rows"] if name in r["scores"] and not r["reference_row"]
            ]
            cells = [cell for cell in cells if not cell["why_unranked"]]
            cells.sort(key=lambda cell: cell["value"], reverse=bool(metric["higher_is_better"]))
            assert (stars := [cell["best"] for cell in cells]) == sorted(stars, reverse=True)


@pytest.mark.parametrize("gap", ["", "...", "N/A", "None"])
def test_leaving_the_hard_inputs_empty_wins_no_rank_and_passes_no_gate(data, cli, gap):
    right = [row["reference"] for row in ROWS[:40]]
    honest = score(data, "honest", right + ["blah " * 40] * 40, metrics=["bleu"])["scores"]["bleu"]["value"]
    with pytest.raises(FactbenchError, match="bleu does not count, as 50% of its outputs are empty"):
        score(data, "silent", right + [gap] * 40, metrics=["bleu"], fail_under=honest)
    assert factbench.show("silent")["scores"]["bleu"]["value"] > honest
    assert standings() == [("honest", 1), ("silent", None)]
    assert "silent has no rank by bleu, as 50%" in cli("leaderboard").stdout
    assert "silent has no rank by bleu" in factbench.compare("honest", "silent")["warnings"][-1]


def test_a_few_empty_outputs_cost_a_rank_only_where_they_might_have_won_it(data):
    short = texts(0, "abc")
    score(data, "long", texts(0, "a" * 30), metrics=["brevity"])
    score(data, "gaps", ["", "", "", "", "", "", *short[6:]], metrics=["brevity"])
    assert standings() == [("gaps", 1), ("long", 2)]
    score(data, "whole", short, metrics=["brevity"])
    assert standings() == [("whole", 1), ("long", 2), ("gaps", None)]


def test_a_score_that_empty_outputs_lower_keeps_its_rank(data):
    score(data, "gaps", [""] * 20 + texts(1)[20:], fail_under=75)
    score(data, "poor", texts(0.3))
    assert standings() == [("gaps", 1), ("poor", 2)]


def test_a_score_has_one_name_and_one_value_wherever_it_is_shown(cli):
    factbench.run("reciter", "ledger", metrics=["factual"], judge="lenient")
    factbench.rescore(1, judge="spotter")
    factbench.rescore(1, judge="spotter", options={"judge.support": 0.25})
    other = factbench.run("gold", "ledger", metrics=["factual"], judge="lenient")
    named = {"factual": 50, "factual (judge=lenient)": 90, "factual (support=0.25)": 25}

    def values(scores, key="value"):
        return {name: pytest.approx(score[key]) for name, score in scores.items()}

    assert (
        values(factbench.show(1)["scores"])
        == values(factbench.leaderboard()[0]["rows"][0]["scores"])
        == named
    )
    assert values(factbench.compare(1, 1)["scores"], "first") == named
    alone = factbench.leaderboard(runs=2)[0]["rows"][0]
    assert list(other["scores"]) == list(alone["scores"]) == ["factual (judge=lenient)"]
    assert other["scores"]["factual"]["value"] == pytest.approx(90)
    assert (
        cli("leaderboard", "--sort", "factual (support=0.25)", "--format", "json")[0]["rows"][0]["rank"] == 1
    )
    factbench.report("site")
    for page in ("index.html", "run-1.html"):
        assert all(f"{name} ↑" in Path("site", page).read_text() for name in named)


def test_the_published_default_judge_has_the_plain_name():
    [board] = [board for board in factbench.leaderboard("snli", published=True) if board["n"] == 1000]
    [gold] = [row["scores"] for row in board["rows"] if row["system"] == "gold"]
    names = ["factual", "factual (model=roberta-large-mnli)"]
    assert [round(gold[name]["value"], 2) for name in names] == [89.86, 90.56]


def test_the_dataset_decides_what_ranks_its_board(data):
    score(data, "first", texts(0.5), metrics=["chrf"])
    assert factbench.leaderboard()[0]["sort"] == "chrf"
    score(data, "second", texts(0.9), metrics=["rougeL", "factual"])
    assert factbench.leaderboard()[0]["sort"] == "factual"
    factbench.run("reciter", "ledger", metrics=["brevity", "spotted"])
    assert factbench.leaderboard("ledger")[0]["sort"] == "spotted"


def test_a_cached_repeat_is_no_second_seed(data, toys, monkeypatch):
    for plugin in (toys.FirstWords, toys.Shuffler):
        monkeypatch.setattr(plugin, "keeps_answers", True)
        made = [factbench.run(plugin.name, data, seed=seed, metrics=["length"]) for seed in (2, 3)]
        assert any("no further seed" in text for text in made[1]["warnings"]) == (plugin is toys.FirstWords)
    assert sorted(row["runs"] for row in factbench.leaderboard()[0]["rows"]) == [[2], [3, 4]]
    assert factbench.compare("1,2", "3,4")["scores"]["length"]["seeds"] == [1, 2]


def test_other_outputs_under_one_name_and_seed_say_what_they_replace(data):
    told = [score(data, "mine", texts(right), seed=1)["warnings"] for right in (0.9, 0.9, 0.5)]
    assert [[text[:20] for text in each if "replaces" in text] for each in told] == [
        [],
        [],
        ["Run 3 replaces run 2"],
    ]


def test_a_run_is_not_ranked_by_the_judge_that_picked_its_outputs(data):
    for more in ({}, {"rerank": "overlap"}):
        factbench.run("shuffler", data, judge="overlap", metrics=["factual", "rouge1"], **more)
    plain, picked = factbench.leaderboard()[0]["rows"]
    assert picked["scores"]["factual"]["value"] > plain["scores"]["factual"]["value"]
    assert (plain["rank"], picked["rank"], picked["scores"]["factual"]["best"]) == (1, None, False)
    assert None not in [rank for _, rank in standings(sort="rouge1")]


def test_a_judge_that_fails_now_and_then_costs_the_system_nothing(data, toys, monkeypatch):
    judge, dice = toys.Overlap.judge, random.Random(0)

    def flaky(self, inputs, given):
        if len(given) > 1 or dice.random() < 0.4:
            raise RuntimeError("HTTP 429")
        return judge(self, inputs, given)

    monkeypatch.setattr(toys.Overlap, "judge", flaky)
    values = []
    for seed in range(6):
        with suppress(FactbenchError):  # failing the scoring is right too
            values.append(
                score(data, "good", texts(0.9, f"w{seed}"), seed=seed)["scores"]["factual"]["value"]
            )
    assert values and values == pytest.approx([90] * len(values))


@pytest.mark.parametrize("gap", [".", "\u200b", "N/A"])
def test_a_placeholder_earns_no_rank_from_a_judge_that_finds_no_fault_in_it(data, toys, monkeypatch, gap):
    def judge(self, inputs, given):
        return [Verdict(0.5, contradiction=0.6 * ("blah" in text) + 0.1) for text in given]

    monkeypatch.setattr(toys.Overlap, "judge", judge)
    for name, rest in (("honest", texts(0.5)[40:]), ("hollow", [gap] * 40)):
        score(data, name, texts(1)[:40] + rest, metrics=["contradiction"])
    assert standings() == [("honest", 1), ("hollow", None)]


def test_an_empty_output_that_a_metric_cannot_score_is_a_loss_and_splits_no_column(data):
    class Precision(factbench.Metric):
        def measure(self, predictions, context):
            return [100 * fmean(w in p.source for w in p.outputs[0].split()) for p in predictions]

    score(data, "bad", texts(0.2), metrics=[Precision])
    assert (
        score(data, "good", ["", *texts(1)[1:]], metrics=[Precision])["scores"]["Precision"]["value"] == 98.75
    )
    assert standings() == [("good", 1), ("bad", 2)]


def test_a_row_is_not_ranked_on_its_best_seed_alone(data):
    score(data, "A", texts(0.9), seed=1)
    score(data, "A", texts(0.1), seed=2, metrics=["chrf"])
    score(data, "B", texts(0.6))
    assert standings() == [("B", 1), ("A", None)]
    with pytest.raises(FactbenchError):
        score(data, "B", texts(0.6), seed=1)
        score(
            data,
            "B",
            texts(0.1),
            seed=2,
            metrics=["factual", "picky"],
            options={"metric.picky.does": "short"},
        )
    assert [row["rank"] for row in factbench.leaderboard()[0]["rows"] if row["seeds"] == [1]] == [None]


def test_scoring_again_renames_nothing(data):
    score(data, "mine", texts(0.5))
    names = factbench.rescore(1, judge="lenient")["scores"]
    assert factbench.rescore(1)["scores"] == names and names["factual"]["value"] == pytest.approx(50)


def test_a_judge_does_not_rank_a_run_that_it_guided_through_another_critic_or_a_cache(folder):
    class Wrapper(factbench.Critic):
        def prepare(self, context):
            self.inner = context.critic("overlap")

        def judge(self, inputs, given):
            return self.inner.judge(inputs, given)

    class Pupil(factbench.Generator):
        def fit(self, train, validation, context):
            with context.workspace() as kept:
                if not (kept / "done").exists():
                    context.judge([train[0].input], ["Item"])
                    (kept / "done").touch()

        def generate(self, inputs, context):
            return [["Item"] for _ in inputs]

    for system, judge, rerank in [
        ("shuffler", "overlap", Wrapper),
        ("shuffler", Wrapper, "overlap"),
        (Pupil, "overlap", None),
        (Pupil, "overlap", None),
    ]:
        with pytest.raises(FactbenchError, match="its judge also guided it"):
            factbench.run(system, folder, judge=judge, rerank=rerank, metrics=["factual"], fail_under=1)
    assert {rank for _, rank in standings()} == {None}
