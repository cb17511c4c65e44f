"""Wiseman et al.'s relation generation (RG), content selection (CS) and content ordering (CO).

The precisions and recalls are pooled over the corpus, and CO is averaged. In CO, a swap of neighbours is one
edit, and an empty output scores 0. With several references, an output meets the one that gives it the best
F1.
"""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import islice
from typing import ClassVar

from factbench import Claim, Context, Metric, Prediction, Record
from factbench_tables.matching import Matcher, Overlap
from factbench_tables.rules import Protocol

Claims = Sequence[Claim]


class OfRelations(Metric):
    is_default = True
    bounds: ClassVar[tuple[float | None, float | None]] = (0, 100)

    def _claims(
        self, predictions: Sequence[Prediction], texts: Sequence[Sequence[str]], context: Context
    ) -> list[list[Claims] | None]:
        """The relations of each prediction's texts, or None if it has no table."""
        inputs = [p.input for p, own in zip(predictions, texts, strict=True) for _ in own]
        verdicts = iter(context.judge(inputs, [text for own in texts for text in own]))
        rows = [list(islice(verdicts, len(own))) for own in texts]
        return [
            [[claim for claim in v.claims if claim.relation] for v in row if v] if p.input.records else None
            for p, row in zip(predictions, rows, strict=True)
        ]

    def _warn_of_silence(self, claims: Sequence[Sequence[Claims] | None], context: Context) -> None:
        outputs = [each for row in claims for each in row or ()]
        if silent := sum(not each for each in outputs):
            context.warn(
                f"No relation was found in {silent:,} of {len(outputs):,} outputs. They lower rg_count and "
                "cs_recall, but not the two precisions. A name is found only with its capitals."
            )


class RelationGeneration(OfRelations):
    needs = ("records", "relations")

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[list[float] | None]:
        """Correct and stated relations per output. A word-for-word repeat counts once."""
        claims = self._claims(predictions, [p.outputs for p in predictions], context)
        self._warn_of_silence(claims, context)
        stated_claims = [claim for row in claims for each in row or () for claim in each]
        if 4 * (lacking := sum(claim.record is None for claim in stated_claims)) > len(stated_claims):
            context.warn(
                f"{lacking:,} of {len(stated_claims):,} relations name an entity or type that their table "
                "lacks, and count as wrong. Check how the outputs spell names, and that they are in the "
                "order of `factbench inputs`: --limit draws a sample, not the first examples."
            )
        rows: list[list[float] | None] = []
        for samples in claims:
            distinct = [{claim.relation: claim.support for claim in each} for each in samples or ()]
            correct, stated = sum(sum(each.values()) for each in distinct), sum(map(len, distinct))
            rows.append([correct / len(distinct), stated / len(distinct)] if distinct else None)
        return rows


class RgPrecision(RelationGeneration):
    """The share of stated facts that the source table confirms.

    A fact is a name with a number, such as a player and their points. Papers call this score relation
    generation (RG) precision.

    Statements without a number are not checked. Stating few facts makes it easy to score high, so read it
    beside rg_count.
    """

    name = "rg_precision"

    def reduce(self, totals: Sequence[float], count: int) -> float:
        return _percent(totals[0], totals[1])

    def finds_nothing(self, row: Sequence[float]) -> bool:
        return not row[1]


class RgCount(RelationGeneration):
    """How many facts an output states that its source table confirms.

    A fact is a name with a number, such as a player and their points. Papers call this score the relation
    generation (RG) count.
    """

    name = "rg_count"
    bounds = (0, None)
    punishes_empty = True

    def reduce(self, totals: Sequence[float], count: int) -> float:
        return totals[0] / count


class AgainstReference(OfRelations):
    needs = ("records", "references", "relations")

    @abstractmethod
    def _score(self, totals: Overlap, count: int) -> float: ...

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[list[float] | None]:
        outputs = self._claims(predictions, [p.outputs for p in predictions], context)
        references = self._claims(predictions, [sorted(p.references) for p in predictions], context)
        self._warn_of_silence(outputs, context)
        protocol = context.judge_options.get("protocol", "puduppully")
        return [
            self._statistics(prediction, stated, wanted, protocol) if stated and wanted else None
            for prediction, stated, wanted in zip(predictions, outputs, references, strict=True)
        ]

    def reduce(self, totals: Sequence[float], count: int) -> float:
        return self._score(Overlap._make(totals), count)

    def _statistics(
        self,
        prediction: Prediction,
        outputs: Sequence[Claims],
        references: Sequence[Claims],
        protocol: Protocol,
    ) -> list[float]:
        """Each output is compared with the reference that suits it best."""
        matcher = Matcher(prediction.input.records, protocol)
        rows = []
        for text, claims in zip(prediction.outputs, outputs, strict=True):
            overlaps = [matcher.overlap(_relations(claims), _relations(other)) for other in references]
            best = max(overlaps, key=lambda overlap: (overlap.f1, overlap.order))
            rows.append(best if text.strip() else best._replace(order=0.0))
        return [sum(column) / len(rows) for column in zip(*rows, strict=True)]


class CsPrecision(AgainstReference):
    """The share of the outputs' facts that the references also state.

    A fact is a name with a number, such as a player and their points. A reference is an output that a person
    wrote for the same source. Papers call this score content selection (CS) precision.
    """

    name = "cs_precision"

    def _score(self, totals: Overlap, count: int) -> float:
        return _percent(totals.matched, totals.stated)

    def finds_nothing(self, row: Sequence[float]) -> bool:
        return not Overlap._make(row).stated


class CsRecall(AgainstReference):
    """The share of the references' facts that the outputs also state.

    A fact is a name with a number, such as a player and their points. A reference is an output that a person
    wrote for the same source. Papers call this score content selection (CS) recall.
    """

    name = "cs_recall"
    punishes_empty = True

    def _score(self, totals: Overlap, count: int) -> float:
        return _percent(totals.matched, totals.wanted)


class CsF1(AgainstReference):
    """How well the outputs choose the same facts as the references.

    It is the harmonic mean of cs_precision and cs_recall, so it is high only if both are. Papers call it
    content selection (CS) F1.
    """

    name = "cs_f1"

    def _score(self, totals: Overlap, count: int) -> float:
        return _percent(totals.f1, 1)


class Co(AgainstReference):
    """How closely an output follows the order of its reference's facts.

    A fact is a name with a number, such as a player and their points. A reference is an output that a person
    wrote for the same source. Papers call this score content ordering (CO).
    """

    name = "co"
    punishes_empty = True

    def _score(self, totals: Overlap, count: int) -> float:
        return _percent(totals.order, count)


def _relations(claims: Claims) -> list[Record]:
    return [claim.relation for claim in claims if claim.relation]


def _percent(part: float, whole: float) -> float:
    # Several relations can match one of the reference's, so recall could pass 100.
    return min(100.0, 100 * part / whole) if whole else 0.0
