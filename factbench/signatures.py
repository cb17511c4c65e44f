"""Signatures: all that must agree for two scores to be ranked together."""

from collections.abc import Mapping
from typing import Any

from factbench import options
from factbench.context import Context
from factbench.hashing import code_hash, digest
from factbench.interfaces import Plugin


def signature(plugin: Plugin, context: Context, **more: Any) -> str:
    """Derived from every option that affects results, so that none can be forgotten."""
    parts: Mapping[str, Any] = {
        **dict(sorted(options.values(plugin, without=("speed",)).items())),
        **dict(sorted(plugin.revisions(context).items())),
        **{name: value for name, value in more.items() if value is not None},
    }
    described = (f"{name}:{options.as_typed(value)}" for name, value in parts.items())
    return "|".join([plugin.name, f"v{plugin.version}", *described])


def identity(critic: Plugin, context: Context) -> str:
    """Equal for two uses of one critic with one model, whatever its other options."""
    return "|".join([critic.name, *sorted(critic.revisions(context).values())])


def fingerprint(plugin: Plugin, context: Context) -> str:
    """Changes with its signature or its code."""
    return digest([signature(plugin, context), code_hash(type(plugin))])
