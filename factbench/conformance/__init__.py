"""Testing a plugin against the contract."""

from factbench.conformance.examining import examine, find_plugins
from factbench.conformance.trial import DEFAULT_TOLERANCE

__all__ = ["DEFAULT_TOLERANCE", "examine", "find_plugins"]
