"""Scoring a log: a run for each of its systems, on all that the system answered."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_
from pathlib import Path
from typing import NamedTuple

from factbench.data.file_dataset import HELD
from factbench.data.logs import Entry, LogFile, log_file
from factbench.data.questions import paired, skipped
from factbench.data.readers.files import format_of
from factbench.data.readers.objects import HeldTable, Origin, Table
from factbench.data.splits import Selection, Splits, StrPath
from factbench.pipeline.gates import Gates, Limit
from factbench.pipeline.given_outputs import check_name, is_a_name
from factbench.pipeline.place import Place
from factbench.pipeline.running import OutputsScorer
from factbench.pipeline.scoring_plan import Defaults, ScoringRequest, Wishes
from factbench.pipeline.settings import Settings, checked_seed
from factbench.plugin import options
from factbench.plugin.own_examples import board_key, question_of, unit_of
from factbench.plugin.values import Example
from factbench.support.digest import digest
from factbench.support.errors import UsageError, unknown
from factbench.support.progress import Reporter
from factbench.support.text import counted, storable

Systems = Mapping[str, Sequence[Entry]]


@dataclass(frozen=True)
class GivenLog:
    log: StrPath | Table
    #: Picks one of several systems, or else names the only one.
    name: str | None
    seed: int | None
    limit: int | None


class LogRuns(NamedTuple):
    ids: list[int]
    #: What each is to be held to.
    limits: list[Limit]
    warnings: list[str]


def score_log(given: GivenLog, wishes: Wishes, gates: Gates, place: Place) -> LogRuns:
    """The whole log and all options are checked before the first run starts."""
    settings = Settings(wishes.options)
    settings.refuse_system_options("score")
    seed = None if given.seed is None else checked_seed(given.seed)
    limit = options.whole_number("--limit", given.limit or 0, 0)
    if given.name is not None:
        check_name(given.name)
    origin, typed = _origin(given.log)
    file: LogFile = options.create(log_file(origin), settings.dataset, prefix="dataset.")
    splits = Splits(file)
    request = ScoringRequest(place.registry, Defaults.of(file), settings, wishes.metrics, wishes.judge)
    systems = _limited(_by_system(paired(file.entries(given.name is not None)), given.name, origin), limit)
    if given.name is not None and given.name not in systems:
        raise unknown("system in this log", given.name, systems)
    chosen = {name: own for name, own in systems.items() if given.name in (None, name)}
    plan = request.applied_to([entry.example for own in chosen.values() for entry in own], 1, lambda: splits)
    limits, reporter = gates.limits(plan), Reporter()

    questions = {name: Counter(board_key(entry.example) for entry in own) for name, own in systems.items()}
    for warning in (warnings := list(_of_different_questions(questions))):
        reporter.warn(warning)
    if differing := _with_different_sources(chosen):
        reporter.say(
            f"The systems had different sources for {counted(differing, 'question')}. "
            "Each output is judged against its own."
        )
    batch = digest(sorted((name, sorted(own.items())) for name, own in questions.items()))
    asked = {name: Counter(map(question_of, own.elements())) for name, own in questions.items()}
    scorer, ids = OutputsScorer(typed or HELD, splits, plan, 1, place), []
    for name, own in chosen.items():
        reporter.say(f"Scoring {counted(len(own), 'output')} of {name}.")
        examples: list[Example] = [entry.example for entry in own]
        selection = Selection(file.default_split, limit, examples, examples, examples)
        how = {"outputs": typed, "log": {"batch": batch, "skipped": _skipped(asked[name], asked)}}
        texts: list[tuple[str, ...]] = [(entry.output,) for entry in own]
        ids.append(scorer.record(name, selection, texts, seed, how, [entry.label for entry in own]))
    return LogRuns(ids, limits, warnings)


def _origin(log: StrPath | Table) -> tuple[Origin, str]:
    """With its path as it was typed, if it has one."""
    if not isinstance(log, str | os.PathLike):
        return HeldTable.of(log, "The log"), ""
    if not (path := Path(log).expanduser()).is_file():
        raise UsageError(f"There is no file {path}. For a dataset's outputs, use --dataset and --outputs.")
    return path, os.fspath(log)


def _limited(systems: Systems, limit: int) -> Systems:
    """The same questions of every system. One that has none of them gets some of its own."""
    if not limit:
        return systems
    units = {name: [unit_of(entry.example) for entry in own] for name, own in systems.items()}
    common = set(sorted({unit for own in units.values() for unit in own})[:limit])
    limited = {}
    for name, own in units.items():
        kept = common.intersection(own) or set(sorted(set(own))[:limit])
        limited[name] = [entry for entry, unit in zip(systems[name], own, strict=True) if unit in kept]
    return limited


def _by_system(entries: Sequence[Entry], name: str | None, origin: Origin) -> Systems:
    found = defaultdict(list)
    for entry in entries:
        found[entry.system].append(entry)
    if name is not None and len(found) == 1:
        return {name: entries}
    stem = _stem(origin) if isinstance(origin, Path) else HELD
    named = {_findable(system or stem, "system" if system else "log"): own for system, own in found.items()}
    if len(named) < len(found):
        raise UsageError(
            f"{origin} has a system N and a system-N, whose runs would have one name. Rename one."
        )
    return named


def _stem(path: Path) -> str:
    name = path.name[: -len(".gz")] if path.name.lower().endswith(".gz") else path.name
    return name[: len(name) - len(format_of(path))]


def _findable(name: str, prefix: str) -> str:
    """A number would stand for a run's id."""
    return storable(name if is_a_name(name) else f"{prefix}-{name}")


def _skipped(own: Counter[str], questions: Mapping[str, Counter[str]]) -> int:
    """How many questions it lacks, of systems that have most of its own. Others just served other traffic."""
    alike = (other for other in questions.values() if 2 * len(own & other) >= len(own))
    return skipped(own, reduce(or_, alike))


def _of_different_questions(questions: Mapping[str, Counter[str]]) -> Iterator[str]:
    shared = reduce(and_, questions.values())
    if any(own != shared for own in questions.values()):
        counts = ", ".join(f"{name} {own.total():,}" for name, own in questions.items())
        outcome = f"They share {shared.total():,}" if shared else "No question has an answer from all"
        yield (
            f"The systems answered different questions: {counts}. {outcome}. Each run is scored on all its "
            "outputs, and runs are compared only on the questions that they share."
        )


def _with_different_sources(systems: Systems) -> int:
    sources = defaultdict(set)
    for entry in (entry for own in systems.values() for entry in own if entry.example.pairing):
        sources[entry.example.pairing].add(entry.example.source)
    return sum(len(own) > 1 for own in sources.values())
