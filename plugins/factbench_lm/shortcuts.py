"""A decoding loop for `generate` that reads the prompts' common opening once, and drops finished rows."""

import inspect
from typing import Any

import torch
import transformers
from torch import Tensor
from transformers.cache_utils import DynamicLayer


def can_decode(network: Any) -> bool:
    """Whether a token's keys and values are all that the network keeps of it."""
    usual = transformers.GenerationMixin.prepare_inputs_for_generation
    return (
        not network.config.is_encoder_decoder
        and type(network).prepare_inputs_for_generation is usual
        # LongRoPE's keys depend on the length of all that is read at once.
        and "longrope" not in str(getattr(network.config.get_text_config(), "rope_parameters", ""))
        and {"cache", "position_ids", "logits_to_keep"} <= set(inspect.signature(network.forward).parameters)
        and {type(layer) for layer in transformers.DynamicCache(config=network.config).layers}
        == {DynamicLayer}
    )


def decode(
    model: Any,
    input_ids: Tensor,
    logits_processor: Any,
    stopping_criteria: Any,
    generation_config: Any,
    **model_kwargs: Any,
) -> Tensor:
    """Greedy, on left-padded rows. Processors and criteria still see every row, since they count on that."""
    mask = model_kwargs.get("attention_mask")
    mask = torch.ones_like(input_ids) if mask is None else mask
    cache = _common_opening(model, input_ids, mask)
    unread = input_ids[:, cache.get_seq_length() :]
    live = torch.arange(len(input_ids), device=input_ids.device)
    while True:
        positions = (mask.cumsum(1) - 1).clamp(min=0)[:, -unread.shape[1] :]
        logits = model(
            unread, attention_mask=mask, position_ids=positions, cache=cache, use_cache=True, logits_to_keep=1
        ).logits[:, -1]
        scores = logits.new_zeros(len(input_ids), logits.shape[1], dtype=torch.float32)
        scores[live] = logits.float()
        tokens = torch.full_like(input_ids[:, 0], generation_config.pad_token_id)
        tokens[live] = logits_processor(input_ids, scores)[live].argmax(-1)
        input_ids = torch.cat([input_ids, tokens[:, None]], 1)
        going = ~stopping_criteria(input_ids, None)[live]
        if not going.any():
            return input_ids
        if not going.all():
            cache.batch_select_indices(going)
            live, mask = live[going], mask[going]
        unread, mask = tokens[live, None], torch.nn.functional.pad(mask, (0, 1), value=1)


def _common_opening(model: Any, ids: Tensor, mask: Tensor) -> Any:
    """The cache of as many columns as the prompts have tokens in common. Each row's last is left to read."""
    padding = ids.shape[1] - mask.sum(1, keepdim=True)
    columns = torch.arange(ids.shape[1] - int(padding.max()) - 1, device=ids.device)
    openings = ids.gather(1, padding + columns)
    common = int((openings == openings[0]).all(0).cumprod(0).sum())
    cache: Any = transformers.DynamicCache(config=model.config)
    if common:
        model(openings[:1, :common], cache=cache, use_cache=True, logits_to_keep=1)
        places = (columns[:common] - padding).clamp(min=0)
        for layer in cache.layers:
            layer.keys, layer.values = (
                kept[0][:, places].transpose(0, 1) for kept in (layer.keys, layer.values)
            )
    return cache
