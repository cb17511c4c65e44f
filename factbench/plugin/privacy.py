"""Keeping secrets out of the database, and prompts, paths and addresses out of what is published.

A value that is withheld gives way to a short hash of it, so that equal values stay equal.

A relative path of one or two words, such as models/judge, looks like a model's name and is kept.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import PureWindowsPath
from typing import Any

from factbench.plugin.options import as_typed
from factbench.plugin.signatures import PART, split_signature
from factbench.support.digest import digest

_WITHHELD = re.compile(r"withheld-[0-9a-f]{12}")
#: A secret has no hash, which would let a weak one be guessed.
_SECRET = "withheld-000000000000"
_SECRET_NAME = re.compile(
    r"(^|[\W_])(api[\W_]?key|secret([\W_]?key)?|passw(or)?d|passphrase|pwd|authorization|credentials?"
    r"|(access|auth|api|hf|bearer)[\W_]?(token|key))$",
    re.IGNORECASE,
)
#: Such an option may as well hold a word, so it is a secret only if its value looks like one.
_KEY_NAME = re.compile(r"(^|[\W_])(key|token)$", re.IGNORECASE)
_KEY = re.compile(r"(?=.*\d)\S{16,}|(sk|pk|hf|gsk|ghp)[-_]\S+")
_PRIVATE_NAME = re.compile(
    r"(^|[\W_])(keys?|token|auth|pass|login|user|url|host|server|endpoint|address|prompt|template|path|file|folder|dir"
    r"|body|headers?)(:|$)",
    re.IGNORECASE,
)
#: Such as f1, gpt-4o@2024, llama3:8b or google/flan-t5-base.
_NAME = re.compile(r"\w[\w.+@-]*(/\w[\w.+@-]*)?(:(?!\d+$)\w[\w.-]*)?", re.ASCII)
#: A file's or a host's ending, a numeric address, or the look of a key.
_NO_NAME = re.compile(r"\.[A-Za-z]{2,}(:|/|$)|\d+(\.\d+){3}|^(sk|pk|hf|gsk|ghp)[-_]|[^\W_]{24}")
_NUMBER_OR_NOTHING = re.compile(r"-?[\d.]{1,20}(e[-+]?\d+)?|")
#: Provenance that factbench fills with hashes of its own.
_HASH_NAMES = ("checkpoint", "trained_on", "commit")
_PLACE = re.compile(
    r"""(?<![^\s'"(=])(~|\.{1,2}|[A-Za-z]:)?[/\\][^\s'"]+|(?<![^\s'"(=])[^\s'"/\\]*[/\\][^\s'"/\\]*[/\\][^\s'"]*"""
)


def is_withheld(value: Any) -> bool:
    """Whether it is, or holds, what stands for a withheld value."""
    return bool(_WITHHELD.search(as_typed(value)))


def without_secrets(value: Any, name: str = "") -> Any:
    """A JSON value, less whatever in it is named like a key or a password."""
    if _is_secret(name, value):
        return _SECRET
    if isinstance(value, dict):
        return {key: without_secrets(item, key) for key, item in value.items()}
    return [without_secrets(item) for item in value] if isinstance(value, list) else value


def public_value(name: str, value: Any) -> Any:
    """An option's value if it is a number, a switch or a short name, such as a model's."""
    if not isinstance(value, str | list | dict) or value in ("", "null", "true", "false", "{}", [], {}):
        return value
    if _is_secret(name, value):
        return _SECRET
    if _PRIVATE_NAME.search(name):
        return _withheld(value)
    text = as_typed(value)
    is_hash = name.endswith(_HASH_NAMES) and text.isalnum()
    parts = text[1:-1].split(",") if text.startswith("[") else text.split("|")
    return value if is_hash or all(map(_is_plain, parts)) else _withheld(value)


def public_values(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: public_value(name, value) for name, value in values.items()}


def public_note(name: str, value: Any) -> Any:
    """Unlike an option, a note keeps the figures that are nested in it."""
    if isinstance(value, dict) and not _PRIVATE_NAME.search(name):
        return {public_message(key): public_note(key, item) for key, item in value.items()}
    return value if name == "processor" else public_value(name, value)


@lru_cache(4096)
def public_signature(signature: str) -> str:
    own, judge = split_signature(signature)
    shown = PART.sub(lambda part: f"|{part[1]}:{public_value(part[1], part[2])}", own)
    return f"{shown}|judge:({public_signature(judge)})" if judge else shown


def public_message(message: str) -> str:
    """Without paths and addresses, and without the error that it ends in, which may quote an example."""
    return _PLACE.sub(lambda place: _withheld(place[0]), message.partition(" First error: ")[0])


def file_name(path: str) -> str:
    return PureWindowsPath(path).name  # which knows both kinds of slash


def _is_secret(name: str, value: Any) -> bool:
    if not value or not isinstance(value, str | list | dict):
        return False
    return bool(_SECRET_NAME.search(name) or (_KEY_NAME.search(name) and _KEY.fullmatch(as_typed(value))))


def _is_plain(text: str) -> bool:
    if _NO_NAME.search(text):
        return bool(re.fullmatch(r"[0-9a-f]{40}", text))  # a commit
    return bool(_NUMBER_OR_NOTHING.fullmatch(text) or _NAME.fullmatch(text))


def _withheld(value: Any) -> str:
    text = as_typed(value)
    return text if _WITHHELD.fullmatch(text) else f"withheld-{digest(text)[:12]}"
