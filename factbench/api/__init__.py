"""The functions behind the commands. Each returns what `--format json` prints."""

from factbench.api.authoring import check_plugin, load_plugin, new_plugin
from factbench.api.browsing import compare, inputs, leaderboard, list_plugins, list_runs, report, show
from factbench.api.checking import audit, check, check_table
from factbench.api.keeping import clear_cache, delete, export, import_runs, show_cache
from factbench.api.measuring import rescore, run, score
from factbench.api.rating import rate
from factbench.api.sweeping import sweep
from factbench.api.trying import demo, generate

__all__ = [
    "audit",
    "check",
    "check_plugin",
    "check_table",
    "clear_cache",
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
    "load_plugin",
    "new_plugin",
    "rate",
    "report",
    "rescore",
    "run",
    "score",
    "show",
    "show_cache",
    "sweep",
]
