"""Plots as SVG files. Series differ in marker and line as well as in colour."""

import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from factbench.render.site.glossary import curve_meaning
from factbench.results.types import BoardRow, Curve, ScoreValue
from factbench.support.digest import digest


class _TradeOff(NamedTuple):
    title: str
    upright: str
    #: The first of these that a board has.
    across: Sequence[str]
    reading: str


_TRADE_OFFS = (
    _TradeOff(
        "Support against copying",
        "factual",
        ["copy_rate"],
        "Higher is better supported. Further right copies more, which makes support easy to earn.",
    ),
    _TradeOff(
        "Accuracy against number of facts",
        "rg_precision",
        ["rg_count"],
        "Top right is best: many facts, which the table confirms.",
    ),
    _TradeOff(
        "Support against variety",
        "factual",
        ["self_bleu2", "distinct2", "distinct1"],
        "It shows whether a system gains support by writing alike outputs.",
    ),
)
_AXES = {
    "factual": "support",
    "copy_rate": "copying",
    "rg_precision": "accuracy",
    "rg_count": "number of facts",
    "self_bleu2": "likeness of the outputs",
    "distinct2": "variety of word pairs",
    "distinct1": "variety of words",
}
MOST_SERIES = 24
# Okabe and Ito's colours, which the colour-blind can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS, _LINES = "os^DvP*X<>hp", ("-", "--", "-.", ":")
_GREY = "#57606a"
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "factbench",
    "savefig.transparent": True,  # for the dark theme
    "text.parse_math": False,
    "font.size": 9,
    "axes.edgecolor": _GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "xtick.color": _GREY,
    "ytick.color": _GREY,
}
# In inches. The width is about a phone's.
_WIDTH, _HEIGHT, _LEGEND_LINE = 4.0, 2.9, 0.185
_PIXELS_AN_INCH = 96


class Plot(NamedTuple):
    file: str
    title: str
    caption: str
    #: In pixels, so that the page does not shift as it loads.
    width: int
    height: int
    #: Those on its axes.
    metrics: Sequence[str] = ()


@contextmanager
def plotting(folder: Path) -> Iterator["Plotter"]:
    (folder / "plots").mkdir()
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()  # a user's own settings could send the labels through TeX
        matplotlib.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text, in its own fonts
        yield Plotter(folder)


