"""Hashes of values, examples and code. Stored results depend on them, so they must never change."""

import hashlib
import json
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from factbench.records import Example


def digest(value: Any) -> str:
    """128 bits, in hex, of a JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()[:32]


def source_hash(example: Example) -> str:
    return digest([example.source, sorted(example.records)])


def example_hash(example: Example) -> str:
    """Covers what a score depends on: not the id, nor the order of the references."""
    return digest([source_hash(example), sorted(example.references)])


def board_hash(examples: Iterable[Example]) -> str:
    return digest(sorted(map(example_hash, examples)))


def training_hash(examples: Iterable[Example]) -> str:
    """Covers all that `fit` sees, in order."""
    running = hashlib.sha256()
    for e in examples:
        running.update(json.dumps([e.id, e.source, e.references, e.labelled, e.records, e.group]).encode())
    return running.hexdigest()[:32]


def code_hash(plugin: type) -> str:
    """Covers the packages that define a plugin and its base classes, and `factbench.nn` if they name it."""
    packages = {base.__module__.partition(".")[0] for base in plugin.__mro__}
    return _packages_hash(frozenset(packages - {"factbench", *sys.stdlib_module_names}))


@cache
def _packages_hash(packages: frozenset[str]) -> str:
    code = []
    for name in sorted(packages):
        module = sys.modules[name]
        if hasattr(module, "__path__"):
            code += [text for folder in module.__path__ for text in _sources(Path(folder))]
        elif getattr(module, "__file__", None):
            code.append(Path(str(module.__file__)).read_bytes())
    if any(b"factbench.nn" in text or b"factbench import nn" in text for text in code):
        code += _sources(Path(__file__).with_name("nn"))
    return digest([hashlib.sha256(text.replace(b"\r\n", b"\n")).hexdigest() for text in code])


def _sources(folder: Path) -> list[bytes]:
    return [path.read_bytes() for path in sorted(folder.rglob("*.py"))]
