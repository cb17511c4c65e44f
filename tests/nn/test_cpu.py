"""The faster float32 path gives what the usual one gives."""

import pytest
import torch
from transformers.pytorch_utils import Conv1D

from factbench.nn import fast_float32


@pytest.mark.parametrize("shape", [(40, 128), (5, 8, 128), (2, 128), (2, 4, 8, 128)])
@pytest.mark.parametrize(
    "build",
    [
        lambda: torch.nn.Linear(128, 160),
        lambda: torch.nn.Linear(128, 160, bias=False),
        lambda: Conv1D(160, 128),
    ],
)
def test_a_dense_layer_has_the_same_values_and_gradients(build, shape, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"cpu_name": "AMD EPYC"})
    torch.manual_seed(0)
    layer, inputs = build(), torch.randn(shape, requires_grad=True)

    def results():
        outputs = layer(inputs)
        return outputs, torch.autograd.grad(outputs.square().mean(), [inputs, *layer.parameters()])

    expected = results()
    with fast_float32("cpu"):
        torch.testing.assert_close(results(), expected)
