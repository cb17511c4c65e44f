"""What can go wrong with any input file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from factbench.errors import FactbenchError

MOST_BYTES = 4 << 30
MOST_CHARACTERS = 1_000_000


@contextmanager
def reading(path: Path, encoding: str) -> Iterator[None]:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise FactbenchError(f"{path} is over the limit of {MOST_BYTES >> 30} GiB. Split it.")
        yield
    except UnicodeError as error:
        raise FactbenchError(
            f"{path} is not {encoding.removesuffix('-sig').upper()} text. Save it as UTF-8; for a dataset "
            "of your own you can instead name its encoding, as in --set dataset.encoding=cp1252 or utf-16."
        ) from error
    except OSError as error:
        raise FactbenchError(f"Cannot read {path}: {error.strerror or error}.") from error
