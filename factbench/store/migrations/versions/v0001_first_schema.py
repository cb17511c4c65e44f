"""Runs, scores, examples, outputs, verdicts and curves."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _of_run(table: str) -> list[Any]:
    key = sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name=f"fk_{table}_run_id", ondelete="CASCADE")
    return [*_required(sa.Integer, "run_id"), key]


def upgrade() -> None:
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer, primary_key=True),
        *_required(
            sa.String, "uid", "started", "status", "system", "dataset", "split", "board", "configuration"
        ),
        sa.Column("error", sa.String),
        sa.Column("seed", sa.Integer),
        *_required(sa.Integer, "n", "samples"),
        *_required(sa.Boolean, "reference_row", "has_text"),
        *_required(sa.JSON, "settings", "provenance", "warnings", "suspects"),
        sa.UniqueConstraint("uid", name="uq_runs_uid"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "scores",
        *_required(sa.Integer, "id"),
        *_of_run("scores"),
        *_required(sa.String, "metric", "signature", "coverage"),
        *_required(sa.Integer, "n", "sources", "scheme"),
        *_required(sa.Double, "value", "low", "high"),
        sa.Column("higher_is_better", sa.Boolean),
        *_required(sa.Boolean, "self_judged"),
        *_required(sa.JSON, "bounds", "warnings"),
        *_required(sa.LargeBinary, "replicates"),
        sa.PrimaryKeyConstraint("id", name="pk_scores"),
        sa.UniqueConstraint("run_id", "signature", name="uq_scores_run_id_signature"),
    )
    op.create_table(
        "examples",
        *_required(sa.String, "key", "id", "source"),
        *_required(sa.JSON, "references", "records"),
        sa.Column("group", sa.String),
        sa.PrimaryKeyConstraint("key", name="pk_examples"),
    )
    op.create_table(
        "outputs",
        *_of_run("outputs"),
        *_required(sa.Integer, "position"),
        *_required(sa.String, "example"),
        *_required(sa.JSON, "texts"),
        sa.PrimaryKeyConstraint("run_id", "position", name="pk_outputs"),
        sa.ForeignKeyConstraint(["example"], ["examples.key"], name="fk_outputs_example"),
    )
    op.create_index("ix_outputs_example", "outputs", ["example"])
    op.create_table(
        "verdicts",
        *_of_run("verdicts"),
        *_required(sa.String, "judge"),
        *_required(sa.Integer, "position"),
        *_required(sa.JSON, "verdicts"),
        sa.PrimaryKeyConstraint("run_id", "judge", "position", name="pk_verdicts"),
    )
    op.create_table(
        "curves",
        *_of_run("curves"),
        *_required(sa.String, "name"),
        *_required(sa.Integer, "step"),
        sa.Column("value", sa.Double),
        sa.PrimaryKeyConstraint("run_id", "name", "step", name="pk_curves"),
    )
