"""People's ratings, and scores on parts of the examples."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("scores", sa.Column("slices", sa.JSON))
    op.create_table(
        "ratings",
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("run_id", "position", "sample")),
        sa.Column("rater", sa.String, nullable=False),
        sa.Column("supported", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("run_id", "position", "sample", "rater", name="pk_ratings"),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name="fk_ratings_run_id", ondelete="CASCADE"),
    )
