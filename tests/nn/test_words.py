import pytest

from factbench.nn import END, UNKNOWN, Vocabulary

TARGETS = ["The dog met Anna in Paris.", "A dog saw Anna, and I left Paris."] * 2


@pytest.fixture
def vocabulary():
    return Vocabulary.build(["It is once only."], TARGETS, size=100)


def encode(vocabulary, source, target):
    return vocabulary.encode(source, target, source_length=40, target_length=40)


@pytest.mark.parametrize(
    "text",
    [
        "Mr. O'Neil didn't pay $1,250.50 (about 3%) to the U.S. firm.",
        'She said, "It is well-known." Then NASA left!',
        "The dogs' owner came at 10:30; why?",
        "Привет, мир.",
        "猫坐在垫子上。",
    ],
)
def test_a_copied_text_comes_back_as_it_was_written(vocabulary, text):
    assert vocabulary.decode(encode(vocabulary, text, text).target, text) == text


def test_words_that_the_source_lacks_get_their_usual_case(vocabulary):
    pair = encode(vocabulary, "x", "the DOG saw anna in paris , and i left .")
    assert vocabulary.decode(pair.target, "x") == "The dog saw Anna in Paris, and I left."


def test_a_transcripts_pronoun_gets_its_capital(vocabulary):
    text = "so i think i've left"
    assert vocabulary.decode(encode(vocabulary, text, text).target, text) == "So I think I've left"


def test_only_the_sources_unknown_words_get_ids_of_their_own(vocabulary):
    assert encode(vocabulary, "once zebra", "zebra yak").target == [len(vocabulary) + 1, UNKNOWN, END]


def test_a_saved_vocabulary_is_the_same(vocabulary, tmp_path):
    vocabulary.save(tmp_path / "v.json")
    assert Vocabulary.load(tmp_path / "v.json") == vocabulary


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ('He read the review in The Times and said, "A dog is here."', "He read the review in a park."),
        ("He writes for The Times.", "He reads the news in The Times."),
        ("They saw Bush near a bush in May.", "A bush was near them in May."),
    ],
)
def test_a_capital_in_the_source_stays_with_its_phrase(source, text):
    vocabulary = Vocabulary.build([], ["So he reads the news in a park, and was near them."] * 2, 100)
    ids = vocabulary.encode(source, text, source_length=50, target_length=50).target
    assert vocabulary.decode(ids, source) == text


@pytest.mark.parametrize(
    ("text", "tokenised"),
    [
        ("well , what 's the -lrb- new -rrb- name ?", True),
        ("Well, what's the (new) name?", False),
        ("Eh bien, quel est le nom ?", False),
        ("no marks at all", False),
    ],
)
def test_texts_are_written_in_the_training_targets_own_tokens(text, tokenised):
    vocabulary = Vocabulary.build([text], [text, text], 50)
    assert vocabulary.tokenised == tokenised
    ids = vocabulary.encode(text, text, source_length=20, target_length=20).target
    assert vocabulary.decode(ids, text) == text.replace("nom ?", "nom?")