class Plotter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._drawn: dict[str, Plot] = {}

    def trade_offs(self, rows: Sequence[BoardRow], labels: Sequence[str]) -> Iterator[Plot]:
        """The one that says most about faithfulness comes first."""
        present = {name for row in rows for name in row["scores"]}
        for kind in _TRADE_OFFS:
            across = next((name for name in kind.across if name in present), "")
            points = [
                (number, label, row["reference_row"], row["scores"][across], row["scores"][kind.upright])
                for number, (label, row) in enumerate(zip(labels, rows, strict=True))
                if {kind.upright, across} <= row["scores"].keys()
            ]
            if not points:
                continue
            shown = points[:MOST_SERIES] + [point for point in points[MOST_SERIES:] if point[2]]
            part = f" It has the first {MOST_SERIES} rows." if len(shown) < len(points) else ""
            caption = f"{kind.reading} The lines span 95% intervals.{part}"
            if (key := digest([kind.title, caption, shown])) not in self._drawn:
                axes, series = _axes(*(f"{_AXES[name]} ({name})" for name in (across, kind.upright))), []
                for number, label, is_reference, x, y in shown:
                    fill = "white" if is_reference else None
                    style = _style(number, markerfacecolor=fill, linestyle="none", elinewidth=0.7)
                    drawn = axes.errorbar(x["value"], y["value"], _reach(y), _reach(x), **style)
                    series.append((drawn.lines[0], label))
                plot = self._with_legend(axes, series, key, kind.title, caption)
                self._drawn[key] = plot._replace(metrics=(kind.upright, across))
            yield self._drawn[key]

    def curves_together(self, name: str, curves: Mapping[int, Curve], labels: Sequence[str]) -> Plot:
        """`curves` are by the index of the board's row."""
        shown = [(number, labels[number], points) for number, points in list(curves.items())[:MOST_SERIES]]
        axes, series = _axes("step", name), []
        for number, label, points in shown:
            style = _style(number, markersize=4, markevery=max(len(points) // 6, 1), linewidth=1.2)
            [line] = axes.plot(*_coordinates(points), **style)
            series.append((line, label))
        caption = f"{name}, for each row's first seed."
        return self._with_legend(axes, series, digest([name, shown]), curve_meaning(name), caption)

    def curve(self, name: str, points: Curve) -> Plot:
        """Runs that share a checkpoint share the file."""
        file, axes = f"plots/{digest(points)}.svg", self._small_axes
        if not (self._folder / file).exists():
            axes.lines[0].set(data=_coordinates(points), marker="." if len(points) < 30 else "")
            axes.relim()
            axes.autoscale_view()
            _figure(axes).savefig(self._folder / file, format="svg", metadata={"Date": None})
        gaps = sum(value is None for _, value in points)
        own = name.rpartition("/")[2] + (f" (NaN or infinite at {gaps:,} of its steps)" if gaps else "")
        title, caption = (meaning, own) if (meaning := curve_meaning(name)) else (own, "")
        return Plot(file, title, caption, *_pixels(axes))

    @cached_property
    def _small_axes(self) -> Axes:
        """Drawn on again and again, since making a figure costs more than saving it."""
        axes = Figure(figsize=(2.8, 1.6)).add_axes((0.19, 0.15, 0.75, 0.8))
        axes.xaxis.set_major_locator(MaxNLocator(3, integer=True))
        axes.yaxis.set_major_locator(MaxNLocator(3))
        # Fixed places spare Matplotlib the measuring of every tick for labels that are not there.
        axes.set_title("", y=1)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_label_coords(0, 0)
        axes.plot([], [], color=_COLOURS[0], linewidth=1.2)
        return axes

    def _with_legend(
        self, axes: Axes, series: Sequence[tuple[Any, str]], key: str, title: str, caption: str
    ) -> Plot:
        labels = [label if len(label) <= 56 else f"{label[:55]}…" for _, label in series]
        columns = 3 if max(map(len, labels)) < 13 else 2 if max(map(len, labels)) < 23 else 1
        below = _LEGEND_LINE * math.ceil(len(labels) / columns) + 0.1
        figure, height = _figure(axes), _HEIGHT + below
        figure.set_size_inches(_WIDTH, height)
        axes.set_position((0.15, (below + 0.48) / height, 0.81, (_HEIGHT - 0.56) / height))
        figure.legend(
            [handle for handle, _ in series],
            labels,
            loc="upper left",
            bbox_to_anchor=(0, below / height),
            borderaxespad=0,
            ncols=columns,
            columnspacing=1,
            handletextpad=0.3,
            frameon=False,
            fontsize=8.5,
        )
        figure.savefig(self._folder / (file := f"plots/{key}.svg"), format="svg", metadata={"Date": None})
        return Plot(file, title, caption, *_pixels(axes))


def _axes(across: str, upright: str) -> Axes:
    axes = Figure().add_subplot(xlabel=across, ylabel=upright, axisbelow=True)
    axes.grid(color="#e4e4e4")
    axes.locator_params(nbins=5)
    return axes


def _style(number: int, **more: Any) -> dict[str, Any]:
    choices = {"color": _COLOURS, "marker": _MARKERS, "linestyle": _LINES}
    return {name: values[number % len(values)] for name, values in choices.items()} | more


def _reach(score: ScoreValue) -> list[list[float]]:
    return [[max(score["value"] - score["low"], 0)], [max(score["high"] - score["value"], 0)]]


def _coordinates(points: Curve) -> tuple[list[int], list[float]]:
    return [step for step, _ in points], [float("nan") if value is None else value for _, value in points]


def _figure(axes: Axes) -> Figure:
    assert isinstance(axes.figure, Figure)
    return axes.figure


def _pixels(axes: Axes) -> tuple[int, int]:
    width, height = _figure(axes).get_size_inches() * _PIXELS_AN_INCH
    return round(width), round(height)
