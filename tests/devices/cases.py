"""What runs on the stand-in device. test_stand_in.py starts these in a process of their own."""

import pytest
import torch
import transformers

import factbench
import tiny_models
from devices import stand_in
from devices.stand_in import NAME, Refused
from factbench import Generator, nn
from factbench.plugin.registry import installed
from factbench_ced.ded import Ded
from factbench_tables.extraction import supervision
from helpers import make_context, make_rows, write_rows

SENTENCES = {"dataset.train_size": 20, "dataset.test_size": 2, "embedding": 8, "hidden": 8, "length": 4}
SENTENCES |= {"batch": 4, "steps": 1}
TUNED = SENTENCES | {"tuning_steps": 1}
CRITICISED = TUNED | {"discriminator_steps": 1}
FEW_GAMES = {"dataset.train_size": 3, "dataset.test_size": 2}
GAMES = FEW_GAMES | {"size": 8, "hidden": 8, "fewest_steps": 1, "epochs": 0, "length": 6, "batch": 2}
SYSTEMS = [
    ("ded", SENTENCES),
    ("ved", SENTENCES | {"attention": "variational", "two_stage": True, "steps": 2}),
    ("wed_d", SENTENCES),
    ("wae_s", SENTENCES),
    ("ced_control", SENTENCES),
    ("ced_e", SENTENCES),
    ("ced_d", SENTENCES),
    ("ced", SENTENCES),
    ("as2s", TUNED | {"cell": "gru", "attention": "additive"}),
    ("cvae", TUNED),
    ("cvae_ge", CRITICISED | {"reward": tiny_models.judge}),
    ("cvae_gr", CRITICISED),
    ("fa_cvae", CRITICISED),
    ("fa_cvae", CRITICISED | {"backbone": tiny_models.t5}),
    ("mtl_cvae", TUNED),
    ("mtl_eraml", CRITICISED | {"head_steps": 1}),
    ("far_ass", CRITICISED),
    ("wiseman", GAMES | {"layers": 2, "attention": "additive", "window": 3, "beams": 2}),
    ("seq2seq_copy", GAMES | {"tracking": True}),
    ("verify_rl", GAMES | {"layers": 2, "rl_steps": 1, "bleu_tolerance": 100}),
]


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(supervision, "_FEWEST_STEPS", 2)
    quick = supervision.Recipe(4, 2, 4, 4, 8, 8, 0.1, copies=1, epochs=0, batch=32, learning_rate=5e-3)
    monkeypatch.setattr("factbench_tables.extraction.network.RECIPES", {"quick": quick})
    monkeypatch.setattr("torch.cpu.get_capabilities", dict)  # so both devices compute in float32
    stand_in.operations.clear()


def run(system, dataset, options, device, db, **more):
    more = {"metrics": ["length"], "samples": 2, "judge": "overlap"} | more
    made = factbench.run(system, dataset, options=options, device=device, db=db, **more)
    return factbench.show(made["id"], db=db)


def outputs(shown):
    return [example["outputs"] for example in shown["examples"]]


def multiplications():
    """On the stand-in, since the last call."""
    count = sum(stand_in.operations[name] for name in ("mm", "addmm", "bmm"))
    stand_in.operations.clear()
    return count


def test_every_system_that_trains_is_here():
    offered = [offer.plugin for offer in installed().offers(Generator)]
    trained = {p.name for p in offered if "train" in p.needs and p.__module__.startswith("factbench_")}
    assert trained == {system for system, _ in SYSTEMS}


@pytest.mark.parametrize(("system", "options"), SYSTEMS, ids=[system for system, _ in SYSTEMS])
def test_a_system_trains_here_and_its_checkpoint_writes_the_same_on_either_device(system, options, tmp_path):
    options = {
        key: str(value(tmp_path / key)) if callable(value) else value for key, value in options.items()
    }
    dataset = "demo_games" if "size" in options else "demo"
    trained = run(system, dataset, options, NAME, "trained.db")
    assert stand_in.operations["_fused_adamw_"] and multiplications()
    on_cpu = run(system, dataset, options, "cpu", "cpu.db")
    assert on_cpu["provenance"]["notes"]["checkpoint_reused"] and not multiplications()
    loaded = run(system, dataset, options, NAME, "loaded.db")
    assert multiplications() and outputs(trained) == outputs(on_cpu) == outputs(loaded)


def test_a_checkpoint_from_the_cpu_writes_the_same_here():
    on_cpu, here = (run("ced", "demo", SENTENCES, device, f"{device}.db") for device in ("cpu", NAME))
    assert here["provenance"]["notes"]["checkpoint_reused"] and multiplications()
    assert outputs(here) == outputs(on_cpu)


def test_interrupted_training_resumes_here_with_its_optimiser(monkeypatch):
    def trained(key, stop_at=None):
        def step(number):
            if number == stop_at:
                raise KeyboardInterrupt
            learner.update(model(torch.randn(4, 2, device=NAME)).square().sum(), number)
            return {}

        torch.manual_seed(0)
        model = torch.nn.Linear(2, 2).to(NAME)
        learner = nn.Learner(model, lambda step: 0.1)
        nn.train(nn.Phase("phase", key, 4, model, [learner], step), make_context(Ded()))
        return model.weight.tolist()

    monkeypatch.setattr(nn.training, "SECONDS_BETWEEN_SAVES", 0)
    with pytest.raises(KeyboardInterrupt):
        trained("broken", stop_at=2)
    assert trained("broken") == trained("whole") and stand_in.operations["_fused_adamw_"] == 8


