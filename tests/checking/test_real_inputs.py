"""Logs of questions, passages and objects, through `check`, `audit` and runs."""

import csv
import json
import re
from pathlib import Path

import pandas as pd
import pytest

import factbench
from factbench import Claim, FactbenchError, Input, Unjudged, Verdict
from factbench.plugin.hashing import example_hash
from factbench.support.digest import digest
from helpers import make_context, write_rows

PASSAGES = ["Ada's team won.", "", "Bo lost. Cy left."]
REFUSAL, FOREIGN = "I cannot say.", "Bo perdió."
LOG = [
    {"question": "Who lost?", "contexts": PASSAGES, "answer": "Bo lost."},
    {"question": "Who won?", "contexts": PASSAGES, "answer": "Cy left. Bo won."},
    {"question": "Who ran?", "contexts": ["Di ran."], "answer": REFUSAL},
    {"question": "¿Quién?", "contexts": ["Ed sat."], "answer": FOREIGN},
]
asked = []


@pytest.fixture(autouse=True)
def quoting_critic(toys, monkeypatch):
    """`lenient` supports the sentences that the source has."""

    def verdict(given, text):
        if text in (REFUSAL, FOREIGN):
            return Verdict(1, makes_claim=False) if text == REFUSAL else Unjudged("It is not in English")
        claims = []
        for found in re.finditer(r"[^.\s][^.]*\.?", text):
            start = given.source.find(found[0])
            evidence = (start, start + len(found[0])) if start >= 0 else (0, 5)
            claims.append(Claim(found.span(), float(start >= 0), evidence))
        return Verdict(sum(claim.support for claim in claims) / len(claims), tuple(claims), 0.0)

    def judge(self, inputs, texts):
        asked.extend(zip(inputs, texts, strict=True))
        return list(map(verdict, inputs, texts))

    asked.clear()
    monkeypatch.setattr(toys.Lenient, "judge", judge)


def check(table, **options):
    options = {f"dataset.{key}": value for key, value in options.items()}
    return sorted(
        factbench.check_table(table, judge="lenient", options=options)["rows"], key=lambda r: r["row"]
    )


def score(data, outputs, *metrics):
    return factbench.score(data, outputs, name="v1", judge="lenient", metrics=metrics or ["factual"])


@pytest.mark.parametrize(
    ("names", "form"),
    [
        ("question contexts answer", "jsonl"),
        ("user_input retrieved_contexts response", "csv"),
        ("input retrieval_context actual_output", "parquet"),
        ("Query Context Response", "xlsx"),
        ("question source text", "numpy.csv"),
    ],
)
def test_a_log_reads_alike_under_any_usual_names_and_format(names, form):
    frame, path = pd.DataFrame(LOG).set_axis(names.split(), axis=1), f"log.{form}"
    if form == "numpy.csv":
        frame.to_parquet("log.parquet")
        frame = pd.read_parquet("log.parquet")
    writers = {"csv": frame.to_csv, "parquet": frame.to_parquet, "xlsx": frame.to_excel}
    writers.get(Path(path).suffix[1:], lambda to: frame.to_json(to, orient="records", lines=True))(path)
    rows = check(path)
    assert [row["flag"] for row in rows] == [False, True, False, None]
    assert [claim["evidence_from"] for claim in rows[1]["claims"]] == ["passage 3", "passage 1"]
    assert {given.question for given, _ in asked} == {row["question"] for row in LOG}
    assert factbench.inputs(path) == factbench.inputs(write_rows(Path("plain.jsonl"), LOG))


