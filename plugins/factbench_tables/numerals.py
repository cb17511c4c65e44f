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
#: Units that may be joined to a number. Other letters make a word of it, as in "76ers" and "3rd".
UNIT = r"(?:[kmc]?m|[km]?g|lbs?|oz|ft|mi|mph|ml|ms|min|hr?s?|pts|[kKMBx]|bn|[kKMGT][BW]h?)\b"
_DIGITS = re.compile(
    rf"(?P<minus>[-−–]|minus )?\+?[$€£]?(?P<digits>-?(?:(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?|\.\d+))"
    rf"(?: ?(?:%|{UNIT}))?",
    re.ASCII,
)
_SPELLINGS = {Decimal(value): word for word, value in _WORDS.items()}


@lru_cache(maxsize=1 << 16)
def value_of(text: str) -> Decimal | None:
    """The number that a cell or a phrase is, if it is one."""
    if match := _DIGITS.fullmatch(text):
        digits = Decimal(match["digits"].replace(",", ""))
        return digits.copy_negate() if match["minus"] else digits
    words = text.lower().split()
    sign = -1 if words[:1] == ["minus"] else 1
    words = words[sign < 0 :]
    value, end = read_words(words, 0)
    return Decimal(sign * value) if words == ["zero"] or (words and end == len(words)) else None


def spelt(text: str) -> str | None:
    """The number in one word, if there is such a word."""
    value = value_of(text)
    return None if value is None else _SPELLINGS.get(value)


def read_words(words: Sequence[str], start: int) -> tuple[int, int]:
    """The number that is spelt from `start` on, and where it ends: at `start` if there is none."""
    total = group = 0
    room, at = 100, start  # a word below `room` can still be added
    while at < len(words):
        joined = words[at] == {10: "-", 100: "and"}.get(room) and start < at < len(words) - 1
        word = words[at + joined]
        if _WORDS.get(word, room) < room:
            group += _WORDS[word]
            room = 10 if word in _TENS else 0
        elif word == "hundred" and 0 < group < 100 and not joined:
            group, room = 100 * group, 100
        elif word == "thousand" and group and not (total or joined):
            total, group, room = 1000 * group, 0, 100
        else:
            break
        at += 1 + joined
    return total + group, at
