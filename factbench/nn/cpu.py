"""Where torch's defaults are slow on a CPU. Nothing here changes a result by more than rounding."""

import ctypes
import platform
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import linear
from torch.overrides import TorchFunctionMode

# Smaller products lose more to the conversions than they gain.
_LEAST_ROWS, _LEAST_WIDTH = 32, 128
# glibc's names for its options, from malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
# Larger tensors still go back at once, or the heap would fragment. That size is the most that glibc picks.
_KEPT_BYTES, _LARGEST_KEPT = 256 << 20, 32 << 20


@contextmanager
def fast_float32(device: str) -> Iterator[None]:
    """On an AMD CPU, run dense layers through oneDNN. There it is twice as fast as torch's usual MKL."""
    keep_freed_memory()
    on_cpu = torch.device(device).type == "cpu"
    on_amd = on_cpu and "amd" in torch.cpu.get_capabilities().get("cpu_name", "").lower()
    with _OneDnn() if on_amd and torch.backends.mkldnn.is_available() else nullcontext():
        yield


class _OneDnn(TorchFunctionMode):
    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        if func is linear and not kwargs and _gains(*args[:2]):
            return linear(args[0].to_mkldnn(), *args[1:]).to_dense()
        # GPT-2's dense layers.
        if func is torch.addmm and not kwargs and args[0].dim() == 1 and _gains(*args[1:]):
            return linear(args[1].to_mkldnn(), args[2].T, args[0]).to_dense()
        return func(*args, **kwargs or {})


def _gains(inputs: Tensor, weight: Tensor) -> bool:
    is_plain = all(t.dtype == torch.float32 and t.is_cpu and t.dim() in (2, 3) for t in (inputs, weight))
    return (
        is_plain
        and min(weight.shape) >= _LEAST_WIDTH
        and inputs.shape[:-1].numel() >= _LEAST_ROWS
        and not torch.is_autocast_enabled("cpu")
    )


@cache
def keep_freed_memory() -> None:
    """glibc hands each large tensor back to the kernel, so every step would pay for fresh pages."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, _KEPT_BYTES)
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _LARGEST_KEPT)
