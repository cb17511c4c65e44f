from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from statistics import fmean
from typing import TYPE_CHECKING

from factbench import Claim, Context, Critic, FactbenchError, Input, Outage, Unjudged, Verdict, option
from factbench_grounded.calibration import Calibration
from factbench_grounded.models import MODELS

if TYPE_CHECKING:
    from factbench.prose import Statement
    from factbench_grounded.reader import Finding, Reader

_MOST_TEXT_CHARACTERS, _MOST_CLAIM_CHARACTERS = 100_000, 2000
_EMPTY = Unjudged("The source has no words or values. Give the text that the output was written from.")
_LONG_TEXT = Unjudged(
    f"grounded reads texts of up to {_MOST_TEXT_CHARACTERS:,} characters. Split this one into several rows."
)
_LONG_CLAIM = Unjudged(
    f"The text has more than {_MOST_CLAIM_CHARACTERS:,} characters in a row that are no prose. Take them out."
)


@dataclass
class Grounded(Critic):
    """The probability that a text, passages or an object support each claim of an answer or a summary.

    1. It finds the claims. A claim is a sentence, a list item or a table's row. Markdown, citations, lead-ins
       and <think> blocks are removed. Greetings, refusals and headings that only name a topic claim nothing.
       A short answer is read with its question, an item with its lead-in, and a pronoun with the sentence
       before.
    2. It writes the source as prose. An object becomes one line for each field. Each row of a table gets the
       names of its columns. Each sentence of a transcript keeps its speaker.
    3. It compares values, so "1200" meets "1,200". A value or name that the source lacks counts against the
       claim.
    4. It chooses evidence. A source of up to 1,400 tokens, about 1,000 words, is read whole. Of a longer one,
       each claim gets the 1,000 tokens around the sentences that share most rare words with it.
    5. An entailment model reads the claim and the evidence. An adapter, which is a small set of changes to
       its weights, taught it to read a source once for all claims.
    6. A logistic regression joins these signals into the claim's support.
    7. A near miss always fails: its support is multiplied by 0.4. One near miss is $99.99 for $89.99. Another
       is a fact about the X100 that is told of the X200.

    Each claim points to the one to three sentences or fields that are nearest to it in meaning.

    A source may have 1,000,000 characters, and a text 100,000. A longer one gets a message in place of a
    verdict. So do an empty source, and a language that the models have not learnt.
    """

    name = "grounded"
    is_default = True

    bfloat16: bool = option(True, "Use bfloat16 where the hardware has it", affects="speed")

    def revisions(self, context: Context) -> Mapping[str, str]:
        return {"commit": MODELS["english"].commit}

    def prepare(self, context: Context) -> None:
        self._device = context.device
        self._readers: dict[str, Reader] = {}
        self._reader("english")

    def judge(self, inputs: Sequence[Input], texts: Sequence[str]) -> list[Verdict | Unjudged]:
        verdicts: dict[int, Verdict | Unjudged] = {}
        # By model and then by source, which is read once for all of its texts.
        asked: dict[str, dict[Input, dict[int, list[Statement]]]] = defaultdict(lambda: defaultdict(dict))
        for number, (item, text) in enumerate(zip(inputs, texts, strict=True)):
            plan = _plan(item, text)
            if isinstance(plan, tuple):
                asked[plan[0]][replace(item, id="", question="")][number] = plan[1]
            else:
                verdicts[number] = plan
        for reads, sources in asked.items():
            calibration = Calibration(**json.loads(MODELS[reads].calibration.read_bytes()))
            claims = [
                (item, [s for own in of_item.values() for s in own]) for item, of_item in sources.items()
            ]
            findings = self._reader(reads).findings(claims)
            for number, own in (pair for of_item in sources.values() for pair in of_item.items()):
                verdicts[number] = _verdict(own, list(islice(findings, len(own))), calibration)
        return [verdicts[number] for number in range(len(texts))]

    def _reader(self, reads: str) -> Reader:
        """Loaded on first need, since most tables never need the multilingual one."""
        from factbench_grounded.reader import Reader

        if reads not in self._readers:
            try:
                self._readers[reads] = Reader.taught(MODELS[reads], self._device, self.bfloat16)
            except FactbenchError as error:
                raise Outage(str(error)) from error
        return self._readers[reads]


def _plan(item: Input, text: str) -> tuple[str, list[Statement]] | Verdict | Unjudged:
    """The model and the claims, or the answer that needs neither."""
    from factbench.prose import statements
    from factbench_grounded.languages import Unknown, reader_for
    from factbench_grounded.yes_or_no import spelled_out

    if len(text) > _MOST_TEXT_CHARACTERS:
        return _LONG_TEXT
    if not any(map(str.isalnum, item.source)):
        return _EMPTY
    found = list(map(spelled_out, statements(text, item.question)))
    if not found:
        return Verdict(1.0, makes_claim=False)
    if any(len(statement.text) > _MOST_CLAIM_CHARACTERS for statement in found):
        return _LONG_CLAIM
    reads = reader_for(item.source, text)
    if isinstance(reads, Unknown):
        return Unjudged(f"grounded cannot read {reads.language}. Use --judge llm with a model that can.")
    return reads, found


def _verdict(
    statements: Sequence[Statement], findings: Sequence[Finding], calibration: Calibration
) -> Verdict:
    claims, contradictions = [], []
    for statement, finding in zip(statements, findings, strict=True):
        support = calibration.support(finding.signals)
        best, more = next(iter(finding.evidence), None), tuple(finding.evidence[1:])
        claims.append(Claim(statement.span, support, best, more_evidence=more))
        contradictions.append((1 - support) * finding.contradiction)
    return Verdict(fmean(claim.support for claim in claims), tuple(claims), fmean(contradictions))
