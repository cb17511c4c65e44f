"""RAGTruth's two files, which hold all three of its tasks: finding them, and joining their rows.

The files may be gzipped. A copy in a dataset's own subfolder, such as ragtruth_qa/, comes before one in
ragtruth/. A copy is refused if a row is malformed, a source has no response, or a response has no source.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import factbench
from factbench import FactbenchError, Row

RELEASE = (
    "https://raw.githubusercontent.com/ParticleMedia/RAGTruth/"
    "c103204b9ce28d6bbad859304bf30de72b8ed8fe/dataset"
)
#: Each file's SHA-256 at that commit.
CHECKSUMS = {
    "source_info.jsonl": "0dffc26ea9f3c1c3d7c7e8336b56ef1646e3cec876edffcca3c9c624d12d578b",
    "response.jsonl": "e4c2e4ac24fff676d8984cc61c35d791612fadc58015335d97dd632375e18073",
}
_SHARED_FOLDER = "ragtruth"
_BOTH = " and ".join(CHECKSUMS)
_TASK_TYPES = ("QA", "Summary", "Data2txt")
_SPLITS = ("train", "test")


class Response(NamedTuple):
    text: str
    #: Whether people marked no span of it.
    is_supported: bool


@dataclass
class Source:
    row: Row
    number: int
    task_type: str
    #: Only its responses say which.
    split: str = ""
    #: By model.
    responses: dict[str, Response] = field(default_factory=dict)


def sources_of(dataset: str, folder: Path | None, url: str) -> list[Source]:
    """Of every task. One copy may serve the three datasets, so it is also looked for beside `folder`."""
    shared = factbench.DataFolder(_SHARED_FOLDER, folder and folder.parent / _SHARED_FOLDER)
    for own in (factbench.DataFolder(dataset, folder), shared):
        paths = [path for name in CHECKSUMS if (path := own.find(name, f"{name}.gz"))]
        if len(paths) == 1:
            raise FactbenchError(f"{paths[0].parent} must hold both {_BOTH}.")
        if paths:
            try:
                return _joined(*paths)
            except FactbenchError as error:
                raise FactbenchError(f"{error}\nThis copy is damaged. Take {_BOTH} from {RELEASE}") from error
    return _downloaded(url.rstrip("/"), shared)


def _downloaded(url: str, own: factbench.DataFolder) -> list[Source]:
    paths: list[Path] = []
    try:
        for name in CHECKSUMS:
            paths.append(factbench.download_url(f"{url}/{name}"))
        for path, (name, expected) in zip(paths, CHECKSUMS.items(), strict=True):
            if url == RELEASE and hashlib.sha256(path.read_bytes()).hexdigest() != expected:
                raise FactbenchError(f"{url}/{name} fails its checksum.")
        return _joined(*paths)
    except FactbenchError as error:
        cause = str(error)
        if len(paths) == len(CHECKSUMS):  # or a mirror's error page would stay in the cache for good
            for path in paths:
                path.unlink(missing_ok=True)
            cause += " This download has been deleted, so the next run fetches it again."
        raise own.unavailable(f"{cause} --set dataset.url=URL names a mirror.", _BOTH, "demo") from error


def _joined(source_file: Path, response_file: Path) -> list[Source]:
    """A file that is cut off between two lines shows in rows of the other that have no partner."""
    sources: dict[int, Source] = {}
    for row in _rows(source_file, ("source_id", "task_type", "source_info"), ("source",)):
        source = Source(row, _number(row), _one_of(row, "task_type", _TASK_TYPES))
        if sources.setdefault(source.number, source) is not source:
            raise FactbenchError(f"{row.where}: the source {source.number} is listed twice.")
    if not sources:
        raise FactbenchError(f"{source_file} is empty.")
    for row in _rows(response_file, ("source_id", "model", "labels", "split", "response")):
        if (number := _number(row)) not in sources:
            raise FactbenchError(f"{source_file} seems cut off: it lacks the source {number} of {row.where}.")
        _add_response(sources[number], row)
    if bare := [number for number, source in sources.items() if not source.responses]:
        raise FactbenchError(f"{response_file} seems cut off: it has no response to the source {bare[0]}.")
    return list(sources.values())


def _add_response(source: Source, row: Row) -> None:
    model, split, spans = row.text("model"), _one_of(row, "split", _SPLITS), row.items("labels")
    if not model:
        raise FactbenchError(f"{row.where}: the model is empty.")
    if spans is None:
        raise FactbenchError(f"{row.where}: the labels must be a list.")
    if model in source.responses:
        raise FactbenchError(f"{row.where}: {model[:60]} answers the source {source.number} twice.")
    if source.split not in ("", split):
        raise FactbenchError(f"{row.where}: the source {source.number} is in both train and test.")
    source.split = split
    source.responses[model] = Response(row.text("response"), not spans)


def _rows(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    return factbench.read_rows(path, {key: [key] for key in required}, {key: [key] for key in optional})


def _number(row: Row) -> int:
    text = row.text("source_id")
    if not text.isdecimal() or len(text) > 18:
        raise FactbenchError(f"{row.where}: the source_id must be a whole number, not {text[:40]!r}.")
    return int(text)


def _one_of(row: Row, key: str, known: Sequence[str]) -> str:
    if (text := row.text(key)) not in known:
        raise FactbenchError(f"{row.where}: the {key} must be {' or '.join(known)}, not {text[:40]!r}.")
    return text
