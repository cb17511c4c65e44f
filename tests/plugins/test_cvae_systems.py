"""The CVAE family, trained for a moment through the public interface."""

import json
import re

import pytest

import factbench
from factbench.nn import Pretrained
from factbench.plugin import options
from factbench_cvae.as2s import As2s
from factbench_cvae.fa_cvae import Cvae, CvaeGe, CvaeGr, FaCvae
from helpers import DATA, needs_data, shell

SYSTEMS = [As2s, Cvae, CvaeGe, CvaeGr, FaCvae]
FEW = {"dataset.train_size": 300, "dataset.test_size": 12}
BRIEF = {"embedding": 16, "hidden": 16, "batch": 16, "steps": 6, "tuning_steps": 3, "length": 12}
ADVERSARIAL = BRIEF | {"discriminator_steps": 3}


def run(system, given, dataset="demo", metrics=("length",), **more):
    given = given | FEW if dataset == "demo" else given
    return factbench.show(
        factbench.run(system, dataset, options=given, metrics=metrics, **more)["id"], examples=12
    )


def outputs(shown):
    return [example["outputs"] for example in shown["examples"]]


@pytest.mark.parametrize("preset", ["quick", "standard", "paper"])
@pytest.mark.parametrize("kind", SYSTEMS, ids=lambda kind: kind.name)
def test_every_preset_trains_and_writes(kind, preset):
    given = {"batch": 4, "steps": 1, "tuning_steps": 1, "length": 5, "dataset.test_size": 2}
    given |= {"dataset.train_size": 20} | ({} if kind in (As2s, Cvae) else {"discriminator_steps": 1})
    made = factbench.run(kind.name, "demo", preset=preset, options=given, metrics=["length"])
    assert made["status"] == "done" and made["scores"]["length"]["value"] > 0


def test_the_paper_preset_is_the_published_network_and_loss():
    system = options.create(FaCvae, {}, "paper")
    assert (system.cell, system.attention, system.copy, system.word_match) == ("gru", None, False, False)
    assert (system.embedding, system.hidden, system.latent, system.discriminator_hidden) == (
        300,
        256,
        128,
        600,
    )
    assert (system.relative_violation, system.violation_weight) == (False, 1)
    assert (system.realism_weight, system.epochs) == (0.1, 100)
    assert options.create(CvaeGe, {}, "paper").relative_violation is False
    assert options.create(CvaeGr, {}, "paper").realism_weight == 0.1
    assert options.create(As2s, {}, "paper").attention == "additive"


@pytest.mark.parametrize("system", ["as2s", "fa_cvae"])
def test_a_system_learns_to_write_normal_varied_text(system):
    small = {"embedding": 32, "hidden": 48, "batch": 32, "tuning_steps": 5, "learning_rate": 0.01}
    small |= {"epochs": 30} | ({"discriminator_steps": 20} if system == "fa_cvae" else {})
    untrained = run(system, small | {"steps": 0}, metrics=["rougeL"])
    trained = run(system, small | {"steps": 200}, metrics=["rougeL"])
    assert trained["scores"]["rougeL"]["value"] > untrained["scores"]["rougeL"]["value"] + 20
    texts = [text for samples in outputs(trained) for text in samples]
    assert all(re.fullmatch(r"[A-Z][\w'-]*(,? [\w'-]+)+\.", text) for text in texts), texts
    assert any(len(set(samples)) > 1 for samples in outputs(trained))


def test_the_same_command_gives_the_same_outputs_from_an_empty_cache(tmp_path):
    sets = [word for key, value in (ADVERSARIAL | FEW).items() for word in ("--set", f"{key}={value}")]
    call = [
        "run",
        "--system",
        "fa_cvae",
        "--dataset",
        "demo",
        "--metric",
        "length",
        "--format",
        "json",
        *sets,
    ]
    made = [shell(*call, FACTBENCH_CACHE=str(tmp_path / n), PYTHONHASHSEED=n) for n in "12"]
    first, second = (outputs(factbench.show(json.loads(m.stdout)["id"], examples=12)) for m in made)
    assert first == second != outputs(run("fa_cvae", ADVERSARIAL, seed=2))


def test_sharing_a_rivals_pre_training_changes_nothing(tmp_path, monkeypatch):
    run("cvae", BRIEF)
    run("cvae_gr", ADVERSARIAL)
    shared = run("fa_cvae", ADVERSARIAL)
    monkeypatch.setenv("FACTBENCH_CACHE", str(tmp_path / "empty"))
    alone = run("fa_cvae", ADVERSARIAL)
    assert outputs(shared) == outputs(alone) and shared["curves"] == alone["curves"]
    assert shared["provenance"]["notes"]["pre-training/steps_from_cache"] == 6
    assert "pre-training/steps_from_cache" not in alone["provenance"]["notes"]
    assert outputs(run("fa_cvae", ADVERSARIAL)) == outputs(alone)


def test_fa_cvae_learns_from_a_users_folder_without_labels(folder):
    shown = run("fa_cvae", ADVERSARIAL, folder)
    assert "discriminator/held_out_accuracy" in shown["curves"]
    assert len(factbench.generate(shown["id"], "Item 7 has Zanzibar kelp.", samples=3)["outputs"]) == 3


def test_a_reward_from_the_judges_own_model_is_recorded_and_flagged():
    given = ADVERSARIAL | {"reward": "cross-encoder/nli-deberta-v3-xsmall", "batch": 2}
    shown = run("fa_cvae", given, metrics=["factual"], limit=3, samples=1)
    assert "tuning/violation" in shown["curves"]
    assert factbench.leaderboard()[0]["rows"][0]["self_judged"]


def test_a_rewards_revision_is_read_without_loading_its_model(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    assert FaCvae(reward=str(tmp_path)).revisions(None) == {"commit": Pretrained(str(tmp_path)).commit}


def test_a_run_warns_when_many_texts_are_cut():
    assert "cut to" not in " ".join(run("cvae", BRIEF | {"length": 30})["warnings"])
    warnings = " ".join(run("cvae", BRIEF | {"source_length": 2, "length": 2})["warnings"])
    assert "100% of the training sources are cut to 2 words. Raise --set source_length." in warnings
    assert "100% of the training targets are cut to 2 words. Raise --set length." in warnings


@needs_data
def test_fa_cvae_runs_on_commongen_which_has_no_labels_and_no_factual_score():
    shown = run("fa_cvae", ADVERSARIAL, "commongen", metrics=(), limit=4, data_dir=DATA)
    assert "bleu2" in shown["scores"] and "factual" not in shown["scores"]
    assert shown["provenance"]["data"]["evaluation_sources_in_training"] == 0
