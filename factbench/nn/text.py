"""From text to lower-case words, and from words back to text that reads normally."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence

import regex

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\uff00-\uffef]"
_LETTERS = rf"[\w--{_UNSPACED}]+"
_WORD = regex.compile(
    rf"(?:\p{{L}}\.){{2,}}|(?:Mrs?|Ms|Dr|St)\.|{_LETTERS}(?:(?:['’&/-]|(?<=\d)[.,:](?=\d)){_LETTERS})*|\.\.\.|--|\S",
    regex.V1,
)
_IS_UNSPACED = regex.compile(_UNSPACED)
_CLOSING = {".", ",", ";", ":", "!", "?", "%", ")", "]", "}", "”", "’", "..."}
_OPENING = {"(", "[", "{", "“", "‘", "`", "$", "£", "€", "#"}
_ENDS = {".", "!", "?"}
#: Abbreviations keep their stops in tokenised text, and French spaces some marks in plain text.
_TOKENISED_SHARE = 0.9
_BEFORE_CAPITAL = _ENDS | {":", '"', "“"}


def split_words(text: str) -> list[str]:
    """Words and punctuation marks. Contractions, compounds and numbers stay whole."""
    return _WORD.findall(text)


def is_tokenised(texts: Iterable[str]) -> bool:
    """Whether the texts set their punctuation apart by spaces, as in "well , is it ?"."""
    marked = [word for text in texts for word in text.split() if word[-1] in ".,?!"]
    return sum(len(word) == 1 for word in marked) > _TOKENISED_SHARE * len(marked)


def usual_spellings(sentences: Iterable[Sequence[str]]) -> dict[str, str]:
    """The commonest capitalisation of each word where it does not open a sentence."""
    counts: Counter[str] = Counter()
    for words in sentences:
        counts.update(words[at] for at in _inner_positions(words))
    spellings: dict[str, str] = {}
    for word, _ in counts.most_common():
        spellings.setdefault(word.lower(), word)
    return spellings


def restore_case(
    words: Sequence[str],
    source: Sequence[str],
    spellings: Mapping[str, str],
    capitalise: bool,
    frequent: Container[str] = (),
) -> list[str]:
    """Spell each word as the source does or, failing that, as the training texts usually do.

    A `frequent` word takes the source's capital only before the same next word, as in "The Times".
    """
    anywhere = {word.lower(): word for word in source}
    positions = _inner_positions(source)
    in_phrase = {tuple(map(str.lower, source[at : at + 2])): source[at] for at in positions}
    # Sorted, so that the lower-case form wins where the source has both.
    inner = {word.lower(): word for word in sorted(source[at] for at in positions)}
    cased = []
    opens_sentence = capitalise
    for at, word in enumerate(words):
        written = (
            in_phrase.get(tuple(words[at : at + 2]))
            or (None if word in frequent else inner.get(word))
            or spellings.get(word)
            or anywhere.get(word, word)
        )
        if written == "i" or written.startswith("i'"):
            written = spellings.get("i", "i") + written[1:]  # transcripts leave the pronoun in lower case
        cased.append(written[:1].upper() + written[1:] if opens_sentence else written)
        if word[0].isalnum() or word in _ENDS:
            opens_sentence = capitalise and word in _ENDS
    return cased


def join_words(words: Sequence[str]) -> str:
    """Join words with spaces where a writer would put them."""
    pieces: list[str] = []
    open_quotes: set[str] = set()
    space_due = False
    for index, word in enumerate(words):
        opens, closes = word in _OPENING, word in _CLOSING
        if word in ('"', "'"):
            is_possessive = word == "'" and index > 0 and words[index - 1].endswith("s")
            closes = word in open_quotes or is_possessive or index == len(words) - 1
            opens = not closes
            (open_quotes.add if opens else open_quotes.discard)(word)
        if _IS_UNSPACED.match(word):
            opens = closes = True
        pieces.append(" " + word if space_due and not closes else word)
        space_due = not opens
    return "".join(pieces)


def _inner_positions(words: Sequence[str]) -> list[int]:
    """Where a capital cannot be due to the start of a sentence or quotation."""
    return [at for at in range(1, len(words)) if words[at - 1] not in _BEFORE_CAPITAL]
