"""The share of a run's outputs that people would find unsupported, from their labels on some."""

from collections import defaultdict
from statistics import fmean

import numpy as np
from sqlalchemy.orm import Session

from factbench.plugin.signatures import judge_name
from factbench.plugin.values import DEFAULT_THRESHOLD
from factbench.plugin.verdict_json import from_json
from factbench.rating.types import CorrectedRate, Rate
from factbench.stats.correction import Share, corrected, from_labels
from factbench.store import Run, queries


def corrected_rate(session: Session, run: Run) -> CorrectedRate | None:
    """None without both labels and verdicts. As in `human`, an empty output is unsupported.

    The judge's guess for an output is 1 minus its weakest claim's support.
    """
    if not (ratings := queries.ratings(session, run)) or not (verdicts := queries.verdicts(session, run)):
        return None
    texts = {
        (row.position, sample): text
        for row in queries.evaluated(session, run)
        for sample, text in enumerate(row.outputs)
    }
    supports = {
        (position, sample): from_json(verdict).weakest_support
        for position, given in verdicts.items()
        for sample, verdict in enumerate(given)
        if verdict
    }
    votes = defaultdict(list)
    for rating in ratings:
        output = rating.position, rating.sample
        votes[output].append(not (rating.supported and texts[output].strip()))
    doubts = {output: 1 - supports.get(output, 0.0) for output in texts}
    labels = np.array(list(map(fmean, votes.values())))
    of_labelled, of_all = np.array([doubts[output] for output in votes]), np.array(list(doubts.values()))
    return {
        **_percent(corrected(labels, of_labelled, of_all)),
        "labelled": len(labels),
        "outputs": len(texts),
        "labels_alone": _percent(from_labels(labels, len(texts))),
        "judge_alone": 100 * fmean(supports.get(output, 0.0) < DEFAULT_THRESHOLD for output in texts),
        "judge": judge_name(run.provenance["judge"]),
    }


def _percent(share: Share) -> Rate:
    return {"value": 100 * share.value, "low": 100 * share.low, "high": 100 * share.high}
