"""Failures that are shown as a message, without a traceback."""

import difflib
from collections.abc import Iterable
from typing import Any


class FactbenchError(Exception):
    """Something failed; the message names the cause and the way out. Exit status 1."""


class UsageError(FactbenchError):
    """The call itself was wrong: an unknown name, option or value. Exit status 2."""


class DatasetUnavailable(FactbenchError):
    """A dataset's files could not be had. `stand_in` names a dataset that needs none."""

    def __init__(self, message: str, stand_in: str | None = None) -> None:
        super().__init__(message)
        self.stand_in = stand_in


class PluginFault(FactbenchError):
    """A plugin broke as a whole, so trying it on fewer examples would not help."""


class Outage(PluginFault):
    """A plugin lost what it depends on, such as its server. That is no fault of the text at hand."""


class RunFailed(FactbenchError):
    """A run that was recorded, and holds what it had produced."""

    def __init__(self, reason: str, run_id: int, way_out: str = "", more: str = "") -> None:
        super().__init__(f"Run {run_id}: {reason} {way_out}".rstrip() + more)
        self.reason, self.run_id = reason, run_id


class GateFailed(FactbenchError):
    """A result that is complete, and not good enough."""

    def __init__(self, message: str, result: Any) -> None:
        super().__init__(message)
        self.result = result


def unknown(what: str, name: str, known: Iterable[str]) -> UsageError:
    choices = sorted(known)
    hint = did_you_mean(name, choices)
    return UsageError(f"Unknown {what} {name!r}.{hint} Choices: {', '.join(choices) or 'none'}.")


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence with a space before it, or nothing if no known name is near."""
    by_folded = {choice.casefold(): choice for choice in known}
    near = [by_folded[match] for match in difflib.get_close_matches(name.casefold(), by_folded, n=3)]
    return f" Did you mean {' or '.join(near)}?" if near else ""


def describe(error: BaseException) -> str:
    """The message of one of our errors; for any other, its type as well."""
    if isinstance(error, FactbenchError):
        return str(error)
    return f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
