import pytest
import torch

from factbench import FactbenchError
from factbench.nn import Batches, Gaussian, KlController, Learner, Pair, Phase, train, training
from factbench.nn.devices import has_bfloat16
from helpers import make_context


def trained(toys, key, stop_at=None, scale=1.0):
    """The weights, the steps that were really made, and the curves."""
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(3, 8), torch.nn.Dropout(0.5), torch.nn.Linear(8, 1))
    learner, made, context = Learner(model, lambda step: 0.01), [], make_context(toys.Parrot())

    def step(number):
        if number == stop_at:
            raise KeyboardInterrupt
        made.append(number)
        loss = scale * model(torch.randn(4, 3)).square().mean()
        learner.update(loss, number)
        return {"loss": loss.item()}

    train(Phase("phase", key, 40, model, [learner], step), context)
    return torch.nn.utils.parameters_to_vector(model.parameters()).tolist(), made, context.traces.curves


def test_a_resumed_phase_ends_as_an_unbroken_one_and_a_finished_one_is_reused(toys, monkeypatch):
    monkeypatch.setattr(training, "SECONDS_BETWEEN_SAVES", 0)
    weights, _, curves = trained(toys, "unbroken")
    with pytest.raises(KeyboardInterrupt):
        trained(toys, "broken", stop_at=25)
    assert trained(toys, "broken") == (weights, list(range(24, 40)), curves)
    assert trained(toys, "broken") == (weights, [], curves)


def test_divergence_is_an_error(toys):
    with pytest.raises(FactbenchError, match="diverged at step 0"):
        trained(toys, "nan", scale=torch.nan)


def test_an_epoch_holds_each_pair_once():
    batches = Batches([Pair([4] * (1 + n % 20), [0] * (1 + n % 20), [4], n) for n in range(50)], 8, seed=1)
    epochs = [[n for step in range(7 * e, 7 * e + 7) for n in batches[step].label.tolist()] for e in (0, 1)]
    assert epochs[0] != epochs[1] and sorted(epochs[0]) == sorted(epochs[1]) == list(range(50))


def test_the_divergence_equals_torchs():
    torch.manual_seed(0)
    ours = [Gaussian.of(torch.randn(5, 8)) for _ in range(2)]
    theirs = [torch.distributions.Normal(g.mean, (g.log_variance / 2).exp()) for g in ours]
    torch.testing.assert_close(
        ours[0].divergence(ours[1]), torch.distributions.kl_divergence(*theirs).sum(-1)
    )


def test_the_weight_rises_while_the_kl_is_above_target_and_does_not_wind_up():
    controller = KlController(target=5, integral=1e-2)
    assert [controller(0.0) for _ in range(500)][-1] == 0
    rising = [controller(9.0) for _ in range(10)]
    assert rising[0] > 0 and rising == sorted(set(rising))
    assert [controller(9.0) for _ in range(500)][-1] == 1 > [controller(3.0) for _ in range(2)][-1]


@pytest.mark.parametrize(
    ("capabilities", "expected"),
    [
        ({"cpu_name": "AMD EPYC", "avx2": True}, False),
        ({"cpu_name": "AMD EPYC", "avx512_bf16": True}, True),
        ({"cpu_name": "Intel Xeon", "avx512_bf16": True}, False),
        ({"cpu_name": "Intel Xeon", "avx512_bf16": True, "amx_bf16": True}, True),
    ],
)
def test_bfloat16_is_used_only_where_it_is_fast(capabilities, expected, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    assert has_bfloat16("cpu") is expected


@pytest.mark.parametrize(("limit", "kept"), [(25, 20), (5, 0), (99, 40)])
def test_early_stopping_falls_back_on_the_last_accepted_state(toys, limit, kept):
    def run():
        model = torch.nn.Linear(1, 1, bias=False)
        torch.nn.init.zeros_(model.weight)
        learner, made = Learner(model, lambda step: 1.0, method="sgd"), []

        def step(number):
            made.append(number)
            learner.update(-model.weight.sum(), number)
            return {}

        def evaluate():
            return {"weight": model.weight.item()}

        phase = Phase(
            "phase", limit, 40, model, [learner], step, evaluate, lambda seen: seen["weight"] < limit
        )
        train(phase, make_context(toys.Parrot()))
        return model.weight.item(), len(made)

    assert run() == (kept, min(40, kept + 10))
    assert run() == (kept, 0)
