"""Runs and comparisons as tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.text import Text

from factbench.cli.curve_views import print_curves
from factbench.cli.printing import (
    Cell,
    console,
    make_table,
    metric_label,
    number,
    print_json,
    print_line,
    print_passage,
    print_table,
)
from factbench.options import as_typed
from factbench.reporting import Reporter
from factbench.text import counted, one_line

Json = Mapping[str, Any]
#: Enough to see what is wrong, without pushing the rest off the screen.
_SUSPECT_CHARACTERS = 200


def print_run(run: Json, form: str = "table") -> None:
    if form == "json":
        print_json(run)
        return
    seed = "" if run["seed"] is None else f", seed {run['seed']}"
    size = f"{counted(run['n'], 'example')} × {counted(run['samples'], 'sample')}"
    title = f"Run {run['id']}: {run['system']} on {run['dataset']} ({run['split']}, {size}{seed})"
    print_line(one_line(f"{title}: {run['status']}"), "bold")
    rows = [
        [
            metric_label(name, run["scores"]),
            number(score["value"]),
            f"{number(score['low'])} to {number(score['high'])}",
            f"{score['n']:,}",
        ]
        for name, score in run["scores"].items()
    ]
    if rows:
        print_table(["metric", "score", "95% interval", "scored"], rows, numbers=(1, 2, 3))
    _print_variants(run["scores"])


def print_details(run: Json) -> None:
    print_run(run)
    if run["error"]:
        print_line(f"Error: {run['error']}", "red")
    for warning in run["warnings"]:
        print_line(f"Warning: {warning}", "yellow")
    for output in run["suspect_outputs"]:
        cut = "…" if len(output) > _SUSPECT_CHARACTERS else ""
        print_line(f'  output: "{one_line(output[:_SUSPECT_CHARACTERS])}{cut}"')
    _section("Signatures", [[name, score["signature"]] for name, score in run["scores"].items()])
    print_line("\nTo repeat it", "bold")
    print_line(one_line(run["command"]))
    record = dict(run["provenance"])
    notes = record.pop("notes", {})
    _section("Provenance", [["options", _spelt(run["options"])], *_flattened(record)])
    _section("Notes", [[name, _spelt(value)] for name, value in notes.items()])
    print_curves(run["curves"])
    for example in run["examples"]:
        verdicts = example["verdicts"] or [None] * len(example["outputs"])
        rows = [["source", example["source"]], *(["reference", text] for text in example["references"])]
        for text, verdict in zip(example["outputs"], verdicts, strict=True):
            rows.append([f"output, support {verdict['support']:.2f}" if verdict else "output", text])
            claims = verdict["claims"] if verdict else []
            rows += [["unsupported", _fault(c, text)] for c in claims if c["relation"] and not c["support"]]
        print_line("\n" + one_line(f"Example {example['id']}"), "bold")
        for label, text in rows:
            print_passage(label, text)
    if not run["has_text"]:
        print_line("\nThis run was exported without its text.")


def print_runs(runs: Sequence[Json]) -> None:
    names = ["id", "system", "dataset", "split", "n", "seed", "status"]
    rows = [[*("" if run[n] is None else str(run[n]) for n in names), run["started"][:10]] for run in runs]
    table = make_table([*names, "started"], rows, numbers=(0, 4, 5))
    for column, name in zip(table.columns, [*names, "started"], strict=True):
        column.no_wrap = name not in ("system", "dataset")
    console().print(table)


def print_comparison(result: Json) -> None:
    first, second = (
        f"{s['system']} ({','.join(map(str, s['runs']))})" for s in (result["first"], result["second"])
    )
    board = f"{result['dataset']} ({result['split']}, {counted(result['n'], 'example')})"
    print_line(one_line(f"{second} minus {first}, on {board}"), "bold")
    rows: list[list[Cell]] = [
        [
            metric_label(name, result["scores"]),
            number(score["first"]),
            number(score["second"]),
            Text(number(score["delta"], "+"), "bold" if score["p"] < 0.05 else ""),
            "" if score["low"] is None else f"{number(score['low'], '+')} to {number(score['high'], '+')}",
            "<0.001" if score["p"] < 0.001 else f"{score['p']:.3f}",
        ]
        for name, score in result["scores"].items()
    ]
    print_table(["metric", "first", "second", "delta", "95% interval", "p"], rows, numbers=range(1, 6))
    _print_variants(result["scores"])
    for warning in result["warnings"]:
        Reporter().warn(warning)


def _fault(claim: Json, text: str) -> str:
    (start, end), record = claim["span"], claim["record"]
    cell = " | ".join(record) if record else "no such cell"
    return f'"{text[start:end]}" states {" | ".join(claim["relation"])}; the table has {cell}'


def _print_variants(scores: Json) -> None:
    for name, score in scores.items():
        if "#" in name or f"{name}#2" in scores:
            print_line(one_line(f"{name}: {score['signature']}"))


def _section(title: str, rows: Sequence[Sequence[str]]) -> None:
    if rows:
        print_line("\n" + one_line(title), "bold")
        for label, text in rows:
            print_line(one_line(f"  {label}: {text}"))


def _flattened(record: Json) -> Iterator[list[str]]:
    return ([name, _spelt(value)] for name, value in record.items() if value)


def _spelt(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(f"{key}={as_typed(item)}" for key, item in value.items())
    return as_typed(value)
