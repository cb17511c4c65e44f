"""Verdicts that were already paid for, in one SQLite file per judge."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from typing import Any

from factbench.cache import cache_folder
from factbench.errors import PluginFault
from factbench.records import Claim, Record, Verdict


class VerdictCache:
    def __init__(self, judge_key: str) -> None:
        self._name = f"{judge_key}.sqlite"

    def get(self, keys: Sequence[str]) -> dict[str, Verdict]:
        with self._connection() as connection:
            query = "SELECT key, verdict FROM verdicts WHERE key IN (SELECT value FROM json_each(?))"
            return {
                key: from_json(json.loads(text))
                for key, text in connection.execute(query, [json.dumps(keys)])
            }

    def put(self, verdicts: Mapping[str, Verdict]) -> None:
        rows = [(key, json.dumps(as_json(verdict))) for key, verdict in verdicts.items()]
        with self._connection() as connection:
            connection.executemany("INSERT OR REPLACE INTO verdicts VALUES (?, ?)", rows)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        path = cache_folder("verdicts") / self._name
        try:
            with closing(sqlite3.connect(path, timeout=120)) as connection, connection:
                connection.execute("CREATE TABLE IF NOT EXISTS verdicts (key TEXT PRIMARY KEY, verdict TEXT)")
                yield connection
        except sqlite3.DatabaseError as error:
            raise PluginFault(
                f"Cannot use the verdict cache {path}: {error}. It is safe to delete."
            ) from error


def as_json(verdict: Verdict) -> dict[str, Any]:
    # item() unwraps the NumPy and torch scalars that critics tend to return.
    return json.loads(json.dumps(asdict(verdict), default=lambda number: number.item(), allow_nan=False))


def from_json(values: Mapping[str, Any]) -> Verdict:
    claims = tuple(
        Claim(
            span=tuple(claim["span"]),
            support=claim["support"],
            evidence=claim["evidence"] and tuple(claim["evidence"]),
            record=claim["record"] and Record(*claim["record"]),
            relation=claim["relation"] and Record(*claim["relation"]),
            more_evidence=tuple(map(tuple, claim.get("more_evidence", ()))),
        )
        for claim in values["claims"]
    )
    return Verdict(values["support"], claims, values["contradiction"])


def normalised(verdict: Verdict) -> Verdict:
    """As the cache would return it, so that a fresh verdict and a cached one are alike."""
    return from_json(as_json(verdict))
