"""Taking over the outputs of a run of the same command that was interrupted, or lost its server.

Outputs are written again if the run is reranked. So they are if its system uses critics, training data,
warnings or notes while it generates. Language models then answer from their cache.
"""

from collections.abc import Sequence

from sqlalchemy import select

from factbench.pipeline.generation import INPUTS_AT_ONCE
from factbench.plugin.values import Example
from factbench.store import FAILED, INTERRUPTED, Database, Run, queries


def kept_outputs(database: Database, run_id: int, examples: Sequence[Example]) -> list[tuple[str, ...]]:
    """Those for the first examples, in whole parts, so that the rest are batched as in an unbroken run."""
    with database.reading() as session:
        run = queries.find_run(session, run_id)
        alike = [Run.board == run.board, Run.configuration == run.configuration, Run.seed == run.seed]
        last = session.scalar(select(Run).where(*alike, Run.id != run.id).order_by(Run.id.desc()).limit(1))
        if last is None or not last.provenance.get("resumable"):
            return []
        if last.status != INTERRUPTED and not (last.status == FAILED and last.provenance.get("outage")):
            return []
        if last.provenance["model"] != run.provenance["model"]:  # trained again, say with other threads
            return []
        rows = queries.evaluated(session, last)
    if any(row.example.input != example.input for row, example in zip(rows, examples, strict=False)):
        return []
    whole = len(rows) if len(rows) == len(examples) else len(rows) - len(rows) % INPUTS_AT_ONCE
    return [row.outputs for row in rows[:whole]]
