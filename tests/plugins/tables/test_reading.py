"""Tokens, numbers and names: all that comes before the extractor."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factbench import Record
from factbench_tables.basketball.rules import BoxScoreRules
from factbench_tables.candidates import NUMBER, Reader
from factbench_tables.numerals import spelt, value_of
from factbench_tables.rules import Lexicon, Rules
from factbench_tables.table import Table
from factbench_tables.tokens import LONGEST_SENTENCE, sentences_of, words_of

BASKETBALL = Reader(BoxScoreRules(), Lexicon({"Ada": "player", "Lee": "player", "Ada Lee": "player"}))


def phrases(reader, text, protocol="puduppully"):
    return [phrase for sentence in reader.sentences(text, protocol) for phrase in sentence if phrase.kind]


@pytest.mark.parametrize(
    ("ordinary", "tokenised"),
    [
        ("The Owls (11-6) won, 122-95.", "The Owls ( 11 - 6 ) won , 122 - 95 ."),
        ("T.J. Carter-Lee's 7-of-11 (45%)", "T.J. Carter-Lee 's 7 - of - 11 ( 45 % )"),
        ("O'Neal Jr. hit a three-pointer at 5:33.", "O'Neal Jr. hit a three - pointer at 5:33 ."),
        ("It fell to -2.5, from 1,200.", "It fell to -2.5 , from 1,200 ."),
        ("The 76ers ran 3.5km, 1,200km and 12km.", "The 76ers ran 3.5 km , 1,200 km and 12 km ."),
        ("low:−5, **-$5** and 3–4", "low : −5 , * * -$5 * * and 3 – 4"),
    ],
)
def test_ordinary_and_tokenised_text_read_alike(ordinary, tokenised):
    assert words_of(ordinary) == words_of(tokenised) == tokenised.split()


@pytest.mark.parametrize(
    "styled",
    [
        "**Ada Lee**'s team won 95–88 on **7‑of‑9** shooting.",
        "__Ada Lee__'s team won _95−88_ on `7‐of‐9` shooting.",
        "* ***Ada Lee's*** team won 95‒88 on 7-of-9 shooting.",
    ],
)
def test_markdown_and_dashes_change_nothing_that_the_extractor_reads(styled):
    [plain], [read] = (
        list(BASKETBALL.sentences(text, "puduppully"))
        for text in ("Ada Lee's team won 95-88 on 7-of-9 shooting.", styled)
    )
    assert [phrase.text for phrase in read] == [phrase.text for phrase in plain]
    assert styled[read[0].start : read[0].end] == "Ada Lee"


@given(st.text())
def test_tokens_are_spans_of_the_text(text):
    tokens = [token for sentence in sentences_of(text) for token in sentence]
    assert all(text[token.start : token.end] == token.text for token in tokens)
    assert [token.text for token in tokens] == words_of(text)


def test_a_text_without_full_stops_is_read_in_parts():
    lengths = [len(sentence) for sentence in sentences_of("a\nB. " + "C " * 250)]
    assert lengths == [1, 2, LONGEST_SENTENCE, LONGEST_SENTENCE, 10]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("seven", 7),
        ("twenty - one", 21),
        ("one hundred twenty", 120),
        ("two thousand five", 2005),
        ("$1,200", 1200),
        ("3.50%", Decimal("3.5")),
        ("one hundred and five", 105),
        ("Twelve", 12),
        ("zero", 0),
        ("minus five", -5),
        ("−5", -5),
        ("-$5", -5),
        ("+5 km", 5),
        ("76ers", None),
        ("thousand", None),
        ("four three", None),
        ("12,34", None),
        ("", None),
    ],
)
def test_the_value_of_a_number(text, value):
    assert value_of(text) == value


def test_only_numbers_of_one_word_are_spelt():
    assert [spelt(text) for text in ("5", "20", "21", "0", "Ada")] == ["five", "twenty", None, None, None]


def test_the_two_protocols():
    text = "Ada Lee had 12 points, five rebounds and two three-pointers from three-point range."

    def numbers(protocol):
        return [(p.text, p.start) for p in phrases(BASKETBALL, text, protocol) if p.kind == NUMBER]

    assert numbers("puduppully") == [("12", 12), ("five", 23), ("two", 41)]
    assert numbers("wiseman") == [("12", 12), ("three", 65)]


def test_candidates_stay_in_their_sentence_and_go_by_name_then_number():
    pairs = BASKETBALL.candidates("Ada and Lee had 1 and 2. He had 3. Ada Lee had 4.", "puduppully")
    expected = [("Ada", "1"), ("Ada", "2"), ("Lee", "1"), ("Lee", "2"), ("Ada Lee", "4")]
    assert [(pair.name.text, pair.number.text) for pair in pairs] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Acme Tools sales rose three points to 2.5.", [("Acme Tools", 3), ("Acme Tools", 2.5)]),
        ("North region had minus 4.", [("north region", -4)]),
        ("Meanwhile Oslo had 3.", [("Oslo", 3)]),
        ("New York had 4.", [("New York", 4)]),
        ("Store 12 had zero.", [("Store 12", 0)]),
        ("Twelve went to Oslo.", [("Oslo", 12)]),
        ("Bolt Inc. earned approx. 5. Oslo\nhad 6.", [("Bolt Inc.", 5), ("Oslo", 6)]),
        ("The Tools had 1. Acme had 2. Zed Tools had 3.", [("Acme Tools", 1), (None, 2), (None, 3)]),
    ],
)
def test_other_subjects_have_new_names_and_no_basketball(text, expected):
    def table(*names):
        return Table([Record(name, "sales", "1") for name in names])

    rules = Rules()
    lexicon = rules.lexicon([table("north region", "Oslo", "York", "Store 3")], ["The new sales."] * 2)
    own = table(
        "north region", "Oslo", "York", "New York", "Store 12", "Acme Tools", "Acme Foods", "Bolt Inc."
    )
    pairs = Reader(rules, lexicon).candidates(text, "puduppully")
    assert [(rules.resolve(p.name.text, "", own), value_of(p.number.text)) for p in pairs] == expected


def test_a_players_name_is_found_with_its_accents():
    assert [(p.text, p.start, p.end) for p in phrases(BASKETBALL, "So Adá Lée won.")] == [("Ada Lee", 3, 10)]
