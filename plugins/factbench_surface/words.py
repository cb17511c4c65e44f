"""Words in any script. Where a script has no spaces, each character counts as one."""

import re
import unicodedata
from collections.abc import Sequence

import regex

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_WORD = rf"{_UNSPACED}|[[\p{{L}}\p{{N}}\p{{M}}]--{_UNSPACED}]+"
_WORDS = regex.compile(_WORD, regex.V1)
_ASCII_WORDS = re.compile("[a-z0-9]+")
_TOKENS = regex.compile(rf"{_WORD}|\S", regex.V1)
_SPACED = regex.compile(rf"{_UNSPACED}|[\S--{_UNSPACED}]+", regex.V1)


def words(text: str) -> list[str]:
    """Runs of letters and digits in lower case. On ASCII text these are rouge-score's tokens."""
    if text.isascii():  # several times as fast
        return _ASCII_WORDS.findall(text.lower())
    return _WORDS.findall(unicodedata.normalize("NFC", text.lower()))


def tokens(text: str) -> list[str]:
    """Words and punctuation marks, in lower case."""
    return _TOKENS.findall(unicodedata.normalize("NFC", text.lower()))


def count_words(text: str) -> int:
    """As a word processor counts: what stands between spaces."""
    return len(_SPACED.findall(text))


def ngrams(items: Sequence[str], n: int) -> list[tuple[str, ...]]:
    return [tuple(items[start : start + n]) for start in range(len(items) - n + 1)]


def is_mostly_unspaced(texts: Sequence[str]) -> bool:
    sample = " ".join(text[:200] for text in texts[:1000])
    return 2 * len(regex.findall(_UNSPACED, sample)) > len(words(sample))