def test_each_unscored_row_has_its_own_problem_and_a_refusal_is_not_in_the_mean(cli):
    more = [{**LOG[0], "contexts": [], "question": ""}, {**LOG[0], "contexts": ["a" * 600_000] * 2}]
    path = write_rows(Path("log.jsonl"), [*LOG, *more, {**LOG[0], "answer": "a" * 1_000_001}])
    result = cli("check", path, "--judge", "lenient", "--format", "json")
    assert [result[key] for key in ("support", "n", "flagged", "without_claim", "unscored")] == [
        0.75,
        3,
        1,
        1,
        4,
    ]
    assert [row["problem"][:28] for row in result["rows"][3:]] == [
        "It is not in English.",
        "The source is empty, so ther",
        "The source is over the limit",
        "The text is over the limit o",
    ]
    printed = cli("check", write_rows(path, LOG), "--judge", "lenient", "--out", "out.csv").stdout
    assert "(passage 1) Ada's" in printed and "problem:   It is not in English." in printed
    written = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["evidence_from"], row["makes_claim"], row["problem"]) for row in written] == [
        ("passage 1", "true", ""),
        ("passage 3", "true", ""),
        ("", "false", ""),
        ("", "", "It is not in English."),
    ]
    assert "makes no claim" in cli("check", path, "--judge", "lenient").stdout


def test_a_reason_is_asked_once_and_is_no_outage():
    rows = check([{"source": f"Fonte {n}.", "text": FOREIGN} for n in range(30)])
    assert len(asked) == 30 and {row["problem"] for row in rows} == {"It is not in English."}


def test_one_text_against_an_object(cli):
    shop = {"name": "Café", "hours": {"Monday": "9-17"}, "staff": [{"name": "Ada"}]}
    Path("shop.json").write_text(json.dumps(shop, indent=2))
    Path("text.txt").write_text("9-17")
    flags = ("--source", "shop.json", "--text", "text.txt", "--question", "When?", "--judge", "lenient")
    assert cli("check", *flags, "--format", "json")["evidence_from"] == "hours.Monday"
    assert asked[0][0].question == "When?"
    assert factbench.check(shop, "Ada", judge="lenient")["evidence_from"] == "staff[0].name"


def test_the_question_and_the_passages_are_in_the_cache_s_key():
    for source, question in [(["a", "b"], ""), (["a", "b"], "Why?"), ("a\n\nb", ""), (["a", "b"], "Why?")]:
        assert factbench.check(source, REFUSAL, question=question, judge="lenient")["makes_claim"] is False
    assert len(asked) == 3


@pytest.mark.parametrize(
    ("more", "flag", "way_out"),
    [
        ({"passages": ["x"]}, "--source-column", {"source_column": "contexts"}),
        ({"response": "x"}, "--text-column", {"text_column": "answer"}),
        ({"text": "x"}, "--text-column", {"text_column": "answer"}),
        ({"source": "faq.pdf"}, "--source-column", {"source_column": "contexts"}),
    ],
)
def test_ambiguous_columns_are_refused(more, flag, way_out):
    with pytest.raises(FactbenchError, match=flag):
        check([LOG[0] | more])
    assert check([LOG[0] | more], **way_out)[0]["support"] == 1


def test_files_with_our_own_names_keep_their_meaning():
    row = {"source": "Bo lost.", "text": "Bo lost.", "answer": "No.", "input": "Hi", "ground_truth": "Bo."}
    assert check([row])[0]["support"] == 1 and asked[0][0].question == ""
    run = factbench.show(score([row], ["Bo lost."])["id"])
    assert run["provenance"]["examples_hash"] == digest([digest([digest(["Bo lost.", []]), []])])
    path = write_rows(Path("qg.jsonl"), [{"source": "Bo lost.", "question": "Who lost?"}])
    for options in ({"dataset.reference_column": "question"}, {"dataset.question_column": "none"}):
        assert factbench.inputs(path, options=options) == [{"id": "1", "source": "Bo lost."}]
    written = factbench.score(path, path, output_column="question", name="qg", judge="lenient")
    assert factbench.show(written["id"])["examples"][0]["question"] == ""


