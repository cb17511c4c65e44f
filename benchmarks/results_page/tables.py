"""Figures and tables as the page prints them."""

from collections.abc import Iterable, Sequence

import factbench
from factbench.render.numbers import is_a_point


def figure(score: factbench.BoardScore, seeds: int = 1) -> str:
    margin = max(score["value"] - score["low"], score["high"] - score["value"])
    digits = 2 if score["value"] < 20 or 99.9 < score["value"] < 100 else 1
    fewer = f", {score['seeds']} of the seeds" if score["seeds"] < seeds else ""
    span = "" if is_a_point(score["low"], score["high"]) else f" ±{margin:.{digits}f}"
    return f"{score['value']:.{digits}f}{span}{fewer}"


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]], words: int) -> str:
    """The first `words` columns hold words, and the rest figures."""
    rule = ["---"] * words + ["--:"] * (len(header) - words)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, rule, *rows))
