"""Tokens and sentences. Splitting punctuation off beforehand changes no token, except within initials."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from factbench_tables.numerals import UNIT

#: The pairs of a sentence grow with the square of its length, so a longer one is read in parts.
LONGEST_SENTENCE = 120

_TOKEN = regex.compile(
    r"""
    (?:\p{L}\.){2,} | \p{Lu}\.\p{Lu}\b | (?:Jr|Sr|Dr|Mrs?|Ms|St|vs)\.     # initials and titles
    | (?:(?<![\w)\]%.-])[-−–][$€£]?)? \d+                                  # a minus, but not a range
      (?: (?:[.,:]\d+)++ | (?!\w) | (?=UNIT) )                            # 7, 1,200, 5:33, the 12 of 12kg
    | (?<![\w.])\.\d+                                                     # .500
    | \w+ (?: (?:(?<=\p{L})-(?=\p{Lu}) | ['’](?!s\b)) \w+ )*              # Carter-Williams, O'Quinn
    | ['’]s\b | \S
    """.replace("UNIT", UNIT),
    regex.VERBOSE,
)
_EMPHASIS = regex.compile(r"[*`]|\b_{1,3}|_{1,3}\b")
_DASHES = str.maketrans("‐‑‒–−", "-----")
_ENDS = frozenset(".!?")
_BEFORE_NUMBERS = frozenset(("approx", "ca", "est", "no", "No"))


class Token(NamedTuple):
    text: str
    start: int
    end: int


def without_typography(text: str) -> str:
    """With hyphens for short dashes and spaces for Markdown's emphasis. Every character keeps its place."""
    return _EMPHASIS.sub(lambda marks: " " * len(marks[0]), text).translate(_DASHES)


def tokens_of(text: str) -> list[Token]:
    return [Token(match[0], *match.span()) for match in _TOKEN.finditer(text)]


def words_of(text: str) -> list[str]:
    return _TOKEN.findall(text)


def sentences_of(text: str) -> Iterator[list[Token]]:
    sentence: list[Token] = []
    for token in tokens_of(text):
        if sentence and (len(sentence) == LONGEST_SENTENCE or _ends_before(token, sentence, text)):
            yield sentence
            sentence = []
        sentence.append(token)
    if sentence:
        yield sentence


def _ends_before(token: Token, sentence: list[Token], text: str) -> bool:
    last, gap = sentence[-1], text[sentence[-1].end : token.start]
    if last.text not in _ENDS:
        # The lines of a list are sentences, and those of a wrapped paragraph are not.
        return "\n" in gap and not token.text[0].islower()
    # The stops of "Amazon.com", "Inc. earned" and "approx. 5" end nothing.
    follows_word = len(sentence) > 1 and sentence[-2].end == last.start and sentence[-2].text.isalpha()
    if not (follows_word and last.text == "."):
        return True
    return not (token.text[0].islower() or (token.text[0].isdigit() and sentence[-2].text in _BEFORE_NUMBERS))
