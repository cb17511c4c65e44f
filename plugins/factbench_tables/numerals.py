"""Numbers in digits and in English words."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

_SMALL = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORDS = dict(zip((*_SMALL, *_TENS), (*range(1, 20), *range(20, 100, 10)), strict=True))
_SCALES = {"hundred": 100, "thousand": 1000}
_DIGITS = re.compile(r"[$€£]?(-?(?:(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)) ?%?", re.ASCII)
_SPELLINGS = {Decimal(value): word for word, value in _WORDS.items()}


@lru_cache(maxsize=1 << 16)
def value_of(text: str) -> Decimal | None:
    """The number that a cell or a phrase is, if it is one."""
    if match := _DIGITS.fullmatch(text):
        return Decimal(match[1].replace(",", ""))
    words = text.split()
    value, end = read_words(words, 0)
    return Decimal(value) if words and end == len(words) else None


def spelt(text: str) -> str | None:
    """The number in one word, if there is such a word."""
    value = value_of(text)
    return None if value is None else _SPELLINGS.get(value)


def read_words(words: Sequence[str], start: int) -> tuple[int, int]:
    """The number that is spelt from `start` on, and where it ends: at `start` if there is none."""
    total = group = 0
    room, at = 100, start  # a word below `room` can still be added
    while at < len(words):
        hyphen = room == 10 and words[at] == "-" and at + 1 < len(words)
        word = words[at + hyphen]
        if _WORDS.get(word, room) < room:
            group += _WORDS[word]
            room = 10 if word in _TENS else 0
        elif word == "hundred" and group < 100 and not hyphen:
            group, room = (group or 1) * _SCALES[word], 100
        elif word == "thousand" and not total and not hyphen:
            total, group, room = (group or 1) * _SCALES[word], 0, 100
        else:
            break
        at += 1 + hyphen
    return total + group, at
