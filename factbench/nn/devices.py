"""Which device to compute on, and in which precision."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from factbench.nn.cpu import fast_float32, keep_freed_memory
from factbench.support.errors import UsageError


def choose_device(wanted: str = "auto") -> str:
    """CUDA, else MPS, else the CPU; or the named device, once it is known to work."""
    if wanted == "auto":
        return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        torch.zeros(1, device=wanted).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).strip().splitlines()[0][:200]
        raise UsageError(f"--device {wanted} cannot be used ({reason}). Try auto or cpu.") from error
    return wanted


def count_gpus() -> int:
    """The CUDA devices that this process may use."""
    return torch.cuda.device_count()


def has_bfloat16(device: str) -> bool:
    """Whether bfloat16 is native and fast here. Emulated, it is far slower than float32."""
    kind = torch.device(device).type
    if kind == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    # Intel's AVX-512 form of it, unlike AMD's, is slower than float32.
    fast_vectors = capabilities.get("avx512_bf16") and "intel" not in capabilities.get("cpu_name", "").lower()
    return kind == "cpu" and bool(fast_vectors or capabilities.get("amx_bf16"))


@contextmanager
def autocast(device: str) -> Iterator[None]:
    """Mixed precision where it pays, and else the fastest float32."""
    keep_freed_memory()
    kind = torch.device(device).type
    with torch.autocast(kind, torch.bfloat16) if has_bfloat16(device) else fast_float32(device):
        yield


def describe_device(device: str) -> dict[str, str | int | bool]:
    on_cuda = torch.device(device).type == "cuda"
    name = torch.cuda.get_device_name(device) if on_cuda else torch.cpu.get_capabilities().get("cpu_name", "")
    return {
        "device": device,
        "processor": name,
        "threads": torch.get_num_threads(),
        "bfloat16": has_bfloat16(device),
    }
