"""The surface metrics against the libraries' own entry points, and against values worked out by hand."""

import math
from statistics import fmean

import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

import factbench
from factbench_corpora.nli import Mnli
from factbench_surface.bleu import Bleu, Bleu1, Bleu2, Bleu3, Chrf
from factbench_surface.diversity import BleuHa2, Distinct1, Distinct2, SelfBleu2
from factbench_surface.rouge import Rouge1, Rouge2, RougeL
from factbench_surface.shape import CopyRate, Length
from helpers import DATA, make_context, needs_data, prediction, value_of, write_rows

WORDS = ["the", "The", "cat", "cats", "sat", "running", "runs", "on", "mat.", "3.5", "it's", "a-b", ","]
texts = st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join)
corpora = st.integers(1, 3).flatmap(
    lambda samples: st.lists(
        st.builds(
            prediction,
            st.lists(texts, min_size=samples, max_size=samples),
            st.lists(texts.filter(bool), min_size=1, max_size=3).map(sorted),
        ),
        min_size=1,
        max_size=6,
    )
)


def assert_equal_to_the_libraries(predictions):
    outputs = [text for p in predictions for text in p.outputs]
    streams = [
        [p.references[k] if k < len(p.references) else None for p in predictions for _ in p.outputs]
        for k in range(max(len(p.references) for p in predictions))
    ]
    peers = [
        (Bleu(), sacrebleu.BLEU()),
        (Bleu(lowercase=True, tokenize="none"), sacrebleu.BLEU(lowercase=True, tokenize="none")),
        *(
            (m(), sacrebleu.BLEU(max_ngram_order=m.order, smooth_method="none"))
            for m in (Bleu1, Bleu2, Bleu3)
        ),
        (Chrf(), sacrebleu.CHRF()),
        (Chrf(word_order=2), sacrebleu.CHRF(word_order=2)),
    ]
    for ours, theirs in peers:
        assert value_of(ours, predictions) == pytest.approx(
            theirs.corpus_score(outputs, streams).score, abs=1e-6
        )
    for rouge in (Rouge1(), Rouge2(), RougeL(), RougeL("recall", stem=True)):
        scorer = RougeScorer([rouge.name], use_stemmer=rouge.stem)
        scores = [scorer.score_multi(p.references, t)[rouge.name] for p in predictions for t in p.outputs]
        expected = 100 * fmean(s.recall if rouge.stem else s.fmeasure for s in scores)
        assert value_of(rouge, predictions) == pytest.approx(expected, abs=1e-6)


@given(corpora)
def test_bleu_chrf_and_rouge_equal_the_libraries(predictions):
    assert_equal_to_the_libraries(predictions)


@needs_data
def test_they_equal_the_libraries_on_real_text():
    examples = [e for e in Mnli().load("validation_matched", DATA / "mnli") if e.references]
    plain = [e for e in examples if all(text.isascii() for text, _ in e.labelled) and e.source.isascii()]
    assert_equal_to_the_libraries(
        [prediction([e.source, e.labelled[-1].text], sorted(e.references)) for e in plain[:300]]
    )


def test_every_output_counts_towards_bleu():
    cat = "the cat sat on the mat"
    assert (
        round(value_of(Bleu(), [prediction(cat, [cat]), prediction("x y z w v", ["a b c d e"])]), 2) == 56.77
    )


def test_a_blank_reference_does_not_cancel_the_brevity_penalty(tmp_path):
    data = write_rows(tmp_path / "d.jsonl", [{"source": "a b c d", "reference": ["a b c d e f g h i j", ""]}])
    assert round(factbench.run("copy", data, metrics=["bleu"])["scores"]["bleu"]["value"], 2) == 22.31


def test_perfect_outputs_score_100_under_signatures_that_differ(data):
    scores = factbench.run("gold", data, metrics=["bleu", "bleu2", "rougeL"])["scores"]
    assert {(score["low"], score["value"], score["high"]) for score in scores.values()} == {(100, 100, 100)}
    stemmed = factbench.run("gold", data, metrics=["rougeL"], options={"metric.rougeL.stem": True})["scores"]
    assert len({score["signature"] for score in [*scores.values(), *stemmed.values()]}) == 4


