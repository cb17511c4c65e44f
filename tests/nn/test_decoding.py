from dataclasses import replace

import pytest
import torch

from factbench.nn import (
    END,
    PAD,
    START,
    UNKNOWN,
    Decoder,
    Encoder,
    Search,
    WordEmbedding,
    beam,
    greedy,
    sample,
    shifted,
)

WORDS = 9
SOURCE = torch.tensor([[4, 9, 5, 4, 10, END], [6, 9, END, PAD, PAD, PAD]])


def started(source=SOURCE, **options):
    torch.manual_seed(0)
    embedding, encoder = WordEmbedding(WORDS, 6), Encoder(6, 8)
    decoder = Decoder(embedding, 8, **options).eval()
    return decoder, decoder.start(source, *encoder(embedding(source), source != PAD))


VARIANTS = [{}, {"copy": False, "attention": "additive", "cell": "gru"}, {"copy": False, "attention": None}]


@pytest.mark.parametrize("options", VARIANTS)
def test_one_pass_equals_step_by_step_and_is_a_distribution(options):
    decoder, state = started(**options)
    target = torch.tensor([[4, 5, 4, END], [6, 7, 8, END]])
    target[0, 1] = 9 if decoder.pointer else 5
    whole = decoder(shifted(target), state)[0]
    probabilities = whole.probabilities()
    for step, words in enumerate(shifted(target).T):
        prediction, state = decoder(words[:, None], state)
        torch.testing.assert_close(prediction.probabilities()[:, 0], probabilities[:, step])
    torch.testing.assert_close(probabilities.sum(-1), torch.ones(2, 4))
    torch.testing.assert_close(
        whole.log_likelihood(target), probabilities.gather(2, target[..., None])[..., 0].log()
    )


@pytest.mark.parametrize("options", VARIANTS)
def test_padding_and_other_rows_change_nothing(options):
    words = torch.tensor([[START, 6, 9]] * 2)
    decoder, together = started(**options)
    _, alone = started(SOURCE[1:, :3], **options)
    expected = decoder(words[1:], alone)[0].probabilities()
    torch.testing.assert_close(decoder(words, together)[0].probabilities()[1:, :, : WORDS + 3], expected)


def test_a_beam_of_one_is_greedy_and_a_wider_one_gives_different_texts():
    decoder, state = started()
    assert torch.equal(beam(decoder, state, Search(8), 1)[:, 0], greedy(decoder, state, Search(8)))
    assert len(beam(decoder, state, Search(8), 4)[0].unique(dim=0)) == 4


def test_no_text_is_empty_or_has_unknown_words_or_a_repeated_bigram():
    decoder, state = started(SOURCE.repeat(100, 1))
    for row in sample(decoder, state, Search(12)).tolist():
        words = [word for word in row if word not in (PAD, END)]
        assert words and not {UNKNOWN, START} & set(words)
        assert len(set(zip(words, words[1:], strict=False))) == len(words) - 1  # noqa: RUF007


def test_greedy_texts_are_the_same_alone_as_beside_rows_that_end_sooner():
    torch.manual_seed(1)
    sources = torch.randint(4, WORDS + 2, (24, 6))
    decoder, state = started(sources)
    state = replace(state, hidden=5 * torch.randn_like(state.hidden), cell=5 * torch.randn_like(state.cell))
    decoder.pointer.gate.bias.data -= 9
    decoder.project.weight.data *= 30
    together = greedy(decoder, state, Search(12))
    assert len(set((together != PAD).sum(1).tolist())) > 2
    for row, text in enumerate(together):
        [alone] = greedy(decoder, state.select(torch.tensor([row])), Search(12))
        assert text[text != PAD].tolist() == alone.tolist()
