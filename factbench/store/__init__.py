"""The SQLite file of runs, outputs, verdicts, scores and curves."""

from factbench.store.database import Database
from factbench.store.models import DONE, FAILED, INTERRUPTED, RUNNING, Run, Score

__all__ = ["DONE", "FAILED", "INTERRUPTED", "RUNNING", "Database", "Run", "Score"]
