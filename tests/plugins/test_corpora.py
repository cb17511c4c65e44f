import shutil

import pytest

import factbench
from factbench import FactbenchError
from factbench_corpora.commongen import CommonGen
from factbench_corpora.demo import Demo
from factbench_corpora.nli import Mnli, Snli
from helpers import DATA, needs_data, write_rows


def sample(name, folder, saved_as=None):
    """A folder with one file in a release's original format."""
    folder.mkdir()
    shutil.copy(DATA / "formats/nli" / name, folder / (saved_as or name.removeprefix("rebuilt/")))
    return folder


def test_premises_keep_entailed_references_and_all_labels(tmp_path):
    labels = {"Yes.": 0, "Maybe.": 1, "No.": 2, "Disputed.": -1}
    write_rows(
        tmp_path / "test.jsonl", [{"premise": "P.", "hypothesis": h, "label": n} for h, n in labels.items()]
    )
    [example] = Snli().load("test", tmp_path)
    assert example.references == ("Yes.",)
    assert example.labelled == (("Yes.", "entailment"), ("Maybe.", "neutral"), ("No.", "contradiction"))


def test_an_unknown_label_is_refused_with_its_place(tmp_path):
    write_rows(tmp_path / "test.jsonl", [{"premise": "P.", "hypothesis": "H.", "label": "true"}])
    with pytest.raises(FactbenchError, match=r"test\.jsonl.* 1.*'true'"):
        Snli().load("test", tmp_path)


@needs_data
@pytest.mark.parametrize(
    ("dataset", "split", "stem"),
    [(Snli(), "validation", "snli_1.0_dev"), (Mnli(), "train", "multinli_1.0_train")],
)
def test_the_original_text_and_json_releases_agree(dataset, split, stem, tmp_path):
    lines = f"{stem}.jsonl" if dataset.name == "snli" else f"rebuilt/{stem}.jsonl"
    from_json = dataset.load(split, sample(lines, tmp_path / "json"))
    assert from_json and from_json == dataset.load(split, sample(f"rebuilt/{stem}.txt", tmp_path / "text"))


@needs_data
def test_the_original_snli_rows_are_those_of_the_hub(tmp_path):
    hub = {(e.id, *pair) for e in Snli().load("validation", DATA / "snli") for pair in e.labelled}
    original = Snli().load("validation", sample("snli_1.0_dev.jsonl", tmp_path / "original"))
    assert {(e.id, *pair) for e in original for pair in e.labelled} < hub


@needs_data
@pytest.mark.parametrize("name", ["commongen.dev.jsonl", "commongen.dev.2019-pos-tagged.jsonl"])
def test_commongens_original_formats_give_plain_concepts(name, tmp_path):
    examples = CommonGen().load("validation", sample(name, tmp_path / "original", "commongen.dev.jsonl"))
    assert len(examples) >= 20
    assert all(e.references and e.source.replace(" ", "").isalpha() for e in examples)


@needs_data
def test_commongen_merges_repeated_sets_and_tunes_on_sets_out_of_train():
    train, tuning, dev = (CommonGen().load(split, DATA / "commongen") for split in CommonGen.splits[:3])
    assert (len(train) + len(tuning), len(dev)) == (32_471, 992)  # of the release's 32,651 and 993
    assert tuning and not {e.source for e in train} & {e.source for e in tuning}
    assert "factual" not in CommonGen.default_metrics


@needs_data
@pytest.mark.parametrize("name", ["mnli", "snli"])
def test_the_default_is_a_thousand_premises_with_five_samples(name):
    result = factbench.run("gold", name, metrics=["rougeL"], data_dir=DATA)
    assert (result["n"], result["samples"], result["scores"]["rougeL"]["value"]) == (1000, 5, 100)


def test_the_demo_follows_its_seed_and_shares_no_premise_between_splits():
    train, validation, test = (Demo().load(split, None) for split in Demo.splits)
    assert test == Demo().load("test", None) != Demo(seed=1).load("test", None)
    assert len({e.source for e in [*train, *validation, *test]}) == 2200
    assert all({label for _, label in e.labelled} == {"entailment", "neutral", "contradiction"} for e in test)


def test_the_judge_agrees_with_the_demos_rules():
    scores = factbench.run("gold", "demo", metrics=["factual", "factual_lift"], limit=30, samples=2)["scores"]
    assert scores["factual"]["value"] > 90 and scores["factual_lift"]["value"] > 60
