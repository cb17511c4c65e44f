"""The examples worth reading: a run's worst, and those on which two runs differ most."""

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from statistics import fmean

from sqlalchemy.orm import Session

from factbench.checking.flagging import finding
from factbench.plugin.values import DEFAULT_THRESHOLD
from factbench.plugin.verdict_json import from_json
from factbench.results.types import Differences, Excerpt, ShownExample, ShownOutput, StoredVerdict
from factbench.store import Run, queries
from factbench.store.queries import Evaluated, by_content

SHOWN = 3
_AT_ONCE = 30_000  # SQLite binds at most 32,766 values
#: By position, one for each output.
Verdicts = Mapping[int, Sequence[StoredVerdict | None]]
Faults = Mapping[int, Sequence[str | None]]


def scored_support(verdict: StoredVerdict) -> float:
    """An output that makes no claim earns nothing in a run."""
    return verdict["support"] if verdict.get("makes_claim", True) else 0.0


def _is_unsupported(verdict: StoredVerdict, fault: str | None) -> bool:
    """A judge may also doubt a refusal. The metric's label then tells the two apart."""
    weakest = min((claim["support"] for claim in verdict["claims"]), default=verdict["support"])
    return weakest < DEFAULT_THRESHOLD and verdict.get("makes_claim", True) and fault in (None, "unsupported")


def least_supported(
    session: Session, run: Run, verdicts: Verdicts, faults: Faults, count: int
) -> list[Excerpt]:
    """Worst first, and at most one output of an example. A false claim is worse than a refusal."""

    def badness(verdict: StoredVerdict, position: int, sample: int) -> tuple[bool, float, int, int]:
        fault = faults[position][sample] if position in faults else None
        return not _is_unsupported(verdict, fault), scored_support(verdict), position, sample

    worst = (
        min(badness(verdict, position, sample) for sample, verdict in enumerate(given) if verdict)
        for position, given in verdicts.items()
    )
    chosen = [(position, sample) for *_, position, sample in heapq.nsmallest(count, worst)]
    return _excerpts(session, run, chosen, verdicts, faults)


def failed(session: Session, run: Run, verdicts: Verdicts, faults: Faults, count: int) -> list[Excerpt]:
    """The first outputs that have each label. The commonest label comes first."""
    by_label = defaultdict(list)
    for position, labels in faults.items():
        for sample, label in enumerate(labels):
            if label:
                by_label[label].append((position, sample))
    chosen = [one for alike in sorted(by_label.values(), key=len, reverse=True) for one in alike[:count]]
    return _excerpts(session, run, chosen, verdicts, faults)


def worst_outputs(
    session: Session, run: Run, metric: str, beside: Run | None = None, only_failing: bool = False
) -> list[Excerpt]:
    """Those that did most to fail a gate on `metric`, or to fall behind the run `beside`."""
    verdicts = queries.verdicts(session, run)
    faults = queries.faults(session, run, metric)
    merits = _merits(verdicts, faults)
    if beside:
        theirs = _merits(queries.verdicts(session, beside), queries.faults(session, beside, metric))
        rows, others = (by_content(queries.evaluated(session, one)) for one in (run, beside))
        rivals = {
            row.position: theirs.get(others[key].position) for key, row in rows.items() if key in others
        }
        merits = {
            position: (merit - rival[0], sample)
            for position, (merit, sample) in merits.items()
            if (rival := rivals.get(position)) and merit < rival[0]
        }
    elif (failing := {n: own for n, own in merits.items() if own[0] <= DEFAULT_THRESHOLD}) or only_failing:
        merits = failing
    chosen = [
        (position, merits[position][1]) for position in heapq.nsmallest(SHOWN, merits, key=merits.__getitem__)
    ]
    return _excerpts(session, run, chosen, verdicts, faults)


def _merit(verdict: StoredVerdict | None, fault: str | None) -> float:
    """An output's weakest support.

    One that fails for another reason, or says nothing, stands between the unsupported and the supported.
    """
    support = from_json(verdict).weakest_support if verdict else 1.0
    is_silent = verdict is not None and not verdict.get("makes_claim", True)
    return min(support, DEFAULT_THRESHOLD) if fault or is_silent else support


def _merits(verdicts: Verdicts, faults: Faults) -> dict[int, tuple[float, int]]:
    """By position, the worst output's merit and its sample."""
    return {
        position: min(
            (_merit(*output), sample)
            for sample, output in enumerate(zip_longest(verdicts.get(position, ()), faults.get(position, ())))
        )
        for position in sorted(verdicts.keys() | faults.keys())
    }


