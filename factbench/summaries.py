"""A stored run as JSON."""

from collections import Counter
from typing import Any

from sqlalchemy.orm import Session

from factbench import provenance
from factbench.excerpts import SHOWN, least_supported
from factbench.rating.agreement import agreement
from factbench.store import Run, Score, queries


def variant_name(metric: str, number: int) -> str:
    """The name of a metric's `number`th signature or coverage, from 1."""
    return metric if number == 1 else f"{metric}#{number}"


def heading(run: Run) -> dict[str, Any]:
    names = ("id", "system", "dataset", "split", "status", "n", "samples", "seed", "started")
    return {name: getattr(run, name) for name in names}


def summary(session: Session, run: Run) -> dict[str, Any]:
    warnings = [*run.warnings, *(warning for score in run.scores for warning in score.warnings)]
    shown = {
        row.position: row for row in queries.evaluated(session, run, positions=[p for p, _ in run.suspects])
    }
    return heading(run) | {
        "scores": _scores(run),
        "warnings": list(dict.fromkeys(warnings)),
        "suspect_outputs": [shown[p].outputs[sample] for p, sample in run.suspects if p in shown],
        "self_judged": any(score.self_judged for score in run.scores),
        "error": run.error,
    }


def record(session: Session, run: Run) -> dict[str, Any]:
    """All but its examples."""
    return summary(session, run) | {
        "scores": _scores(run, with_slices=True),
        "command": provenance.command(run),
        "options": run.settings["options"],
        "provenance": run.provenance | {"examples_hash": run.board},
        "curves": {name: list(map(list, points)) for name, points in queries.curves(session, run).items()},
        "has_text": run.has_text,
        "ratings": agreement(session, [run]),
    }


def details(session: Session, run: Run, examples: int | None) -> dict[str, Any]:
    verdicts = queries.verdicts(session, run)
    return record(session, run) | {
        "least_supported": least_supported(session, run, verdicts, SHOWN if examples is None else examples),
        "examples": [
            {
                "id": example.id,
                "source": example.source,
                "references": list(example.references),
                "outputs": list(outputs),
                "verdicts": verdicts.get(position),
            }
            for position, example, outputs in queries.evaluated(session, run, examples)
        ],
    }


def in_order(run: Run) -> list[Score]:
    """Metrics as the run asked for them, then those added later; each one's newest score first."""
    order = list(dict.fromkeys([*run.settings["metrics"], *(score.metric for score in run.scores)]))
    return sorted(run.scores, key=lambda score: (order.index(score.metric), -score.id))


def _scores(run: Run, with_slices: bool = False) -> dict[str, dict[str, Any]]:
    seen: Counter[str] = Counter()
    scores = {}
    for score in in_order(run):
        seen[score.metric] += 1
        names = ("value", "low", "high", "n", "signature", "higher_is_better")
        scores[variant_name(score.metric, seen[score.metric])] = {
            name: getattr(score, name) for name in names
        } | ({"slices": score.slices or {}} if with_slices else {})
    return scores