@pytest.mark.parametrize(
    ("judge", "metric", "key", "make"),
    [
        ("nli", "factual", "judge.model", tiny_models.judge),
        ("overlap", "ppl", "metric.ppl.model", tiny_models.gpt2),
    ],
)
def test_a_pretrained_scorer_gives_the_score_of_the_cpu(judge, metric, key, make, tmp_path, monkeypatch):
    data, options = write_rows(tmp_path / "d.jsonl", make_rows(3)), {key: str(make(tmp_path / "model"))}
    scores = []
    for device in ("cpu", NAME):
        monkeypatch.setenv("FACTBENCH_CACHE", str(tmp_path / device))
        shown = run("gold", data, options, device, f"{device}.db", judge=judge, metrics=[metric], samples=1)
        scores.append(shown["scores"][metric]["value"])
    assert multiplications() and scores[1] == pytest.approx(scores[0], rel=1e-4)


def test_grounded_and_the_checks_of_faithful_give_the_scores_of_the_cpu(tmp_path, monkeypatch):
    row = {"question": "Which weekday should visitors avoid?", "contexts": ["The pool is shut on Mondays."]}
    row |= {"answer": "You cannot swim there on a Monday, because the pool is shut then."}
    log, scores = write_rows(tmp_path / "log.jsonl", [row]), []
    for device in ("cpu", NAME):
        monkeypatch.setenv("FACTBENCH_CACHE", str(tmp_path / device))
        made = factbench.score_log(log, metrics=["factual", "faithful"], device=device, db=f"{device}.db")
        scores.append([score["value"] for score in made["runs"][0]["scores"].values()])
    assert multiplications() and scores[1] == pytest.approx(scores[0], rel=1e-3)


def test_an_extractor_that_is_trained_here_finds_the_same_on_the_cpu(tmp_path):
    options = FEW_GAMES | {"judge.threshold": 0}
    how = {"judge": "relations", "metrics": ["rg_count"], "samples": 1}
    here = run("template", "demo_games", options, NAME, "here.db", **how)
    assert stand_in.operations["_fused_adamw_"] and here["scores"]["rg_count"]["value"] > 0
    for verdicts in (tmp_path / "cache/verdicts").iterdir():
        verdicts.unlink()
    assert run("template", "demo_games", options, "cpu", "cpu.db", **how)["scores"] == here["scores"]


def wordy_t5(folder):
    """With its first weights, T5 writes nothing but padding."""
    model = transformers.T5ForConditionalGeneration.from_pretrained(tiny_models.t5(folder))
    for weights in model.parameters():
        torch.nn.init.normal_(weights)
    model.save_pretrained(folder)
    return folder


@pytest.mark.parametrize("temperature", [0, 1])
@pytest.mark.parametrize("make", [tiny_models.gpt2, tiny_models.llama, wordy_t5])
def test_a_language_model_writes_the_text_of_the_cpu(make, temperature, tmp_path):
    data = write_rows(tmp_path / "d.jsonl", make_rows(2))
    options = {"model": str(make(tmp_path / "model")), "max_tokens": 3, "temperature": temperature}
    options |= {"prompt": "{source}", "stop": "###"}
    on_cpu, here = (run("hf", data, options, device, f"{device}.db", samples=1) for device in ("cpu", NAME))
    assert multiplications() and outputs(here) == outputs(on_cpu)


def test_the_stand_in_catches_a_batch_that_is_left_on_the_cpu(monkeypatch):
    on_device = nn.Batch.of
    monkeypatch.setattr(nn.Batch, "of", lambda pairs, device: on_device(pairs, "cpu"))
    assert run("ded", "demo", SENTENCES, "cpu", "cpu.db", seed=1)["status"] == "done"
    with pytest.raises(factbench.FactbenchError, match="got a CPU tensor"):
        run("ded", "demo", SENTENCES, NAME, "here.db", seed=2)


def ones(*shape, **named):
    return torch.ones(shape, device=NAME, **named)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: torch.ones(2)[ones(1, dtype=torch.long)], "CPU tensor"),
        (lambda: torch.multinomial(ones(2), 1, generator=torch.Generator()), "generator of the CPU"),
        (lambda: ones(2).double(), "float64"),
        (lambda: (n := ones(2, dtype=torch.long)).scatter_reduce(0, n, n, "amin"), "macOS 15"),
        (lambda: torch.nn.LSTM(1, 1, 2, dropout=0.5).to(NAME)(ones(1, 1, 1)), "dropout between layers"),
        (lambda: torch.nn.GRU(1, 1).to(NAME).eval()(ones(1, 1, 1))[0].sum().backward(), "eval mode"),
    ],
)
def test_the_stand_in_refuses_what_a_gpu_would(mistake, message):
    with pytest.raises(Refused, match=message):
        mistake()
