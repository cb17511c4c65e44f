"""The tables. A change here needs a migration in `migrations/versions`.

To add a field:

1. Add the column here, with a migration. Add the migration's number to `VERSIONS` in database.py.
2. Add a populated database of the new schema to tests/fixtures/. Never change those that are there.
3. Fill the field: a run's in pipeline/new_run.py, and a score's in pipeline/scoring.py.
4. To show it, declare its key in results/types.py, and set it in results/summaries.py or results/boards.py.

Exports copy every column. If the field can hold a user's text, paths or addresses, withhold it in
withholding.py. A fact that is only shown needs no column: put it in the run's `provenance`.
"""

from typing import Any, ClassVar

from sqlalchemy import JSON, ForeignKey, MetaData, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

RUNNING, DONE, FAILED, INTERRUPTED = "running", "done", "failed", "interrupted"


class Base(DeclarativeBase):
    # SQLite alters a table by copying it, which loses unnamed constraints.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {dict[str, Any]: JSON, list[Any]: JSON}


def _of_run(primary_key: bool = True) -> Mapped[int]:
    return mapped_column(ForeignKey("runs.id", ondelete="CASCADE"), primary_key=primary_key)


class Run(Base):
    __tablename__ = "runs"
    __table_args__ = ({"sqlite_autoincrement": True},)  # a deleted run's id is never given again

    id: Mapped[int] = mapped_column(primary_key=True)
    #: The same in every database that the run is copied to.
    uid: Mapped[str] = mapped_column(unique=True)
    started: Mapped[str]  # ISO 8601, UTC
    status: Mapped[str]
    error: Mapped[str | None]
    system: Mapped[str]
    dataset: Mapped[str]
    split: Mapped[str]
    #: The hash of the evaluated examples.
    board: Mapped[str]
    #: Equal for runs of the very same code that differ in their seed alone.
    configuration: Mapped[str] = mapped_column(default="")
    seed: Mapped[int | None]
    n: Mapped[int]
    samples: Mapped[int]
    reference_row: Mapped[bool]
    has_text: Mapped[bool] = mapped_column(default=True)
    #: What was asked for, with every option resolved.
    settings: Mapped[dict[str, Any]]
    provenance: Mapped[dict[str, Any]] = mapped_column(default=dict)
    warnings: Mapped[list[Any]] = mapped_column(default=list)
    #: [position, sample] of the outputs that are shown with the warnings.
    suspects: Mapped[list[Any]] = mapped_column(default=list)
    #: The parts of `configuration`, with the hashes of equivalent code. None for a scored file.
    method: Mapped[dict[str, Any] | None]
    #: Shows that the run was made here. See `seals`.
    seal: Mapped[str | None]

    scores: Mapped[list["Score"]] = relationship(lazy="selectin", order_by="Score.id", viewonly=True)


class Score(Base):
    __tablename__ = "scores"
    __table_args__ = (UniqueConstraint("run_id", "signature"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    run_id: Mapped[int] = _of_run(primary_key=False)
    metric: Mapped[str]
    signature: Mapped[str]
    #: The hash of the examples that were scored.
    coverage: Mapped[str]
    n: Mapped[int]
    sources: Mapped[int]
    value: Mapped[float]
    low: Mapped[float]
    high: Mapped[float]
    higher_is_better: Mapped[bool | None]
    bounds: Mapped[list[Any]]
    self_judged: Mapped[bool]
    warnings: Mapped[list[Any]]
    scheme: Mapped[int]
    replicates: Mapped[bytes]
    #: The score on parts of the examples: {"source length" or "group": [{label, n, value, low, high}]}.
    slices: Mapped[dict[str, Any] | None]
    #: ISO 8601, UTC. Unlike the id, it is the same in every database.
    computed: Mapped[str] = mapped_column(server_default="")
    #: The hashes of the code that computed it. See `identity.score_code`.
    code: Mapped[str] = mapped_column(server_default="")
    #: Whether its metric and judge were set up as the dataset has them.
    is_default: Mapped[bool] = mapped_column(server_default="1")
    #: The share of the outputs that are empty, where that may have improved it.
    empty_share: Mapped[float] = mapped_column(server_default="0")
    #: How many outputs failed, by the metric's label of why. None if it gives no labels.
    faults: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    #: By position, the label of each output.
    output_faults: Mapped[list[Any] | None] = mapped_column(JSON(none_as_null=True), deferred=True)
    #: The metric's numbers for each example of a user's own data. See `stats.statistics`.
    statistics: Mapped[bytes | None] = mapped_column(deferred=True)


class StoredExample(Base):
    """Shared by all runs that evaluated it."""

    __tablename__ = "examples"

    key: Mapped[str] = mapped_column(primary_key=True)
    id: Mapped[str]
    source: Mapped[str]
    references: Mapped[list[Any]]
    records: Mapped[list[Any]]
    group: Mapped[str | None]
    question: Mapped[str] = mapped_column(server_default="")
    #: Where its passages or fields lie in the source. See `plugin.parts`.
    parts: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))


class Output(Base):
    __tablename__ = "outputs"

    run_id: Mapped[int] = _of_run()
    position: Mapped[int] = mapped_column(primary_key=True)
    example: Mapped[str] = mapped_column(ForeignKey("examples.key"), index=True)
    texts: Mapped[list[Any]]
    #: These two are those of an `OwnExample`.
    pairing: Mapped[str | None]
    other_columns: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))


class StoredVerdicts(Base):
    """One judge's verdicts on an example's outputs."""

    __tablename__ = "verdicts"

    run_id: Mapped[int] = _of_run()
    judge: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    verdicts: Mapped[list[Any]]


class Rating(Base):
    """One person's answer to whether an output's source supports it."""

    __tablename__ = "ratings"

    run_id: Mapped[int] = _of_run()
    position: Mapped[int] = mapped_column(primary_key=True)
    sample: Mapped[int] = mapped_column(primary_key=True)
    rater: Mapped[str] = mapped_column(primary_key=True)
    supported: Mapped[bool]


class CurvePoint(Base):
    __tablename__ = "curves"

    run_id: Mapped[int] = _of_run()
    name: Mapped[str] = mapped_column(primary_key=True)
    step: Mapped[int] = mapped_column(primary_key=True)
    #: NULL for NaN and infinity.
    value: Mapped[float | None]
