"""Which rows of a log answer the same question, whatever each system retrieved for it.

Stored runs are paired by these hashes, so they must never change.

A question pairs rows if each system had one source for it, or up to 10 different sets of passages. Letter
case and spacing do not count, and references do. Any other row is paired by its source, or by its id if that
pairs more rows of the log.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import median_high

from factbench.data.logs import Entry
from factbench.plugin.hashing import example_hash
from factbench.plugin.own_examples import TURN
from factbench.support.digest import digest

#: A question that one system was asked of more sources is an instruction, such as "Sum this up".
_MOST_SOURCES = 10


def paired(entries: Sequence[Entry]) -> list[Entry]:
    """The same, with their examples' `pairing`. An id alone will not do: tomorrow's log may use it again."""
    by_question = defaultdict(list)
    for index, entry in enumerate(entries):
        words = unicodedata.normalize("NFC", entry.example.question).casefold().split()
        by_question[" ".join(words), *sorted(entry.example.references)].append(index)
    found = list(entries)
    for asked, indices in by_question.items():
        alike = [entries[index] for index in indices]
        for index, entry, key in zip(indices, alike, _keys(asked, alike), strict=True):
            found[index] = entry._replace(example=replace(entry.example, pairing=key))
    return found


def skipped(own: Counter[str], theirs: Counter[str]) -> int:
    """How many of their rows it lacks. Both count rows by question.

    A repeat is missed only up to its own usual number, as it may just have been sampled less often.
    """
    usual = median_high(own.values())
    return sum(max(min(count, usual) - own[question], 0) for question, count in theirs.items())


def _keys(asked: Sequence[str], alike: Sequence[Entry]) -> Sequence[str | None]:
    """None pairs a row by its source, as in any dataset."""
    given = {(entry.system, entry.example.source) for entry in alike}
    most_sources = max(Counter(system for system, _ in given).values())
    is_retrieved = all(entry.example.passages or not entry.example.source for entry in alike)
    if asked[0] and most_sources <= (_MOST_SOURCES if is_retrieved else 1):
        return _in_turn(asked, alike)
    sources = [example_hash(entry.example) for entry in alike]
    ids = [entry.id for entry in alike]
    if not all(ids) or _matches(alike, ids) <= _matches(alike, sources):
        return [None] * len(alike)
    of_id = defaultdict(set)
    for name, source in zip(ids, sources, strict=True):
        of_id[name].add(source)
    return [digest(["id", name, sorted(of_id[name])]) for name in ids]


def _in_turn(asked: Sequence[str], alike: Sequence[Entry]) -> list[str]:
    """A system's second answer to a question meets the others' second."""
    turns: Counter[str] = Counter()
    keys = [digest(["question", asked, 1])] * len(alike)
    for index in sorted(range(len(alike)), key=lambda n: (alike[n].id, alike[n].example.source)):
        turns[system := alike[index].system] += 1
        if turns[system] > 1:
            keys[index] += f"{TURN}{turns[system]}"
    return keys


def _matches(entries: Sequence[Entry], keys: Sequence[str]) -> int:
    """How often a key is also another system's."""
    return len({(entry.system, key) for entry, key in zip(entries, keys, strict=True)}) - len(set(keys))
