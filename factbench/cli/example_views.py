"""Examples with their outputs and evidence."""

from collections import Counter
from collections.abc import Sequence

from factbench.cli.printing import print_line, print_passage
from factbench.render.check_wording import evidence_of
from factbench.render.numbers import shortened
from factbench.render.run_wording import differences_title
from factbench.results.types import Differences, RunDetails, ShownExample, ShownOutput
from factbench.support.text import one_line

_SOURCE_CHARACTERS = 1500
_FAILED_CHARACTERS = 300


def print_examples(run: RunDetails) -> None:
    """The least supported, or where there is no judge the first."""
    if run["least_supported"]:
        print_line("\nLeast supported outputs", "bold")
    for found in run["least_supported"]:
        _print_example(found, found["references"])
        _print_output("output", found, found["source"])
    for example in () if run["least_supported"] else run["examples"]:
        _print_example(example, example["references"])
        for text in example["outputs"]:
            print_passage("output", text)
    if run["failed"]:
        most = max(Counter(found["fault"] for found in run["failed"]).values())
        print_line(f"\nFailed outputs, {f'up to {most}' if most > 1 else 'the first'} of each kind", "bold")
    for found in run["failed"]:
        text = shortened(found["output"], _FAILED_CHARACTERS) or "(empty)"
        print_passage(one_line(f"{found['fault']}, example {found['id']}"), text)
    if not run["has_text"]:
        print_line("\nThis run was exported without its text, so it has no examples.")


def print_differences(differences: Differences) -> None:
    first, second = differences["runs"]
    if differences["examples"]:
        print_line("\n" + differences_title(differences), "bold")
    for found in differences["examples"]:
        # An output that makes no claim counts as 0, so its gap would read like a false claim's.
        has_claims = found["first"]["makes_claim"] and found["second"]["makes_claim"]
        gap = f": mean support {found['gap']:+.2f}" if differences["by"] == "support" and has_claims else ""
        _print_example(found, (), gap)
        _print_output(f"run {first}", found["first"], found["source"])
        if (own := found["second_source"]) is not None:
            print_passage(f"source of run {second}", shortened(own, _SOURCE_CHARACTERS) or "(empty)")
        _print_output(f"run {second}", found["second"], own or found["source"])


def _print_example(example: ShownExample, references: Sequence[str], more: str = "") -> None:
    print_line("\n" + one_line(f"Example {example['id']}{more}"), "bold")
    if example["question"]:
        print_passage("question", shortened(example["question"], _SOURCE_CHARACTERS))
    print_passage("source", shortened(example["source"], _SOURCE_CHARACTERS) or "(empty)")
    for reference in references:
        print_passage("reference", reference)


def _print_output(label: str, found: ShownOutput, source: str) -> None:
    support = "" if found["support"] is None else f", support {found['support']:.2f}"
    if found["claims"][1:]:  # the weakest decides, so the mean alone could read like a pass
        weakest = min(claim["support"] for claim in found["claims"])
        support = f", mean support {found['support']:.2f}, weakest claim {weakest:.2f}"
    support = ", no claim" if found["makes_claim"] is False else support
    fault = f", fails as {one_line(found['fault'])}" if found["fault"] else ""
    print_passage(label + support + fault, found["output"] or "(empty)")
    for claim in (claim for claim in found["claims"] if claim["flag"]):
        if claim["relation"]:
            cell = claim["evidence"] or "no such cell"
            fault = f'"{claim["text"]}" states {" | ".join(claim["relation"])}; the table has {cell}'
            print_passage("unsupported", fault)
            continue
        if claim["text"] != found["output"].strip():
            print_passage(f"unsupported, {claim['support']:.2f}", claim["text"])
        if claim["evidence"]:
            print_passage(
                "evidence", "the whole source" if claim["evidence"] == source else evidence_of(claim) or ""
            )
