import math

import pytest
import torch
import transformers

from factbench_perplexity import Perplexity
from helpers import prediction, value_of

TEXTS = [
    "The cat sat on the mat.",
    "Yes",
    "Mat the on sat cat the, said a much longer sentence than the rest.",
]


@pytest.fixture(scope="module")
def metric():
    return Perplexity()


def test_it_is_the_exponential_of_the_models_own_loss_over_all_tokens(metric):
    tokenizer = transformers.AutoTokenizer.from_pretrained(metric.model)
    model = transformers.AutoModelForCausalLM.from_pretrained(metric.model, dtype=torch.float32)
    rows = [torch.tensor([[tokenizer.bos_token_id, *tokenizer(text)["input_ids"]]]) for text in TEXTS]
    total = sum(model(ids, labels=ids).loss.item() * (ids.numel() - 1) for ids in rows)
    expected = math.exp(total / sum(ids.numel() - 1 for ids in rows))
    predictions = list(map(prediction, TEXTS))
    assert value_of(metric, predictions) == pytest.approx(expected, rel=1e-4)
    assert value_of(Perplexity(batch_tokens=1), predictions) == pytest.approx(expected, rel=1e-4)


def test_texts_of_any_length_are_scored_and_an_empty_one_does_not_pay(metric):
    fluent, empty, long = (value_of(metric, [prediction(text)]) for text in (TEXTS[0], "", TEXTS[0] * 200))
    assert 1 < long < fluent < empty < math.inf