@pytest.mark.parametrize(
    ("output", "reference", "tokenize", "warns"),
    [
        ("Ada won, 3.5 to 2.", "Ada won , 3.5 to 2 .", "none", True),
        ("Ada won, 3.5 to 2.", "Ada won , 3.5 to 2 .", "13a", False),
        ("J.R. won , 3.5 to 2 .", "Ada won , 3.5 to 2 .", "none", False),
        ("Ada won, 3.5 to 2.", "Ada won, 3.5 to 2.", "none", False),
        ("Ada won", "Ada won , 3.5 to 2 .", "none", False),
        ("who won ? who won in the u.s. ?", "who won , and where ?", "none", False),
        ("who won?", "who won ?", "none", True),
    ],
)
def test_bleu_warns_when_only_the_references_are_tokenised(output, reference, tokenize, warns):
    context = make_context(Bleu())
    value_of(Bleu(tokenize=tokenize), [prediction(output, [reference])], context)
    assert ["--set metric.bleu.tokenize=13a" in text for text in context.traces.warnings] == [True] * warns


@pytest.mark.parametrize(
    ("text", "notice"), [("the cat sat on it .", "tokenised"), ("猫坐在垫子上", "tokenize=zh")]
)
def test_text_that_bleu_would_misread_gives_one_notice(text, notice):
    context = make_context(Bleu())
    value_of(Bleu(), [prediction(text, [text])] * 100, context)
    [warning] = context.traces.warnings
    assert notice in warning


@pytest.mark.parametrize(
    ("metric", "output", "reference", "expected"),
    [
        (RougeL(), "привет мир", "Привет, мир", 100),
        (Rouge2(), "猫坐在垫子上", "猫坐在垫子上", 100),
        (Rouge1(), "Müller", "Möller", 0),
        (Rouge1(), "cats running", "cat runs", 0),
        (Rouge1(stem=True), "cats running", "cat runs", 100),
        (Rouge1("precision"), "a b", "a b c d", 100),
        (Rouge1("recall"), "a b", "a b c d", 50),
        (Bleu(tokenize="zh"), "猫坐在垫子上", "猫坐在垫子上", 100),
    ],
)
def test_known_values(metric, output, reference, expected):
    assert value_of(metric, [prediction(output, [reference])]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("metric", "outputs", "expected"),
    [
        (SelfBleu2(), ["a b"] * 5, 100),
        (SelfBleu2(), ["a b c", "a b d"], 100 * math.sqrt(2 / 3 * 1 / 2)),
        (SelfBleu2(), ["a b c", "c b a"], 100 * math.sqrt(3 / 3 * 0.1 / 2)),
        (SelfBleu2(), ["a b c", ""], 100),
        (SelfBleu2(), ["a b", "", "c d", ""], 100),
        (Distinct1(), ["a b a", "A c"], 60),
        (Distinct2(), ["a b c", "a b d"], 75),
        (Distinct2(), ["a b c", ""], 50),
        (CopyRate(), ["the cat sat down", "Cat"], (200 / 3 + 100) / 2),
        (CopyRate(), [""], 0),
        (Length(), ["It's a cat.", ""], 1.5),
    ],
)
def test_values_without_references(metric, outputs, expected):
    assert value_of(metric, [prediction(outputs, source="The cat sat up.")]) == pytest.approx(expected)


def test_bleu_ha_is_the_harmonic_mean_of_the_final_figures():
    predictions = [prediction(["a b c", "a b d"], ["a b c"]), prediction(["x y", "z y x"], ["x y z"])]
    quality, diversity = value_of(Bleu2(), predictions), 100 - value_of(SelfBleu2(), predictions)
    assert value_of(BleuHa2(), predictions) == pytest.approx(2 / (1 / quality + 1 / diversity))
    assert value_of(BleuHa2(), [prediction(["a b", "a b"], ["c d"])]) == 0


@given(
    st.lists(
        st.lists(
            st.sampled_from([*WORDS, "1,", ".5", "2-3", "&amp;", "a-\n", "é²", "<skipped>", "\xa0"]),
            min_size=1,
            max_size=9,
        )
        .map(" ".join)
        .filter(str.strip),
        min_size=2,
        max_size=5,
    ),
    st.sampled_from(["13a", "13a", "intl", "char"]),
    st.booleans(),
)
def test_self_bleu_equals_sacrebleus_sentence_scores(outputs, tokenize, lowercase):
    smoothed = {"smooth_method": "floor", "smooth_value": 0.1, "effective_order": True}
    peer = sacrebleu.BLEU(lowercase, tokenize=tokenize, max_ngram_order=2, **smoothed)
    expected = [peer.sentence_score(t, outputs[:n] + outputs[n + 1 :]).score for n, t in enumerate(outputs)]
    assert value_of(SelfBleu2(tokenize, lowercase), [prediction(outputs)]) == pytest.approx(fmean(expected))
