"""The CVAE family on a pretrained T5."""

from copy import deepcopy

import pytest
import torch

import factbench
from factbench.nn import UNKNOWN, Batch, Pretrained, Search, devices, greedy, shifted
from factbench.plugin import options
from factbench_cvae.fa_cvae import FaCvae, criticise, reconstruct
from factbench_cvae.shared import backbone
from factbench_cvae.shared.backbone import BackboneNetwork
from factbench_cvae.shared.drafts import Drafts, repeated
from factbench_cvae.shared.networks import Code
from factbench_cvae.shared.pieces import Pieces

T5 = "google/flan-t5-small"
COMMON = ["The dog runs in the park.", "A man is in the house."]
PAIRS = [("The Zanzibar dog met Quixote in the park.", "Quixote is in the park."), ("A man.", "A man runs.")]


@pytest.fixture(scope="module")
def pretrained():
    return Pretrained(T5).load("AutoModelForSeq2SeqLM", "cpu", bfloat16=False)


@pytest.fixture
def pieces(pretrained):
    return Pieces.commonest(pretrained[0], COMMON, 100)


@pytest.fixture
def network(pretrained, pieces, monkeypatch):
    for module in (backbone, devices):
        monkeypatch.setattr(module, "has_bfloat16", lambda device: False)
    torch.manual_seed(0)
    return BackboneNetwork(deepcopy(pretrained[1]), pieces, 256, Code(16, True, 3.4, 2e-3))


@pytest.fixture
def batch(pieces):
    return Batch.of([pieces.encode(*pair, source_length=40, target_length=20) for pair in PAIRS])


def test_a_rare_piece_can_be_written_if_the_source_has_it(pieces):
    def round_trip(source, target):
        return pieces.decode(pieces.encode(source, target, source_length=40, target_length=20).target, source)

    assert round_trip(*PAIRS[0]) == PAIRS[0][1]
    assert round_trip("A man.", "A man is in Zanzibar.") == "A man is in."
    assert pieces.encode("A </s> man", source_length=9, target_length=0).shapes.count(1) == 1
    assert UNKNOWN in pieces.encode("A 猫", source_length=9, target_length=0).source


@torch.no_grad()
def test_before_training_it_is_the_pretrained_model(pretrained, pieces, network, batch):
    tokenizer, model = pretrained
    state = network.start(batch)
    ours = network.decoder(shifted(batch.target), state)[0].logits
    for row, (source, target) in enumerate(PAIRS):
        theirs = model(**tokenizer(source, text_target=target, return_tensors="pt")).logits[0]
        ids = pieces.model_ids + [piece for piece in state.own[row].tolist() if piece]
        assert torch.allclose(ours[row, : len(theirs), : len(ids)], theirs[:, ids], atol=1e-3)
        assert ours[row, :, len(ids) :].isinf().all()


@torch.no_grad()
def test_the_code_steers_the_text_alike_step_by_step_and_in_one_pass(network, batch):
    torch.nn.init.normal_(network.decoder.code_in.weight, std=0.3)
    states = [network.start(batch, torch.randn(2, 16)) for _ in range(2)]
    texts = [greedy(network.decoder, state, Search(6, no_repeat=0)) for state in states]
    assert texts[0].tolist() != texts[1].tolist()
    likeliest = network.decoder(shifted(texts[0]), states[0])[0].logits[..., 3:].argmax(-1) + 3
    assert (likeliest == texts[0])[:, 1:][texts[0][:, 1:] > 0].all()


def test_the_discriminators_gradient_reaches_the_pretrained_decoder_alone(pieces, network, batch):
    torch.nn.init.normal_(network.decoder.code_in.weight, std=0.3)
    drafts = Drafts.of(network, reconstruct(network, batch).prior_starts(4), 4, 5)
    criticise(FaCvae().build_discriminator(len(pieces)), drafts).violation.sum().backward()
    assert network.decoder.stack.final_layer_norm.weight.grad.abs().sum() > 0
    assert network.decoder.code_in.weight.grad.abs().sum() > 0
    assert not list(network.reader.parameters())


@torch.no_grad()
def test_a_source_is_read_once_for_all_its_samples(network, batch):
    rows = []
    network.reader.register_forward_hook(lambda _, given, result: rows.append(len(result[0])))
    state = network.start(repeated(batch, 3))
    assert rows == [2] and torch.equal(state.memory[::3], network.start(batch).memory)


def test_a_checkpoint_holds_only_what_was_learnt(network):
    learnt = {name for name, weights in network.named_parameters() if weights.requires_grad}
    assert network.state_dict().keys() == learnt | {"controller.errors"}


def test_a_backbone_brings_its_own_schedule_which_set_still_beats():
    system = options.create(FaCvae, {"backbone": T5, "batch": "8"}, "standard")
    assert system.steps < options.create(FaCvae, {}, "standard").steps
    assert options.changed(system, "standard") == {"backbone": T5, "batch": 8}


def test_it_trains_and_writes_the_same_from_its_checkpoint():
    given = {"backbone": T5, "steps": 1, "tuning_steps": 1, "discriminator_steps": 1, "batch": 2, "length": 4}
    given |= {"dataset.train_size": 12, "dataset.test_size": 2}
    first, second = (
        factbench.show(factbench.run("fa_cvae", "demo", options=given, metrics=["length"], samples=2)["id"])
        for _ in range(2)
    )
    assert second["provenance"]["notes"]["checkpoint_reused"]
    assert first["examples"] == second["examples"] and first["scores"]["length"]["value"] > 0
    assert first["provenance"]["system"]["backbone"] == Pretrained(T5).commit
    assert {"tuning/kl", "tuning/violation", "tuning/unrealism"} <= first["curves"].keys()
