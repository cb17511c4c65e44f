"""Which other run a new one is worth comparing with."""

from sqlalchemy import select

from factbench.store import DONE, Database, Run, queries


def rival_of(database: Database, run_id: int) -> int | None:
    """The newest run of another setup on its board. A row that is only there for reference comes last."""
    with database.reading() as session:
        run = queries.find_run(session, run_id)
        others = Run.board == run.board, Run.status == DONE, Run.configuration != run.configuration
        return session.scalar(select(Run.id).where(*others).order_by(Run.reference_row, Run.started.desc()))
