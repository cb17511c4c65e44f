"""Refusals that a score does not count, and behind which a loss could hide."""

from sqlalchemy.orm import Session

from factbench.plugin.contract import Metric
from factbench.plugin.registry import installed
from factbench.store import Run, queries


def uncounted_share(session: Session, run: Run, metric: str) -> float:
    """The share of the run's outputs that make no claim, if the metric leaves such outputs out."""
    if not any(o.plugin.name == metric and o.plugin.allows_refusals for o in installed().offers(Metric)):
        return 0.0
    from factbench.prose import statements  # here, as few commands need its many patterns

    verdicts = queries.verdicts(session, run)

    def makes_claim(row: queries.Evaluated, sample: int) -> bool:
        verdict = verdicts[row.position][sample] if row.position in verdicts else None
        # Not every judge knows a refusal when it sees one.
        is_claim = verdict.get("makes_claim", True) if verdict else True
        return is_claim and bool(statements(row.outputs[sample], row.example.question))

    rows = queries.evaluated(session, run)
    silent = sum(not makes_claim(row, sample) for row in rows for sample in range(len(row.outputs)))
    return silent / (run.n * run.samples)