def _excerpts(
    session: Session, run: Run, chosen: Sequence[tuple[int, int]], verdicts: Verdicts, faults: Faults
) -> list[Excerpt]:
    positions = [position for position, _ in chosen]
    rows = {
        row.position: row
        for first in range(0, len(chosen), _AT_ONCE)
        for row in queries.evaluated(session, run, positions=positions[first : first + _AT_ONCE])
    }
    return [
        {**shown_example(rows[position]), **_output(rows[position], sample, verdicts, faults)}
        for position, sample in chosen
    ]


def greatest_differences(session: Session, first: Run, second: Run, count: int) -> Differences:
    """By the verdicts where the runs have one judge, and otherwise by their first outputs' wording."""
    from rapidfuzz.distance import Indel

    rows = [by_content(queries.evaluated(session, run)) if count else {} for run in (first, second)]
    pairs = [(row, rows[1][key]) for key, row in rows[0].items() if key in rows[1]]
    verdicts = [queries.verdicts(session, run) if pairs else {} for run in (first, second)]
    faults = [queries.faults(session, run) if pairs else {} for run in (first, second)]
    by_support = all(verdicts) and first.provenance["judge"] == second.provenance["judge"]

    def supports(row: Evaluated, side: int) -> list[float]:
        return [scored_support(verdict) for verdict in verdicts[side].get(row.position, ()) if verdict]

    def gap(pair: tuple[Evaluated, Evaluated]) -> float:
        if not by_support:
            return Indel.normalized_distance(*(row.outputs[0].split() for row in pair))
        before, after = supports(pair[0], 0), supports(pair[1], 1)
        return fmean(after) - fmean(before) if before and after else 0.0

    def standing(row: Evaluated, side: int) -> tuple[float, float]:
        """The share of its outputs that have an unsupported claim, and their mean merit."""
        labelled = zip_longest(verdicts[side][row.position], faults[side].get(row.position, ()))
        each = [(_is_unsupported(v, fault), _merit(v, fault)) for v, fault in labelled if v]
        return fmean(is_unsupported for is_unsupported, _ in each), fmean(merit for _, merit in each)

    def distance(pair: tuple[Evaluated, Evaluated]) -> tuple[float, ...]:
        """A false claim on one side comes first. By support alone a refusal would, though it may be right."""
        if not (by_support and supports(pair[0], 0) and supports(pair[1], 1)):
            return (abs(gap(pair)),)
        sides = zip(standing(pair[0], 0), standing(pair[1], 1), strict=True)
        return (*(abs(before - after) for before, after in sides), abs(gap(pair)))

    def typical(row: Evaluated, side: int) -> ShownOutput:
        """The output whose support is nearest to the mean of the example's."""
        if not by_support:
            return _output(row, 0, {}, faults[side])
        given, mean = verdicts[side][row.position], fmean(supports(row, side))
        _, sample = min(
            (abs(scored_support(verdict) - mean), n) for n, verdict in enumerate(given) if verdict
        )
        return _output(row, sample, verdicts[side], faults[side])

    widest = [pair for pair in heapq.nlargest(count, pairs, key=distance) if any(distance(pair))]
    return {
        "runs": [first.id, second.id],
        "by": "support" if by_support else "wording",
        "examples": [
            {
                **shown_example(pair[0]),
                "gap": gap(pair),
                "first": typical(pair[0], 0),
                "second": typical(pair[1], 1),
                "second_source": None if (own := pair[1].example.source) == pair[0].example.source else own,
            }
            for pair in widest
        ],
    }


def shown_example(row: Evaluated) -> ShownExample:
    example = row.example
    return {
        "id": example.id,
        "source": example.source,
        "question": example.question,
        "references": list(example.references),
    }


def _output(row: Evaluated, sample: int, verdicts: Verdicts, faults: Faults) -> ShownOutput:
    stored = verdicts[row.position][sample] if row.position in verdicts else None
    verdict = from_json(stored) if stored else None
    found = finding(row.example, row.outputs[sample], verdict, DEFAULT_THRESHOLD)
    return {
        "sample": sample,
        "output": row.outputs[sample],
        "support": scored_support(stored) if stored else None,
        "makes_claim": found["makes_claim"],
        "fault": faults[row.position][sample] if row.position in faults else None,
        "claims": found["claims"],
    }
