"""The files beside this one, each with a paper's tables and claims."""

import tomllib
from pathlib import Path
from typing import NotRequired, TypedDict, cast


class PrintedRow(TypedDict):
    #: Our system for it, with any preset and options, parted by spaces.
    run: str
    #: The paper's name for the row, and its figures, parted by spaces.
    printed: NotRequired[str]
    figures: NotRequired[str]
    note: NotRequired[str]


class PrintedTable(TypedDict):
    title: str
    about: NotRequired[str]
    #: The title of the table that has the paper's figures for these rows, if this one has none.
    figures_from: NotRequired[str]
    dataset: str
    split: str
    #: What the signatures of its judged scores must hold.
    judge: NotRequired[str]
    columns: list[str]
    rows: list[PrintedRow]


class PaperClaim(TypedDict):
    """Each run of `better` beats each of `than`, in these columns of these tables."""

    text: str
    tables: list[str]
    columns: list[str]
    better: list[str]
    than: list[str]


class Paper(TypedDict):
    title: str
    suite: str
    differences: str
    #: For a column that is no metric's name: the metric, and what its signature must hold.
    columns: NotRequired[dict[str, list[str]]]
    tables: list[PrintedTable]
    claims: list[PaperClaim]


def read_paper(name: str) -> Paper:
    return cast(Paper, tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8")))
