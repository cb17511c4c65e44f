"""What decides a system's outputs. Runs that agree in it differ in their seed alone, and share a row."""

from collections.abc import Iterable, Mapping
from typing import Any

from factbench import options
from factbench.context import Context
from factbench.hashing import code_hash, digest
from factbench.interfaces import Generator


def recipe_of(system: Generator, context: Context) -> dict[str, Any]:
    return {"version": system.version, "code": code_hash(type(system)), **system.revisions(context)}


def configuration_of(
    system: Generator, recipe: Mapping[str, Any], data: str | None, samples: int, critics: Iterable[str]
) -> str:
    """`data` is the hash of what it learnt from, and `critics` the fingerprints of those that it used."""
    values = options.values(system, without=("speed",))
    return digest([system.name, values, recipe, data, samples, *sorted(critics)])
