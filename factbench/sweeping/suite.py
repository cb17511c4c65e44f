"""Reading a suite: a TOML file whose blocks each cross systems, datasets and seeds.

Blocks that differ only in their judge or metrics make one run, which gets all their scores. The first judge
is the one that a system sees. The options of `set_for` are checked only when their preset is in force.
"""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from factbench.pipeline.run_plan import Request
from factbench.plugin.contract import Dataset, Generator
from factbench.plugin.options import DEFAULT_PRESET, PRESETS
from factbench.plugin.registry import Registry
from factbench.support.errors import UsageError, unknown

MOST_BYTES = 1_000_000
MOST_RUNS = 10_000
_PLURALS = {"system": "systems", "dataset": "datasets", "seed": "seeds", "metric": "metrics"}
#: How many names follow each in a key of `--set`.
_PARTS = {"judge": 1, "rerank": 1, "dataset": 1, "metric": 2}
_SCORING = ("judge.", "metric.")

T = TypeVar("T")
Table = TypeVar("Table", bound="_Scoring")
Several = Annotated[list[T], BeforeValidator(lambda given: given if isinstance(given, list) else [given])]


class _Scoring(BaseModel):
    model_config = ConfigDict(strict=True)

    metrics: Several[str] = []
    judge: str | None = None
    set: dict[str, Any] = {}


class _Block(_Scoring):
    systems: Several[str] = []
    datasets: Several[str] = []
    seeds: Several[Annotated[int, Field(ge=0, lt=2**63)]] = [1]
    preset: str = DEFAULT_PRESET
    rerank: str | None = None
    candidates: int | None = None
    split: str | None = None
    limit: int | None = None
    samples: int | None = None
    set_for: dict[str, dict[str, Any]] = {}
    also_score: Several[dict[str, Any]] = []


class Entry(NamedTuple):
    #: The block, for messages.
    where: str
    request: Request
    seeds: list[int]


def read_suite(path: Path, registry: Registry, preset: str | None = None) -> list[Entry]:
    """`preset` replaces that of every block."""
    top = _parsed(path)
    tables = top.pop("runs", None)
    if tables is not None and not (isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
        raise UsageError(f"{path}: begin each block of runs with [[runs]], in double brackets.")
    shared = _validated(_Block, top, str(path))
    places = {f"{path}, [[runs]] block {n}": table for n, table in enumerate(tables or (), 1)}
    entries: list[Entry] = []
    runs = 0
    for where, table in (places or {str(path): {}}).items():
        own = _validated(_Block, table, where)
        block = shared.model_copy(update=own.model_dump(exclude_unset=True))
        for key in ("systems", "datasets", "seeds"):
            if not getattr(block, key):
                raise UsageError(f"{where} names no {key}. Add a list of them, as {key} = [...].")
        runs += len(block.systems) * len(block.datasets) * len(block.seeds)
        if runs > MOST_RUNS:
            raise UsageError(f"{path} asks for over {MOST_RUNS:,} runs. Split it into several suites.")
        block.preset = preset or block.preset
        inherited = {key: value for key, value in _options(shared, block.preset) if _applies(key, own)}
        given = inherited | dict(_options(own, block.preset))
        plain = block.model_dump(include={field.name for field in fields(Request)})
        further = [_validated(_Scoring, one, f"{where}, also_score") for one in block.also_score]
        for system in block.systems:
            for dataset in block.datasets:
                request = Request(system, _located(dataset, path, registry), options=given, **plain)
                entries.append(Entry(where, request, block.seeds))
                entries += [Entry(where, _rescored(request, one, where), block.seeds) for one in further]
        _check_presets([*shared.set_for, *own.set_for], registry, where)
    return entries


def _options(block: _Block, preset: str) -> list[tuple[str, Any]]:
    return [*_flattened(block.set), *_flattened(block.set_for.get(preset, {}))]


def _applies(key: str, block: _Block) -> bool:
    """A metric's option above the blocks is not for a block that names other metrics."""
    return not (block.metrics and key.startswith("metric.")) or key.split(".")[1] in block.metrics


def _rescored(request: Request, scoring: _Scoring, where: str) -> Request:
    """The same run, with no metric or option of the first scoring."""
    own = dict(_flattened(scoring.set))
    for key in own:
        if not key.startswith(_SCORING):
            raise UsageError(f"{where}: also_score sets {key}, and takes judge.KEY and metric.NAME.KEY only.")
    kept = {key: value for key, value in request.options.items() if not key.startswith(_SCORING)}
    return replace(request, metrics=scoring.metrics, judge=scoring.judge or request.judge, options=kept | own)


def _parsed(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise UsageError(f"{path} has over {MOST_BYTES:,} bytes, too many for a suite. Split it.")
        return tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise UsageError(f"Cannot read the suite {path}: {error.strerror}. Name a TOML file.") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8, as TOML must be. Save it in that encoding.") from error
    except ValueError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from error
    except RecursionError as error:
        raise UsageError(f"{path} nests lists or tables hundreds deep. A suite needs three.") from error


def _validated(kind: type[Table], table: Mapping[str, Any], where: str) -> Table:
    named: dict[str, Any] = {}
    for typed, value in table.items():
        key = _PLURALS.get(typed.lower(), typed.lower())
        if key not in kind.model_fields:
            raise UsageError(
                f"{where}: {unknown('key', typed, [*kind.model_fields, *['runs'] * (kind is _Block)])} "
                "An option of a system goes in set = { ... }."
            )
        if key in named:
            raise UsageError(f"{where} gives {key} twice. Keep one.")
        named[key] = value
    try:
        return kind.model_validate(named)
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(f"{where}: {first['loc'][0]} has {first['input']!r}. {first['msg']}.") from error


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads judge.model as nested tables. Any deeper table is an option's value."""
    for name, value in table.items():
        part, *rest = (prefix + name).split(".")
        if isinstance(value, dict) and len(rest) < _PARTS.get(part, 0):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _located(dataset: str, suite: Path, registry: Registry) -> str:
    """A file is found from the suite's folder. Any other word stays, to be reported as a name."""
    path = suite.parent / Path(dataset).expanduser()
    if dataset in registry.names(Dataset) or not (
        dataset and (path.exists() or path.suffix or "/" in dataset)
    ):
        return dataset
    return f"./{path}" if str(path) in registry.names(Dataset) else str(path)


def _check_presets(names: list[str], registry: Registry, where: str) -> None:
    known = {*PRESETS, *(name for offer in registry.offers(Generator) for name in offer.plugin.presets)}
    for name in names:
        if name not in known:
            raise UsageError(f"{where}: {unknown('preset in set_for', name, known)}")
