"""The titles and tables of runs, comparisons and ratings, the same in every format."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from factbench.rating.types import Agreement, CorrectedRate, Rate
from factbench.render.board_wording import setup_of
from factbench.render.numbers import datasets_of, interval, metric_label, number, p_value
from factbench.render.text_table import Cell, TextTable
from factbench.results.types import (
    Comparison,
    Differences,
    RunHeading,
    RunRecord,
    RunSummary,
    Slice,
    SlicedScore,
)
from factbench.support.text import counted

#: As `stats.significance` has it, which would load NumPy for --help.
_ALPHA = 0.05


def run_title(run: RunHeading) -> str:
    seed = "" if run["seed"] is None else f", seed {run['seed']}"
    size = counted(run["n"], "example") + (f" × {run['samples']:,} samples" if run["samples"] > 1 else "")
    board = f"{run['dataset']} ({run['split']}, {size}{seed})"
    return f"Run {run['id']}: {run['system']} on {board}: {run['status']}"


def scores_table(run: RunSummary | RunRecord) -> TextTable:
    rows = [
        [metric_label(name, score), number(score["value"]), interval(score), f"{score['n']:,}"]
        for name, score in run["scores"].items()
    ]
    return TextTable.of(["metric", "score", "95% interval", "scored"], rows, figures=(1, 2, 3))


def run_notes(run: RunSummary | RunRecord) -> list[str]:
    """What follows the table of its scores."""
    return [*_fault_notes(run), *corrected_notes(run["corrected"])]


def corrected_notes(rate: CorrectedRate | None) -> list[str]:
    def shown(one: Rate) -> str:
        return f"{one['value']:.1f}% ({one['low']:.1f} to {one['high']:.1f})"

    if rate is None:
        return []
    outputs, flags = counted(rate["outputs"], "output"), f"The judge alone flags {rate['judge_alone']:.1f}%."
    if rate["labelled"] == rate["outputs"]:
        return [f"People found {rate['value']:.1f}% of the {outputs} unsupported. {flags}"]
    return [
        f"Corrected rate: people would find {shown(rate)} of the {outputs} unsupported, if their "
        f"{counted(rate['labelled'], 'label')} {'are' if rate['labelled'] > 1 else 'is'} a random sample. "
        f"The labels alone give {shown(rate['labels_alone'])}. {flags}"
    ]


def slice_tables(scores: Mapping[str, SlicedScore]) -> dict[str, dict[str, dict[str, Slice]]]:
    """By kind of slice, label and metric."""
    tables: dict[str, dict[str, dict[str, Slice]]] = defaultdict(lambda: defaultdict(dict))
    for metric, score in sorted(scores.items(), key=lambda item: -item[1]["n"]):
        for kind, slices in score["slices"].items():
            for part in slices:
                tables[kind][part["label"]][metric] = part
    return tables


def _fault_notes(run: RunSummary | RunRecord) -> list[str]:
    """A sentence for each score that says why outputs failed."""
    return [
        f"{sum(faults.values()):,} of {counted(score['n'] * run['samples'], 'output')} fail {name}: "
        f"{', '.join(f'{count:,} {label}' for label, count in faults.items())}."
        for name, score in run["scores"].items()
        if (faults := score["faults"])
    ]


def runs_table(runs: Sequence[RunHeading]) -> TextTable:
    rows = [
        [
            *(str(run["id"]), run["system"], run["dataset"], run["split"], str(run["n"])),
            *("" if run["seed"] is None else str(run["seed"]), run["status"], run["started"][:10]),
        ]
        for run in runs
    ]
    header = ["id", "system", "dataset", "split", "n", "seed", "status", "started"]
    return TextTable.of(header, rows, figures=(0, 4, 5))


def comparison_title(comparison: Comparison) -> str:
    sides = comparison["first"], comparison["second"]
    first, second = (setup_of(side, ",".join(map(str, side["runs"]))) for side in sides)
    return f"{second} minus {first}, on {examples_of(comparison)}"


def examples_of(comparison: Comparison) -> str:
    return f"{datasets_of(comparison)} ({comparison['split']}, {counted(comparison['n'], 'example')})"


def partly_scored(comparison: Comparison) -> list[str]:
    """A sentence for each score that covers only some of the examples."""
    return [
        f"{name} is on {score['n']:,} of them."
        for name, score in comparison["scores"].items()
        if score["n"] < comparison["n"]
    ]


def deltas_table(comparison: Comparison) -> TextTable:
    rows: list[list[str | Cell]] = [
        [
            metric_label(name, score),
            number(score["first"]),
            number(score["second"]),
            Cell(number(score["delta"], "+"), bold=score["p"] < _ALPHA),
            interval(score, "+"),
            p_value(score["p"]),
        ]
        for name, score in comparison["scores"].items()
    ]
    return TextTable.of(
        ["metric", "first", "second", "delta", "95% interval", "p"], rows, figures=range(1, 6)
    )


def conclusion_of(comparison: Comparison) -> str:
    """What the test says of the first score that has a direction. Empty if none has one."""
    directed = (pair for pair in comparison["scores"].items() if pair[1]["higher_is_better"] is not None)
    name, score = next(directed, ("", None))
    if score is None:
        return ""
    first, second = (
        side["system"] if comparison["first"]["system"] != comparison["second"]["system"] else f"the {place}"
        for place, side in (("first", comparison["first"]), ("second", comparison["second"]))
    )
    if score["p"] >= _ALPHA:
        return f"By {name}, the gap between {first} and {second} may be chance: p is not under {_ALPHA}."
    outcome = "better" if (score["delta"] > 0) == score["higher_is_better"] else "worse"
    return (
        f"By {name}, {second} is {outcome} than {first}. With p under {_ALPHA}, chance is an unlikely cause."
    )


def differences_title(differences: Differences) -> str:
    first, second = differences["runs"]
    return f"Where runs {first} and {second} differ most in {differences['by']}"


def agreement_notes(agreement: Agreement | None) -> list[str]:
    def shown(value: float | None, digits: int = 2) -> str:
        return "undefined" if value is None else f"{value:z.{digits}f}"

    if agreement is None:
        return []
    lines = ["Agreement between raters needs texts that two of them have rated."]
    if raters := agreement["between_raters"]:
        lines = [
            f"The {agreement['raters']} raters agree {raters['agreement']:.1f}% of the time on the "
            f"{raters['n']:,} texts that several rated; Krippendorff's alpha is {shown(raters['alpha'])}."
        ]
    return lines + [
        f"The judge {judge['judge']} agrees with the majority on {judge['agreement']:.1f}% of {judge['n']:,} "
        f"texts; Cohen's kappa is {shown(judge['kappa'])}, and ROC AUC {shown(judge['auc'], 1)}."
        for judge in agreement["with_judges"]
    ]
