"""Tokens and sentences. Ordinary text and text that is already tokenised give the same tokens."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

#: The pairs of a sentence grow with the square of its length, so a longer one is read in parts.
LONGEST_SENTENCE = 120

_TOKEN = regex.compile(
    r"""
    (?:\p{L}\.){2,} | \p{Lu}\.\p{Lu}\b | (?:Jr|Sr|Dr|Mrs?|Ms|St|vs)\.     # initials and titles
    | (?:(?<![^\s(])-)? \d+(?:[.,:]\d+)* (?!\w) | (?<!\S)\.\d+            # 7, -2.5, 1,200, 5:33, .500
    | \w+ (?: (?:(?<=\p{L})-(?=\p{Lu}) | ['’](?!s\b)) \w+ )*              # Carter-Williams, O'Quinn
    | ['’]s\b | \S
    """,
    regex.VERBOSE,
)
_ENDS = frozenset(".!?")


class Token(NamedTuple):
    text: str
    start: int
    end: int


def tokens_of(text: str) -> list[Token]:
    return [Token(match[0], *match.span()) for match in _TOKEN.finditer(text)]


def words_of(text: str) -> list[str]:
    return _TOKEN.findall(text)


def sentences_of(text: str) -> Iterator[list[Token]]:
    """A sentence ends at a full stop, a question or exclamation mark, or a line break."""
    sentence: list[Token] = []
    for token in tokens_of(text):
        if sentence and (
            sentence[-1].text in _ENDS
            or len(sentence) == LONGEST_SENTENCE
            or "\n" in text[sentence[-1].end : token.start]
        ):
            yield sentence
            sentence = []
        sentence.append(token)
    if sentence:
        yield sentence
