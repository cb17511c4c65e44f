"""What sets each system of the CVAE family apart, on small networks with random weights."""

from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest
import torch

from factbench import Verdict
from factbench.nn import END, PAD, UNKNOWN, Batch, Learner, Vocabulary, devices, shifted
from factbench_corpora.demo import Demo
from factbench_cvae import fa_cvae
from factbench_cvae.as2s import As2s
from factbench_cvae.fa_cvae import Cvae, CvaeGe, CvaeGr, FaCvae
from factbench_cvae.shared.corpus import Corpus, generator_texts
from factbench_cvae.shared.discriminator import CONTRADICTED, ENTAILED
from factbench_cvae.shared.drafts import Drafts, repeated, scorer_of
from factbench_cvae.shared.overlap import overlap_marks

SMALL = {"embedding": 8, "hidden": 12, "length": 10, "dropout": 0}
EXAMPLES = Demo(train_size=40, test_size=1).load("train", None)
VOCABULARY = Vocabulary.build(*generator_texts(Cvae(), EXAMPLES), 4000)
CORPUS = Corpus(Cvae(), VOCABULARY, EXAMPLES)
BATCH, LABELLED = Batch.of(CORPUS.targets[::9]), Batch.of(CORPUS.labelled[::9])


@pytest.fixture(autouse=True)
def float32(monkeypatch):
    monkeypatch.setattr(devices, "has_bfloat16", lambda device: False)


def network_of(system):
    torch.manual_seed(0)
    network = system.build_network(len(VOCABULARY))
    if hasattr(system, "latent"):
        network.bridge.weight.data[:, : system.latent] *= 10  # so that untrained texts differ by their code
    return network


def drafts_of(network, length=10):
    return Drafts.of(network, fa_cvae.reconstruct(network, BATCH).prior_starts(4), 4, length)


@dataclass
class Adversary:
    system: object
    network: object
    discriminator: object

    def generator_loss(self, batch):
        return self.system.generator_loss(self.network, self.discriminator, batch)

    def discriminator_loss(self, *texts):
        return self.system.discriminator_loss(self.discriminator, *texts)


def adversary_of(kind, **options):
    """Every system gets the same weights, and the loss as the paper prints it unless told otherwise."""
    published = {} if kind is CvaeGr else {"relative_violation": False}
    system = kind(**SMALL | published | options)
    network = network_of(system)
    network.controller.errors.fill_(-200)  # so that beta is well above 0
    return Adversary(system, network, system.build_discriminator(len(VOCABULARY)).eval())


def loss_of(adversary):
    torch.manual_seed(1)
    return adversary.generator_loss(BATCH)[0]


def plain_terms():
    """The CVAE's mean NLL and beta * KL, for the draws that `loss_of` makes."""
    network = adversary_of(CvaeGr).network
    torch.manual_seed(1)
    parts = fa_cvae.reconstruct(network, BATCH)
    return parts.nll.mean(), network.controller(parts.kl.mean().item()) * parts.kl.mean()


def reaches(loss, module):
    gradients = torch.autograd.grad(loss, list(module.parameters()), allow_unused=True, retain_graph=True)
    return any(gradient is not None and gradient.any() for gradient in gradients)


def first_words(network, state):
    return network.decoder(shifted(BATCH.target), state)[0].logits


def weights(module):
    return torch.nn.utils.parameters_to_vector(module.parameters()).tolist()


@pytest.mark.parametrize("attention", ["additive", "dot"])
def test_as2s_attends_to_every_real_token_and_no_padding(attention):
    network = network_of(As2s(**SMALL, attention=attention, copy=False))
    state, seen = network.start(BATCH), []
    network.decoder.attention.register_forward_hook(lambda module, given, result: seen.append(result))
    logits = first_words(network, state)
    padding = (BATCH.source == PAD)[:, None]
    torch.testing.assert_close(seen[0].sum(-1), torch.ones(seen[0].shape[:2]))
    assert padding.any() and not (seen[0] * padding).any()
    memory = state.memory.clone()
    memory[:, 1] += 1
    assert not torch.allclose(first_words(network, replace(state, memory=memory)), logits)


