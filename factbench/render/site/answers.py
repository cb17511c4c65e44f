"""A board's answer in words: which system is first, and how sure that is."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from factbench.pipeline.diagnostics import FEW_SOURCES
from factbench.plugin.signatures import split_signature
from factbench.render.numbers import interval, listed, number
from factbench.results.seed_rows import SeedRow
from factbench.results.types import Board, BoardRow
from factbench.stats.significance import ALPHA, difference

_CLEAR = "A clear lead"
_MOST_NAMED = 3
#: A copy_rate from which a leader's outputs are mostly its sources' words.
_MUCH_COPYING = 75


class Answer(NamedTuple):
    headline: str
    #: How sure it is, in a few words.
    certainty: str
    reasons: list[str]
    cautions: list[str]

    @property
    def is_clear(self) -> bool:
        return self.certainty == _CLEAR


class _Contender(NamedTuple):
    label: str
    row: BoardRow
    seeds: SeedRow

    @property
    def was_trained_once(self) -> bool:
        return len(self.seeds.runs) == 1 and bool(self.seeds.runs[0].provenance.get("read_train"))


def answer_of(board: Board, whole: Board, labels: Sequence[str], seeds: Mapping[int, SeedRow]) -> Answer:
    """`whole` is the board with all its columns. `seeds` has its rows by the id of their first run."""
    each = zip(labels, board["rows"], strict=True)
    ranked = [_Contender(label, row, seeds[row["runs"][0]]) for label, row in each if row["rank"]]
    cautions = [] if is_judged(whole) else ["No judge checked these outputs against their sources."]
    if not (column := board["sort"]) or not ranked:
        return Answer("No system is ranked here.", "No ranking", [], cautions)
    first, score = ranked[0], ranked[0].row["scores"][column]
    metric, leaders = board["metrics"][column]["metric"], [one for one in ranked if one.row["rank"] == 1]
    cautions += _copying(first, metric, whole)
    if len(ranked) == 1:
        sureness = f"Its 95% interval is {ends}." if (ends := interval(score)) else "All its examples agree."
        reasons = [sureness, "No other system is ranked here."]
        return Answer(
            f"{first.label} scores {number(score['value'])} on {column}.", "No rival", reasons, cautions
        )
    if once := [one.label for one in ranked[:2] if one.was_trained_once]:
        were = "were each" if once[1:] else "was"
        cautions.append(f"{listed(once)} {were} trained once, and another seed may score otherwise.")
    place = "the most faithful" if metric == "faithful" else f"first by {column}"
    has_few = first.seeds.estimates[column].sources < FEW_SOURCES
    if leaders[1:]:
        names, reasons = _some_of([one.label for one in leaders]), list(_tie(leaders, column))
        if has_few:
            headline = f"There are too few examples to tell which of {names} is {place}."
            return Answer(headline, "Too few examples", reasons, cautions)
        return Answer(f"{names} tie for {place}.", "Too close to call", reasons, cautions)
    certainty = "A lead, on one seed" if once else _CLEAR
    if has_few:
        certainty = "A lead, on few examples"
    return Answer(f"{first.label} is {place}.", certainty, list(_lead(first, ranked[1], column)), cautions)


def is_judged(board: Board) -> bool:
    return any(split_signature(column["signature"])[1] for column in board["metrics"].values())


def _some_of(names: Sequence[str]) -> str:
    kept = _MOST_NAMED - 1
    return listed([*names[:kept], f"{len(names) - kept:,} others"] if names[_MOST_NAMED:] else names)


def _gap(first: _Contender, second: _Contender, column: str) -> tuple[str, bool]:
    """Its size in words, and whether the test of `compare` finds it significant."""
    lower, higher = sorted((one.seeds.estimates[column] for one in (first, second)), key=lambda e: e.value)
    gap = difference(lower, higher, first.seeds.scores[column][0].bounds)
    if gap.low is None or gap.high is None:
        return f"The gap is {number(gap.delta)}.", False
    ends = f"{number(gap.low)} to {number(gap.high)}"
    return f"The gap is {number(gap.delta)}, with a 95% interval of {ends}.", gap.p < ALPHA


def _lead(first: _Contender, second: _Contender, column: str) -> Iterator[str]:
    own, other = first.row["scores"][column], second.row["scores"][column]
    yield f"It scores {number(own['value'])}, against {number(other['value'])} for {second.label}."
    gap, is_significant = _gap(first, second, column)
    yield gap
    if not is_significant:
        yield f"That is wide because the seeds of {second.label} disagree, which earns it no tie."
        return
    yield "That is unlikely to be chance."
    if max(own["low"], other["low"]) < min(own["high"], other["high"]):
        yield "Their own intervals overlap, but a test on the same examples tells them apart."


def _tie(leaders: Sequence[_Contender], column: str) -> Iterator[str]:
    first, last = (number(one.row["scores"][column]["value"]) for one in (leaders[0], leaders[-1]))
    if first == last:
        yield f"Each scores {first}."
    elif leaders[2:]:
        yield f"Their scores lie between {first} and {last}. Gaps of that size could be chance."
    else:
        gap, is_significant = _gap(leaders[0], leaders[1], column)
        among = ", as so many pairs of systems are compared" if is_significant else ""
        yield f"They score {first} and {last}. {gap} That could be chance{among}."


def _copying(first: _Contender, metric: str, whole: Board) -> Iterator[str]:
    scores = next(row["scores"] for row in whole["rows"] if row["runs"] == first.row["runs"])
    if metric == "factual" and (rate := scores.get("copy_rate")) and rate["value"] >= _MUCH_COPYING:
        yield (
            f"{first.label} mostly copies its source, which is an easy way to be factual: "
            f"its copy_rate is {number(rate['value'])}."
        )
