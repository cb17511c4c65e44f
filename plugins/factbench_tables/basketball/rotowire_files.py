"""Finding a split of RotoWire: as a file or an archive in the user's folder, else by download."""

import gzip
import json
import tarfile
import zlib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

import factbench

_ARCHIVE = "rotowire.tar.bz2"
_STEMS = {"train": ("train",), "validation": ("valid", "validation", "dev"), "test": ("test",)}
_SPLIT_OF = {f"{stem}.json": split for split, stems in _STEMS.items() for stem in stems}
_UNREADABLE = (OSError, EOFError, zlib.error, tarfile.TarError)


def read_games(split: str, folder: Path | None, url: str) -> tuple[str, list[Any]]:
    """The name of the split's file, for messages, and its games, not yet checked."""
    place, content = _find(split, folder, url)
    try:
        games = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise factbench.FactbenchError(f"{place} is not JSON ({error}). Copy it again.") from error
    if not isinstance(games, list) or not games:
        raise factbench.FactbenchError(
            f"{place} holds no games. It must be a JSON list, with an object a game."
        )
    return place, games


def _find(split: str, folder: Path | None, url: str) -> tuple[str, bytes]:
    own = factbench.DataFolder("rotowire", folder)
    if path := own.find(*(stem + suffix for stem in _STEMS[split] for suffix in (".json", ".json.gz"))):
        return str(path), _read(path)
    archive = own.find(_ARCHIVE)
    try:
        return _from_archive(archive, split) if archive else _downloaded(url, split)
    except factbench.FactbenchError as error:
        raise own.unavailable(
            f"{error} --set dataset.url=URL names a mirror.",
            f"a whole {_ARCHIVE}, or {_STEMS[split][0]}.json with the other splits,",
            stand_in="demo_games",
        ) from error


def _read(path: Path) -> bytes:
    try:
        content = path.read_bytes()
        return gzip.decompress(content) if path.suffix.lower() == ".gz" else content
    except _UNREADABLE as error:
        raise factbench.FactbenchError(f"Cannot read {path} ({error}). Copy it again.") from error


def _downloaded(url: str, split: str) -> tuple[str, bytes]:
    archive = factbench.download_url(url)
    try:
        return _from_archive(archive, split)
    except factbench.FactbenchError as error:
        archive.unlink(missing_ok=True)
        raise factbench.FactbenchError(
            f"{error} This download has been deleted, so the next run fetches it again."
        ) from error


def _from_archive(archive: Path, split: str) -> tuple[str, bytes]:
    try:
        status = archive.stat()
        members = _members(archive, (status.st_mtime_ns, status.st_size))
    except _UNREADABLE as error:
        raise factbench.FactbenchError(f"{archive} is cut off, damaged or no tar archive.") from error
    if split not in members:
        raise factbench.FactbenchError(f"{archive} has no {_STEMS[split][0]}.json.")
    name, content = members[split]
    return f"{name} in {archive}", content


@lru_cache(maxsize=1)
def _members(archive: Path, state: tuple[int, int]) -> Mapping[str, tuple[str, bytes]]:
    """All splits in one pass, since bzip2 is slow and cannot seek. `state` tells a replaced file."""
    members = {}
    with tarfile.open(archive) as tar:
        for member in tar:
            split = _SPLIT_OF.get(PurePosixPath(member.name).name.lower())
            if split and member.isfile() and (file := tar.extractfile(member)):
                members[split] = (member.name, file.read())
    return members
