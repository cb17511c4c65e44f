"""This machine's speed at multiplying matrices, and the share of it that a job reaches."""

import time
from collections.abc import Callable
from typing import Any

from benchmarks.speed.harness import Side, apart

_SIZE, _TRIES = 2048, 10


def operations_of(work: Callable[[], Any]) -> int:
    """The floating-point operations of its matrix products. Fused kernels would go uncounted."""
    import torch
    from torch.utils.flop_counter import FlopCounterMode

    with (
        torch.backends.mkldnn.flags(enabled=False, allow_tf32=None),
        torch.backends.cudnn.flags(enabled=False),
        FlopCounterMode(display=False) as counter,
    ):
        work()
    return counter.get_total_flops()


def share_of_peak(operations: float, seconds: float) -> str:
    peak = apart(_peak).answer
    return f"{100 * operations / seconds / peak:.0f}% of a peak of {peak / 1e9:.0f} GFLOPS"


def _peak(side: Side) -> float:
    import torch

    from factbench.nn.devices import choose_device, has_bfloat16

    device = choose_device()
    matrix = torch.randn(_SIZE, _SIZE, device=device).to(
        torch.bfloat16 if has_bfloat16(device) else torch.float32
    )

    def seconds() -> float:
        started = time.perf_counter()
        (matrix @ matrix)[0, 0].item()
        return time.perf_counter() - started

    return 2 * _SIZE**3 / min(seconds() for _ in range(_TRIES))