def test_a_run_keeps_questions_and_gives_a_refusal_nothing(cli):
    data = write_rows(Path("log.jsonl"), LOG)
    run = score(data, write_rows(Path("shuffled.jsonl"), LOG[::-1]), "factual", "contradiction")
    assert [own["value"] for own in run["scores"].values()] == [37.5, 50]
    assert any("1 of 4" in warning and "not in English" in warning for warning in run["warnings"])
    shown = factbench.show(run["id"])
    assert [(e["question"], *e["outputs"]) for e in shown["examples"]] == [
        (r["question"], r["answer"]) for r in LOG
    ]
    assert shown["examples"][2]["verdicts"] == [
        {"support": 1, "claims": [], "contradiction": None, "makes_claim": False}
    ]
    printed = cli("show", run["id"]).stdout
    assert "Who won?" in printed and "no claim" in printed and "(passage 1)" in printed

    data.unlink()
    asked.clear()
    factbench.rescore(run["id"], metrics=["factual_lift"])
    assert Input.of("2", PASSAGES, "Who ran?").passages in {given.passages for given, _ in asked}
    assert {(given.question, text) for given, text in asked} == {(r["question"], r["answer"]) for r in LOG}

    factbench.rate(run["id"], rater="ann", out="sheet.csv")
    factbench.export("whole.csv")
    for name in ("public.db", "public.csv"):
        factbench.export(name, without_text=True)
    names = ("sheet.csv", "whole.csv", "public.db", "public.csv")
    assert [b"Who won?" in Path(name).read_bytes() for name in names] == [True, True, False, False]


def test_two_questions_on_one_source_are_two_examples_of_one_source():
    first, second = (factbench.Example.of("", PASSAGES, question=row["question"]) for row in LOG[:2])
    assert example_hash(first) != example_hash(second)
    path = write_rows(Path("log.jsonl"), [row | {"system": name} for name in "ab" for row in LOG[:2]])
    assert len(factbench.inputs(path, limit=1)) == 2
    swapped = [{"id": 2 - n, "question": row["question"], "output": "x"} for n, row in enumerate(LOG[:2])]
    with pytest.raises(FactbenchError, match="its question is not that of example"):
        score(
            [row | {"id": n + 1} for n, row in enumerate(LOG[:2])] + [LOG[2] | {"id": "x"}],
            [*swapped, {"id": "x", "question": "", "output": "x"}],
        )


def test_a_reward_gets_no_reason_and_nothing_for_a_refusal(toys):
    critic = make_context(toys.Parrot()).critic("lenient")
    assert critic.judge([Input("", "A.")] * 2, [FOREIGN, REFUSAL]) == [None, Verdict(0, makes_claim=False)]


@pytest.mark.parametrize("form", ["jsonl.gz", "csv"])
def test_an_audit_counts_false_alarms_and_the_characters_of_spans(form):
    rows = [
        ("  Bo lost.\r\nCy won.", 0, [[15, 19]]),  # flags 7 characters, among them the 4 marked
        ("  Bo won. Cy left.", 0, [[5, 8], [10, 12]]),  # flags 7, among them 3 of 5
        ("Cy left.", 0, []),  # not caught, and not marked
        ("Bo did lose.", 1, []),  # flags 12
        ("Bo lost.", 1, []),
        ("Ada's team won.", 1, []),
        (REFUSAL, 1, []),
    ]
    frame = pd.DataFrame(rows, columns=["text", "label", "spans"]).assign(source=[PASSAGES] * len(rows))
    frame.to_csv("a.csv") if form == "csv" else frame.to_json(f"a.{form}", orient="records", lines=True)
    audit = factbench.audit(f"a.{form}", judge="lenient")
    figures = ("false_alarms", "default_balanced_accuracy", "span_precision", "span_recall", "span_texts")
    assert [audit[name] for name in figures] == pytest.approx([25, (75 + 200 / 3) / 2, 700 / 26, 700 / 9, 6])
    audit = factbench.audit(frame.assign(spans="see notes"), judge="lenient")
    assert audit["span_recall"] is None and any("spans are not used" in w for w in audit["warnings"])
