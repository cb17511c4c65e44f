"""The functions behind the commands. Each returns what `--format json` prints."""

from factbench.api.browsing import compare, inputs, leaderboard, list_plugins, list_runs, report, show
from factbench.api.checking import audit, check, check_table
from factbench.api.keeping import delete, export, import_runs
from factbench.api.measuring import rescore, run, score
from factbench.api.rating import rate
from factbench.api.trying import demo, generate

__all__ = [
    "audit",
    "check",
    "check_table",
    "compare",
    "delete",
    "demo",
    "export",
    "generate",
    "import_runs",
    "inputs",
    "leaderboard",
    "list_plugins",
    "list_runs",
    "rate",
    "report",
    "rescore",
    "run",
    "score",
    "show",
]
