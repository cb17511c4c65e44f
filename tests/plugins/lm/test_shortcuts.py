import pytest
import torch
import transformers

from factbench_lm import shortcuts

SIZES = {"vocab_size": 12, "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
SIZES |= {"initializer_range": 0.5, "bos_token_id": None, "eos_token_id": None, "pad_token_id": 0}
ROTARY = SIZES | {"intermediate_size": 32, "num_key_value_heads": 1}
OPENING = [3, 4, 5, 6, 7]


def network(kind, **config):
    torch.manual_seed(0)
    return transformers.AutoModelForCausalLM.from_config(
        transformers.AutoConfig.for_model(kind, **config)
    ).eval()


def generate(model, rows, **how):
    ids = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), True, 0, "left")
    how |= {"max_new_tokens": 12, "eos_token_id": [1, 2], "pad_token_id": 0, "repetition_penalty": 1.5}
    how |= {"suppress_tokens": [0]}
    return model.generate(input_ids=ids, attention_mask=(ids > 0).long(), do_sample=False, **how).tolist()


@pytest.mark.parametrize(("kind", "config"), [("llama", ROTARY), ("qwen2", ROTARY), ("gpt2", SIZES)])
@pytest.mark.parametrize(
    "rows",
    [
        [OPENING + rest for rest in ([], [8], [9, 3], [8, 9, 10, 11, 3, 4, 5, 6], [11, 11, 4], [10])],
        [OPENING, OPENING],
        [[8], [9, 3, 4], [4, 4]],
        [OPENING],
    ],
)
def test_the_tokens_are_those_of_the_usual_loop(kind, config, rows):
    model = network(kind, **config)
    assert shortcuts.can_decode(model)
    assert generate(model, rows, custom_generate=shortcuts.decode) == generate(model, rows)


def test_neither_a_common_opening_nor_a_finished_row_is_read_again():
    model, shapes = network("llama", **ROTARY), []
    model.get_input_embeddings().register_forward_pre_hook(lambda _, ids: shapes.append(tuple(ids[0].shape)))
    written = generate(model, [[*OPENING, last] for last in range(3, 12)], custom_generate=shortcuts.decode)
    lengths = [sum(token > 0 for token in row[6:]) for row in written]
    assert len(set(lengths)) > 1
    assert shapes == [(1, 5), *((sum(n > step for n in lengths), 1) for step in range(max(lengths)))]


def test_a_network_with_another_memory_keeps_the_usual_loop():
    assert not shortcuts.can_decode(network("mistral", sliding_window=4, **ROTARY))
    assert not shortcuts.can_decode(network("mamba", **SIZES))
