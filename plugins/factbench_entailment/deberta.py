"""Sparing DeBERTa the relative positions that a batch is too short to have.

Each of its layers scores every token against 512 relative positions, and then picks those that occur.
A pair of 40 tokens has 79.
"""

from collections.abc import Callable
from typing import Any

import torch

_TOLERANCE = 0.02


def narrow_positions(network: Any, probe: Callable[[], list[float]]) -> bool:
    """This leans on transformers' inner names, so it is undone unless `probe` gives what it gave before."""
    layers = [layer for layer in network.modules() if getattr(layer, "pos_ebd_size", 0) > 0]
    if network.config.model_type != "deberta-v2" or not layers:
        return False
    expected, whole = probe(), layers[0].pos_ebd_size

    def narrow(layer: Any, given: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        # Far positions share buckets, but no bucket's number exceeds its distance.
        layer.pos_ebd_size = reach = min(given[0].shape[1], whole)
        return given, named | {"rel_embeddings": named["rel_embeddings"][whole - reach : whole + reach]}

    hooks = [layer.register_forward_pre_hook(narrow, with_kwargs=True) for layer in layers]
    try:
        if torch.allclose(torch.tensor(probe()), torch.tensor(expected), rtol=_TOLERANCE, atol=_TOLERANCE):
            return True
    except (LookupError, TypeError, RuntimeError):
        pass
    for layer, hook in zip(layers, hooks, strict=True):
        hook.remove()
        layer.pos_ebd_size = whole
    return False