def test_the_kl_reaches_the_prior_and_the_recognition_network():
    network = network_of(Cvae(**SMALL))
    parts = fa_cvae.reconstruct(network, BATCH)
    assert reaches(parts.kl.mean(), network.prior) and reaches(parts.kl.mean(), network.recognition)
    assert reaches(parts.nll.mean(), network.recognition) and not reaches(parts.nll.mean(), network.prior)


@pytest.mark.parametrize("every_step", [True, False])
def test_generation_follows_the_code_and_never_the_target(every_step):
    network = network_of(Cvae(**SMALL, latent_every_step=every_step))
    one, other = torch.randn(2, len(BATCH.source), 16)
    logits = first_words(network, network.start(BATCH, one))
    assert torch.equal(first_words(network, network.start(replace(BATCH, target=None), one)), logits)
    assert not torch.allclose(first_words(network, network.start(BATCH, other)), logits)


@pytest.mark.parametrize("label", [CONTRADICTED, ENTAILED])
def test_l_ge_is_the_cvaes_loss_at_p_0_and_the_kl_alone_at_p_1(label):
    nll, kl = plain_terms()
    assert kl > 0
    adversary = adversary_of(CvaeGe)
    adversary.discriminator.entailment.bias.data[label] = 1e4
    torch.testing.assert_close(loss_of(adversary), kl if label == ENTAILED else nll + kl)


@pytest.mark.parametrize("word_match", [True, False])
def test_each_heads_term_alone_reaches_the_decoder_and_the_prior(word_match):
    adversary = adversary_of(FaCvae, word_match=word_match)
    network = adversary.network
    parts = fa_cvae.reconstruct(network, BATCH)
    critique = fa_cvae.criticise(adversary.discriminator, drafts_of(network))
    default = fa_cvae.relative(critique.violation)
    for term in (critique.violation * parts.nll.detach(), default * parts.nll.detach(), critique.unrealism):
        assert reaches(term.mean(), network.decoder.rnn) and reaches(term.mean(), network.prior)


def test_the_unknown_word_does_not_give_a_real_text_away():
    adversary = adversary_of(FaCvae)
    judge = adversary.discriminator
    critique = fa_cvae.criticise(judge, drafts_of(adversary.network))
    target = BATCH.target.clone()
    target[0, 0] = UNKNOWN
    loss, _ = fa_cvae.realism_loss(judge, replace(BATCH, target=target), critique.texts)
    rest = replace(BATCH, source=BATCH.source[1:], target=target[1:])
    torch.testing.assert_close(loss, fa_cvae.realism_loss(judge, rest, critique.texts[1:])[0])


