"""Checking texts, and checking the judge. Nothing is stored but cached verdicts."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from factbench.checking import checks
from factbench.checking.checker import Checker
from factbench.checking.types import Audit, CheckedTable, CheckedText
from factbench.data.given import DatasetLike
from factbench.data.readers.objects import Table
from factbench.data.splits import StrPath
from factbench.plugin.objects import CriticLike
from factbench.plugin.values import DEFAULT_THRESHOLD
from factbench.render.frames import labelled_like
from factbench.render.notebook import displayed

Options = Mapping[str, Any] | None


def check(
    source: str | os.PathLike[str] | Sequence[Any] | Mapping[str, Any],
    text: str | os.PathLike[str],
    *,
    question: str = "",
    judge: CriticLike | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    options: Options = None,
    train_on: DatasetLike | None = None,
    device: str = "auto",
    data_dir: StrPath | None = None,
) -> CheckedText:
    """Check one text against its source. A string is the text itself, and a `Path` a file to read.

    The result's `evidence_spans` point into `Input.of("", source).source`.

    Args:
        source: A text, a list of passages or a JSON object. A text or a file may spell out either.
        question: What the text answers. It is never evidence.
        judge: A critic's name, class or instance.
        threshold: The text is flagged if its weakest claim has less support.
        options: The `--set` values: `judge.KEY`, or `dataset.KEY` for how files are read.
        train_on: The dataset, for a critic that learns from one.
    """
    with Checker(judge, options, device, train_on, data_dir) as checker:
        return displayed(checks.check_text(source, text, question, threshold, checker))


def check_table(
    table: StrPath | Table,
    *,
    out: StrPath | None = None,
    force: bool = False,
    judge: CriticLike | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    options: Options = None,
    train_on: DatasetLike | None = None,
    device: str = "auto",
    data_dir: StrPath | None = None,
) -> CheckedTable:
    """Check each row of a table of sources and texts. Rows come back worst first.

    Args:
        table: A file, a list of dicts, a DataFrame, or "sample". Other arguments are as in `check`.
        out: A file that gets every row with its own columns, and what was found beside them.
        force: Let `out` replace a file.
    """
    with Checker(judge, options, device, train_on, data_dir) as checker:
        return labelled_like(table, displayed(checks.check_table(table, out, force, threshold, checker)))


def audit(
    labels: StrPath | Table,
    *,
    judge: CriticLike | None = None,
    options: Options = None,
    train_on: DatasetLike | None = None,
    device: str = "auto",
    data_dir: StrPath | None = None,
) -> Audit:
    """Measure a critic against a table of sources, texts and labels (1 = supported), or against "sample".

    A text's score is its weakest claim's support, so the threshold is the one to give to `check`.
    """
    with Checker(judge, options, device, train_on, data_dir) as checker:
        return displayed(checks.audit(labels, checker))
