"""Numbers, metrics and judges as every table names them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from factbench.checking.types import Gain
from factbench.plugin.options import as_typed
from factbench.plugin.signatures import judge_name, split_signature
from factbench.results.types import Board, ComparedScore, Comparison, ScoreKind, ScoreValue
from factbench.support.text import counted

_MOST_IN_A_ROW, _MOST_RANGES = 3, 10
_ROUNDING = 1e-9


def number(value: float, sign: str = "") -> str:
    """Two decimals, unless they would show a small number as zero."""
    return f"{value:{sign}.2g}" if _ROUNDING < abs(value) < 0.005 else f"{value:{sign}z.2f}"


def metric_label(name: str, kind: ScoreKind) -> str:
    return name + arrow(kind["higher_is_better"])


def arrow(higher_is_better: bool | None) -> str:
    return {True: " ↑", False: " ↓", None: ""}[higher_is_better]


def interval(score: ScoreValue | ComparedScore | Gain, sign: str = "") -> str:
    low, high = score["low"], score["high"]
    if low is None or high is None or _is_a_point(low, high):
        return ""
    return f"{number(low, sign)} to {number(high, sign)}"


def with_margin(score: ScoreValue) -> str:
    margin = margin_of(score)
    return number(score["value"]) + ("" if margin is None else f" ±{number(margin)}")


def margin_of(score: ScoreValue) -> float | None:
    """The interval's longer side, if it has any."""
    value, low, high = score["value"], score["low"], score["high"]
    return None if _is_a_point(low, high) else max(value - low, high - value)


def _is_a_point(low: float, high: float) -> bool:
    """So it is where all examples agree. Resampling them says nothing of how sure the figure is."""
    return high - low < _ROUNDING


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def judged_by(scores: Iterable[ScoreKind]) -> str:
    """A sentence that names the judges in these scores' signatures."""
    signatures = (split_signature(score["signature"])[1] for score in scores)
    judges = dict.fromkeys(map(judge_name, filter(None, signatures)))
    if not judges:
        return "No judge is involved."
    return f"Judge{'s' * (len(judges) > 1)}: {listed(list(judges))}."


def datasets_of(result: Board | Comparison) -> str:
    """Files with the same examples meet on one board, as two days' logs do."""
    others = result["other_datasets"]
    return listed([result["dataset"], *([counted(len(others), "other file")] if others[1:] else others)])


def with_variants(scores: Mapping[str, ScoreKind]) -> list[str]:
    """The names of the scores whose metric is there in another variant than its plain one."""
    varied = {score["metric"] for name, score in scores.items() if name != score["metric"]}
    return [name for name, score in scores.items() if score["metric"] in varied]


def variant_notes(scores: Mapping[str, ScoreKind]) -> list[str]:
    return [f"{name}: {scores[name]['signature']}" for name in with_variants(scores)]


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def id_ranges(ids: Iterable[int]) -> str:
    """As in "1 to 130, 133, 134". Many scattered ids are cut short."""
    parts = []
    for _, run in groupby(enumerate(sorted(ids)), key=lambda pair: pair[1] - pair[0]):
        own = [str(one) for _, one in run]
        parts += [f"{own[0]} to {own[-1]}"] if len(own) > _MOST_IN_A_ROW else own
    return ", ".join(parts[:_MOST_RANGES]) + (" and more" if parts[_MOST_RANGES:] else "")


def shortened(text: str, most: int) -> str:
    left = len(text) - most
    return text[:most] + (f" [and {counted(left, 'character')} more]" if left > 0 else "")


def spelt(value: object) -> str:
    """A value of a run's record, on one line."""
    if isinstance(value, dict):
        return " ".join(f"{key}={as_typed(item)}" for key, item in value.items())
    return as_typed(value)
