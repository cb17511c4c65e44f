"""Measure whether a text generator sticks to the facts.

Only the names in `__all__` are public.
"""

import importlib
from typing import TYPE_CHECKING, Any

from factbench.context import Context
from factbench.data_folder import DataFolder
from factbench.errors import DatasetUnavailable, FactbenchError, UsageError
from factbench.hookspecs import hookimpl
from factbench.hub import download
from factbench.interfaces import Critic, Dataset, Generator, Metric
from factbench.options import option
from factbench.readers import Row, read_rows
from factbench.records import Claim, Example, Input, LabelledText, Prediction, Record, Verdict
from factbench.web import download_url

if TYPE_CHECKING:
    from factbench.api import (
        audit,
        check,
        check_plugin,
        check_table,
        clear_cache,
        compare,
        delete,
        demo,
        export,
        generate,
        import_runs,
        inputs,
        leaderboard,
        list_plugins,
        list_runs,
        load_plugin,
        new_plugin,
        rate,
        report,
        rescore,
        run,
        score,
        show,
        show_cache,
        sweep,
    )

__all__ = [
    "Claim",
    "Context",
    "Critic",
    "DataFolder",
    "Dataset",
    "DatasetUnavailable",
    "Example",
    "FactbenchError",
    "Generator",
    "Input",
    "LabelledText",
    "Metric",
    "Prediction",
    "Record",
    "Row",
    "UsageError",
    "Verdict",
    "audit",
    "check",
    "check_plugin",
    "check_table",
    "clear_cache",
    "compare",
    "delete",
    "demo",
    "download",
    "download_url",
    "export",
    "generate",
    "hookimpl",
    "import_runs",
    "inputs",
    "leaderboard",
    "list_plugins",
    "list_runs",
    "load_plugin",
    "new_plugin",
    "option",
    "rate",
    "read_rows",
    "report",
    "rescore",
    "run",
    "score",
    "show",
    "show_cache",
    "sweep",
]


def __getattr__(name: str) -> Any:
    # The functions need SQLAlchemy and NumPy, which a plugin's entry module should not wait for.
    if name in __all__:
        return getattr(importlib.import_module("factbench.api"), name)
    raise AttributeError(f"module 'factbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
