"""What can go wrong with any input file."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from factbench.errors import FactbenchError, UsageError

MOST_BYTES = 4 << 30
MOST_CHARACTERS = 1_000_000
MOST_IN_A_LINE = 20 * MOST_CHARACTERS


class WrongEncoding(FactbenchError):
    pass


def format_of(path: Path) -> str:
    """The suffix, or that before .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def checked_encoding(name: str) -> str:
    """UTF-8 may begin with a byte order mark."""
    try:
        "".encode(name)
    except LookupError as error:
        raise ValueError(f"{name!r} is not a text encoding.") from error
    return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name


@contextmanager
def encoding_flag(path: Path, name: str) -> Iterator[str]:
    """For a file whose encoding --encoding names."""
    try:
        codec = checked_encoding(name)
    except ValueError as error:
        raise UsageError(f"--encoding: {error}") from error
    try:
        yield codec
    except WrongEncoding as error:
        raise FactbenchError(
            f"{path} is not {name.upper()} text. Save it as UTF-8, or name its encoding: --encoding cp1252 "
            "for Excel's plain CSV in the West, or utf-16 for its Unicode text and for PowerShell's."
        ) from error


def open_text(path: Path, encoding: str) -> TextIO:
    return gzip.open(path, "rt", encoding=encoding) if is_gzipped(path) else path.open(encoding=encoding)


def lines_of(file: TextIO, path: Path) -> Iterator[str]:
    """An endless line is refused before it fills the memory."""
    for number, line in enumerate(iter(lambda: file.readline(MOST_IN_A_LINE + 1), ""), 1):
        if len(line) > MOST_IN_A_LINE:
            raise FactbenchError(
                f"{path}, line {number}: it is over the limit of {MOST_IN_A_LINE:,} characters. "
                "Give each row a line of its own."
            )
        yield line


@contextmanager
def reading(path: Path, encoding: str) -> Iterator[None]:
    try:
        if _size(path) > MOST_BYTES:
            raise FactbenchError(f"{path} is over the limit of {MOST_BYTES >> 30} GiB. Split it.")
        yield
    except UnicodeError as error:
        raise WrongEncoding(
            f"{path} is not {encoding.removesuffix('-sig').upper()} text. Save it as UTF-8; for a dataset "
            "of your own you can instead name its encoding, as in --set dataset.encoding=cp1252 or utf-16."
        ) from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FactbenchError(f"{path} is cut off, damaged or no gzip file. Copy it again.") from error
    except OSError as error:
        raise FactbenchError(f"Cannot read {path}: {error.strerror or error}.") from error


def _size(path: Path) -> int:
    """Unpacked, and counted no further than the limit."""
    if not is_gzipped(path):
        return path.stat().st_size
    with gzip.open(path) as file:
        return file.seek(MOST_BYTES + 1)
