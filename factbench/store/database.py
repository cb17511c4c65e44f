"""Opening the file: short transactions, schema upgrades, and errors that say what to do."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path

from sqlalchemy import Connection, Engine, NullPool, create_engine, event
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from factbench.errors import FactbenchError
from factbench.store.liveness import mark_dead_runs
from factbench.store.models import Base

#: Every schema version, oldest first. Knowing them here spares most commands the import of Alembic.
VERSIONS = ("0001", "0002")
_BUSY_SECONDS = 120
_NAME_ANOTHER = "Name another with --db or FACTBENCH_DB."


class Database:
    def __init__(self, path: str | os.PathLike[str] | None = None, way_out: str = _NAME_ANOTHER) -> None:
        self._way_out = way_out
        self.path = Path(path or os.environ.get("FACTBENCH_DB") or "results.db").expanduser().absolute()
        self._reader = sqlite_engine(self.path, "BEGIN")
        # A transaction that reads first cannot wait for the write lock, so writers take it at once.
        self._writer = sqlite_engine(self.path, "BEGIN IMMEDIATE")
        self._is_current = False

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """A file that does not exist reads as empty, and is not made."""
        with self._explained():
            engine = self._reader
            if not self._ensure_current(create=False):
                engine = create_engine("sqlite://")
                Base.metadata.create_all(engine)
            with Session(engine) as session:
                mark_dead_runs(session, self.path, for_good=False)
                yield session
            engine.dispose()

    @contextmanager
    def writing(self) -> Iterator[Session]:
        with self._explained():
            self._ensure_current(create=True)
            with Session(self._writer, expire_on_commit=False) as session, session.begin():
                yield session

    def is_outdated(self) -> bool:
        with self._explained(), self._reader.connect() as connection:
            return self._version(connection) in VERSIONS[:-1]

    def _ensure_current(self, create: bool) -> bool:
        if not self._is_current:
            version = None
            if self.path.exists():
                with self._reader.connect() as connection:
                    version = self._version(connection)
            if version is None and not create:
                return False
            if version != VERSIONS[-1]:
                self._upgrade()
            self._is_current = True
        return True

    def _version(self, connection: Connection) -> str | None:
        tables = set(connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars())
        if not tables:
            return None
        if not {"alembic_version", "runs", "scores"} <= tables:
            raise FactbenchError(f"{self.path} is some other program's database. {self._way_out}")
        version = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if version not in VERSIONS:
            raise FactbenchError(f"{self.path} has the newer schema {version}. Upgrade factbench to open it.")
        return version

    def _upgrade(self) -> None:
        from alembic import command
        from alembic.config import Config

        self.path.parent.mkdir(parents=True, exist_ok=True)
        config = Config()
        config.set_main_option("script_location", "factbench.store:migrations")
        # With foreign keys on, recreating a table would delete its children.
        with sqlite_engine(self.path, "BEGIN IMMEDIATE", foreign_keys=False).begin() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (DatabaseError, OSError) as error:
            reason = error.orig if isinstance(error, DatabaseError) else error.strerror
            raise FactbenchError(f"Cannot use the database {self.path}: {reason}. {self._way_out}") from error


@lru_cache(16)  # an engine keeps its compiled statements, and no connection
def sqlite_engine(path: Path, begin: str, foreign_keys: bool = True) -> Engine:
    """The journal stays in SQLite's default mode, which unlike WAL works on a network file system."""

    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
        connection.execute(f"PRAGMA foreign_keys = {int(foreign_keys)}")
        return connection

    serializer = partial(json.dumps, allow_nan=False)
    engine = create_engine("sqlite://", creator=connect, poolclass=NullPool, json_serializer=serializer)
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(begin))
    return engine
