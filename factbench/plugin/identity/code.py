"""The hash of the code and data files that a plugin runs on.

It covers the package or file that defines the plugin, those of its base classes, and the package's data
files. It also covers the user's own modules that it imports, `factbench.nn` and `factbench.prose`. It leaves
out comments, docstrings, layout, a README, a licence, logs, hidden files and installed libraries.
"""

import ast
import hashlib
import importlib.metadata
import importlib.util
import os
import re
import sys
import warnings
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from factbench.plugin.identity import syntax
from factbench.support.digest import digest

#: The attribute that holds the hash of a class that has no file.
FIXED_HASH = "_code_hash"
#: The parts of factbench that do a plugin's work for it.
_SHARED = ("factbench.nn", "factbench.prose")
_DEEPEST_FOLDER = 3
_NO_INPUT = re.compile(r"\..*|__pycache__|(README|LICEN[CS]E|CHANGELOG).*|.*(~|\.log|\.py[co]|\.db(-.*)?)")


class _Unit(NamedTuple):
    """A top-level module or package."""

    hash: str
    imports: frozenset[str]
    #: Its Python files, as they are.
    sources: tuple[bytes, ...]


def code_hash(plugin: type) -> str:
    """Covers the packages of a plugin and its base classes, and the user's own modules that they import."""
    return vars(plugin).get(FIXED_HASH) or _hash_of(_homes(plugin))


def module_hash(name: str) -> str | None:
    """That of the user's own package that a module is in, as it is on disk now; or that of a shared part."""
    unit = _unit_behind(name)
    return unit and (_unit(unit) if unit in _SHARED else _read_unit(unit)).hash


def is_users_own(module: str) -> bool:
    """Whether it is no library's. A notebook's or a script's is the user's own."""
    name = module.partition(".")[0]
    return name == "__main__" or name not in sys.modules or _is_users_own(name)


def code_hashes(plugin: type) -> tuple[str, ...]:
    """Its code's hash, and then those under which the same results may be stored."""
    own, home = code_hash(plugin), sys.modules.get(plugin.__module__.partition(".")[0])
    listed = getattr(home, syntax.EQUIVALENT_CODE, ())
    # A list that lacks the present hash was written for other code, and vouches for nothing.
    equivalent = listed if own in listed else ()
    older = [] if FIXED_HASH in vars(plugin) else _hashes_of_bytes(_homes(plugin))
    return tuple(dict.fromkeys([own, *equivalent, *older]))


def _homes(plugin: type) -> frozenset[str]:
    packages = {base.__module__.partition(".")[0] for base in plugin.__mro__}
    return frozenset(packages - {"factbench", *sys.stdlib_module_names})


@cache
def _hash_of(homes: frozenset[str]) -> str:
    found, waiting = {}, set(homes)
    while waiting:
        found[name] = unit = _unit(name := waiting.pop())
        waiting |= set(filter(None, map(_unit_behind, unit.imports))) - found.keys()
    return digest(sorted(unit.hash for unit in found.values()))


@cache
def _hashes_of_bytes(homes: frozenset[str]) -> list[str]:
    """Databases of schema 0002 and before know code by these: its files' hash, and a single file's."""
    sources = [source for name in sorted(homes) for source in _unit(name).sources]
    whole = digest([hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest() for source in sources])
    return [whole, digest(sources[0].hex())[:12]] if len(sources) == 1 else [whole]


def _unit_behind(imported: str) -> str | None:
    if (part := ".".join(imported.split(".")[:2])) in _SHARED:
        return part
    name = imported.partition(".")[0]
    return name if _is_users_own(name) else None


@cache
def _is_users_own(name: str) -> bool:
    """Not a library, whose every upgrade would otherwise start new rows."""
    if name in ("", "factbench", "__main__", *sys.stdlib_module_names):
        return False
    places = _places(name)
    if not places or {"site-packages", "dist-packages"} & set(places[0].parts):
        return False
    return not any(importlib.metadata.distributions(name=name))


def _places(name: str) -> list[Path]:
    """A package's folders, or a module's file."""
    if name in _SHARED:
        return [Path(__file__).parents[2] / name.partition(".")[2]]
    if module := sys.modules.get(name):
        found = vars(module).get("__path__") or [vars(module).get("__file__")]
    else:
        spec = importlib.util.find_spec(name)
        found = (spec.submodule_search_locations or [spec.origin]) if spec else []
    return [Path(place) for place in found if place and Path(place).exists()]


@cache
def _unit(name: str) -> _Unit:
    """As it was when first asked for, which is as near as can be to the code that was loaded."""
    return _read_unit(name)


def _read_unit(name: str) -> _Unit:
    files: dict[str, Path] = {}
    for place in _places(name):
        files |= _files_in(place) if place.is_dir() else {"": place}
    sources = {key: path.read_bytes() for key, path in files.items() if not key or path.suffix == ".py"}
    trees = {key: tree for key, source in sources.items() if (tree := _parsed(source))}
    if "" in trees:  # a single file shares its folder with other things
        files |= _files_named(syntax.strings_read(trees[""]), files[""])
    reads_docstrings = any(b"__doc__" in source or b"getdoc" in source for source in sources.values())
    content = {
        key: syntax.essence(trees[key], reads_docstrings) if key in trees else _file_hash(path)
        for key, path in files.items()
    }
    imported = frozenset(module for tree in trees.values() for module in syntax.imports(tree))
    return _Unit(digest(content), imported, tuple(sources.values()))


def _files_in(folder: Path) -> dict[str, Path]:
    named = {path.relative_to(folder): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {
        key.as_posix(): path for key, path in named.items() if not any(map(_NO_INPUT.fullmatch, key.parts))
    }


def _files_named(strings: Iterable[str], module: Path) -> dict[str, Path]:
    """The files that these strings spell, alone or with folders, beside the module or here."""
    parts = sorted({part for text in strings for part in (text, text.strip("/")) if 0 < len(part) < 300})
    found = {f"*{part}": Path(f"{module.with_suffix('')}{part}") for part in parts if part.startswith(".")}
    folders = {"": module.parent, "./": Path()}
    # Unlike those of Path, these tests do not fail on a string that can be no file's name.
    for _ in range(_DEEPEST_FOLDER):
        paths = {start + part: folder / part for start, folder in folders.items() for part in parts}
        found |= paths
        folders = {f"{key}/": path for key, path in paths.items() if path.name and os.path.isdir(path)}  # noqa: PTH112
    files = {path.resolve(): key for key, path in reversed(found.items()) if os.path.isfile(path)}  # noqa: PTH113
    return {
        key.removeprefix("./"): path
        for path, key in files.items()
        if path != module and not _NO_INPUT.fullmatch(path.name)
    }


def _parsed(source: bytes) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError):  # a template, say, or a compiled module
        return None


def _file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
