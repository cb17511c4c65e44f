"""Figures and tables as the page prints them."""

from collections.abc import Iterable, Sequence

import factbench
from factbench.render.numbers import margin_of


def figure(score: factbench.BoardScore, seeds: int = 1) -> str:
    margin = margin_of(score)
    digits = 2 if score["value"] < 20 or 99.9 < score["value"] < 100 else 1
    fewer = f", {score['seeds']} of the seeds" if score["seeds"] < seeds else ""
    span = "" if margin is None else f" ±{margin:.{digits}f}"
    return f"{score['value']:.{digits}f}{span}{fewer}"


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]], words: int) -> str:
    """The first `words` columns hold words, and the rest figures."""
    rule = ["---"] * words + ["--:"] * (len(header) - words)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, rule, *rows))