def test_the_gradient_of_a_mean_cost_is_that_of_the_expected_cost():
    logit = torch.tensor(0.0, requires_grad=True)
    # All four ways to draw two texts, of which one costs 1 and the other 3.
    is_dear = torch.tensor([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    log_p = torch.distributions.Bernoulli(logits=logit).log_prob(is_dear)
    expected = Drafts(None, None, log_p).expected(1 + 2 * is_dear.flatten())
    assert expected.tolist() == [1, 2, 2, 3]
    assert torch.autograd.grad(expected.mean(), logit)[0] == 2 * 0.5 * (1 - 0.5)


def test_each_source_gets_its_own_drafts_with_codes_of_their_own():
    drafts = drafts_of(network_of(FaCvae(**SMALL)))
    assert torch.equal(drafts.sources, repeated(BATCH, 4).source)
    assert torch.equal(drafts.sources[::4], BATCH.source) and torch.equal(drafts.first, drafts.texts[::4])
    assert len(drafts.texts[:4].unique(dim=0)) > 1


def test_violation_weight_scales_vs_gradient_and_not_its_value():
    violation, nll = torch.tensor([0.2], requires_grad=True), torch.tensor([10.0])
    system = CvaeGe(relative_violation=False, violation_weight=0.5)
    term = system.reconstruction_term(nll, SimpleNamespace(violation=violation))
    assert (term.item(), torch.autograd.grad(term, violation)[0].item()) == pytest.approx((2, 5))


def test_marks_tell_shared_words_shared_pairs_and_repeats():
    marks = overlap_marks(torch.tensor([[5, 6, 9, 5, END, PAD]]), torch.tensor([[5, 6, 7, END, PAD, PAD]]))
    assert marks[0].T.tolist() == [[1, 1, 0, 1, 0, 0], [0, 1, 0, 0, 0, 0], [0, 0, 0, 1, 0, 0]]


def test_relative_v_keeps_the_nlls_weight_at_1_on_average_and_vs_own_gradient():
    violation = torch.tensor([0.01, 0.03], requires_grad=True)
    weight = fa_cvae.relative(violation)
    torch.testing.assert_close(weight, torch.tensor([0.5, 1.5]))
    assert torch.autograd.grad(weight.sum(), violation)[0].tolist() == [1, 1]


def test_a_reward_teaches_what_its_critic_likes_and_a_constant_one_nothing():
    adversary = adversary_of(FaCvae)
    network = adversary.network

    def violation_for(support):
        critic = SimpleNamespace(judge=lambda inputs, texts: [Verdict(support(text)) for text in texts])
        reward = scorer_of(critic, CORPUS)
        return fa_cvae.criticise(adversary.discriminator, drafts_of(network, 4), reward).violation.mean()

    assert not reaches(violation_for(lambda text: 0.5), network)
    learner, means = Learner(network, lambda n: 0.003), []
    for step in range(30):
        violation = violation_for(lambda text: min(1, text.count("e") / 12))
        learner.update(violation, step)
        means.append(1 - violation.item())
    assert sum(means[-5:]) > 1.3 * sum(means[:5])


@pytest.mark.parametrize(
    ("kind", "head", "matters"),
    [
        (CvaeGr, "entailment", False),
        (CvaeGr, "realism", True),
        (CvaeGe, "entailment", True),
        (CvaeGe, "realism", False),
        (FaCvae, "entailment", True),
        (FaCvae, "realism", True),
    ],
)
def test_a_system_uses_and_trains_only_its_own_heads(kind, head, matters):
    changed = adversary_of(kind)
    layer = getattr(changed.discriminator, head)
    layer.bias.data[0] += 2
    assert (loss_of(changed) != loss_of(adversary_of(kind))) == matters
    assert reaches(changed.discriminator_loss(BATCH, BATCH.target.flip(0), LABELLED)[0], layer) == matters


def test_fa_cvae_is_its_ablations_together():
    plain = sum(plain_terms())
    whole, entailment, realism = (loss_of(adversary_of(kind)) for kind in (FaCvae, CvaeGe, CvaeGr))
    torch.testing.assert_close(loss_of(adversary_of(FaCvae, realism_weight=0)), entailment)
    torch.testing.assert_close(loss_of(adversary_of(CvaeGr, realism_weight=0)), plain)
    torch.testing.assert_close(whole - entailment, realism - plain, atol=1e-4, rtol=0)
    never_entailed = adversary_of(FaCvae)
    never_entailed.discriminator.entailment.bias.data[ENTAILED] = -1e4
    torch.testing.assert_close(loss_of(never_entailed), realism)


def test_each_sides_step_leaves_the_other_unchanged():
    adversary = adversary_of(FaCvae)
    sides = [adversary.network, adversary.discriminator]
    learners = [Learner(side, lambda step: 0.01) for side in sides]
    start = list(map(weights, sides))
    loss, texts, _ = adversary.generator_loss(BATCH)
    learners[0].update(loss, 0)
    middle = list(map(weights, sides))
    learners[1].update(adversary.discriminator_loss(BATCH, texts, LABELLED)[0], 0)
    end = list(map(weights, sides))
    assert start[0] != middle[0] == end[0] and start[1] == middle[1] != end[1]


def test_the_discriminator_judges_alike_whatever_the_padding():
    discriminator = adversary_of(FaCvae).discriminator
    expected = discriminator(BATCH.source, BATCH.target)
    padded = [torch.nn.functional.pad(ids, (0, 7)) for ids in (BATCH.source, BATCH.target)]
    torch.testing.assert_close(discriminator(*padded), expected)
