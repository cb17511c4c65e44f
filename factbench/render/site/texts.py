"""Examples and outputs as scripts, since a page that is opened from disk may not fetch a file."""

import json
from collections.abc import Sequence
from pathlib import Path

from factbench.data.table_text import table_blocks
from factbench.plugin.parts import named_parts
from factbench.plugin.values import Example, Field
from factbench.results.excerpts import Faults, Verdicts
from factbench.results.types import StoredClaim, StoredVerdict
from factbench.store.queries import Evaluated, by_content


class BoardTexts:
    """The sources of runs that can stand side by side, and the list of those runs, are written once.

    Each run's rows point into the sources, which also pairs two runs.
    """

    def __init__(self, folder: Path, key: str) -> None:
        self._folder, self.name = folder / "text", f"board-{key}"
        #: By key, an example's place in `_examples` and its source.
        self._known: dict[str, tuple[int, str]] = {}
        self._examples: list[dict[str, object]] = []
        self._runs: list[dict[str, object]] = []

    def write_run(
        self,
        run_id: int,
        label: str,
        judge: str,
        rows: Sequence[Evaluated],
        verdicts: Verdicts,
        faults: Faults,
    ) -> None:
        self._runs.append({"id": run_id, "label": label, "judge": judge})
        entries = [
            {
                **self._pointer(key, row.example),
                "id": row.example.id,
                "group": row.example.group,
                "outputs": _outputs(row, verdicts, faults),
            }
            for key, row in by_content(rows).items()
        ]
        self._write(f"run-{run_id}", entries)

    def finish(self) -> None:
        if self._runs:
            self._write(self.name, {"examples": self._examples, "runs": self._runs})

    def _pointer(self, key: str, example: Example) -> dict[str, object]:
        if key not in self._known:
            self._known[key] = len(self._examples), example.source
            self._examples.append(_example(example))
        place, source = self._known[key]
        # In a log, each system may have had its own source for a question.
        return {"example": place} | ({} if example.source == source else {"given": _example(example)})

    def _write(self, name: str, value: object) -> None:
        self._folder.mkdir(exist_ok=True)
        content = json.dumps(value, separators=(",", ":"))
        (self._folder / f"{name}.js").write_text(f"receive({json.dumps(name)},{content})", encoding="ascii")


def _example(example: Example) -> dict[str, object]:
    numbered = enumerate(example.passages, 1)
    optional = {
        "question": example.question,
        "passages": [{"name": f"passage {n}", "span": one.span} for n, one in numbered if one.text],
        "fields": [_field(example, field) for field in example.fields],
        # Evidence is a span of the source or a record, whichever the judge read.
        "tables": table_blocks(example.records),
    }
    present = {name: value for name, value in optional.items() if value}
    return {"source": example.source, "references": example.references, **present}


def _field(example: Example, field: Field) -> dict[str, object]:
    """Where the source spells the value as it reads, evidence can be marked within it."""
    text = field.value if isinstance(field.value, str) else json.dumps(field.value)
    start = example.source.rfind(text, *field.span) if text else -1
    value = {"text": text} if start < 0 else {"at": (start, start + len(text))}
    return {"name": named_parts(example, [field.span]) or "", "span": field.span, **value}


def _outputs(row: Evaluated, verdicts: Verdicts, faults: Faults) -> list[dict[str, object]]:
    none = [None] * len(row.outputs)
    each = zip(row.outputs, verdicts.get(row.position) or none, faults.get(row.position) or none, strict=True)
    return [_output(text, verdict) | ({"fault": fault} if fault else {}) for text, verdict, fault in each]


def _output(text: str, verdict: StoredVerdict | None) -> dict[str, object]:
    if verdict is None:
        return {"text": text, "support": None, "claims": []}
    if not verdict.get("makes_claim", True):
        return {"text": text, "support": 0, "claims": [], "noClaim": True}
    return {"text": text, "support": verdict["support"], "claims": list(map(_claim, verdict["claims"]))}


def _claim(claim: StoredClaim) -> dict[str, object]:
    """Its main evidence comes first."""
    evidence = [span for span in (claim["evidence"], *claim.get("more_evidence", ())) if span]
    cells = {"record": claim["record"], "relation": claim["relation"]}
    named = {name: cell for name, cell in cells.items() if cell}
    return {"span": claim["span"], "support": claim["support"], "evidence": evidence, **named}
