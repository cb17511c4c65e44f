"""The `relations` critic: it finds what a text states, and only then looks at the table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean
from typing import TYPE_CHECKING, Literal, NamedTuple

from factbench import Claim, Context, Critic, Input, Record, Verdict, option
from factbench_tables.candidates import Candidate, Phrase, Reader
from factbench_tables.rules import Protocol
from factbench_tables.subjects import rules_for
from factbench_tables.table import Table

if TYPE_CHECKING:
    from factbench_tables.extraction.extractor import Extractor

ExtractorKind = Literal["ensemble", "linear"]
RecipeName = Literal["quick", "paper"]


class Statement(NamedTuple):
    """That a name has a number of some type."""

    name: Phrase
    type: str
    number: Phrase

    @property
    def relation(self) -> Record:
        return Record(self.name.text, self.type, self.number.text)


@dataclass
class Relations(Critic):
    """A learned extractor finds a text's (entity, type, number) relations, and the table checks them.

    A verdict has one claim for each relation, and its support is the share of supported claims. The threshold
    was chosen on RotoWire's validation split, to match the published extractor's precision. The recipe
    `paper` has the published sizes, three networks of each kind and ten epochs.

    A score's signature holds the options and a hash of the training data. It does not hold the weights, which
    differ slightly between kinds of processor. `factbench show --format json` gives their hash.

    A table with RotoWire's record types is read by the published basketball rules. Their known faults are
    kept, so that scores stay comparable:

    - "New Orleans" can resolve to a New York team.
    - With both Los Angeles teams in a game, the city stands for the home team.
    - "Portland Trail Blazers" and "Tim Hardaway Jr." are two mentions each, so their facts count twice.
    - "Otto Porter Jr." is wrong where the table has "Otto Porter". An invented "Jimmy Horford" passes as
      Horford.
    - Decimals, number words that open a sentence, and names in lower case are not checked.

    In any other table:

    - A name is an entity of the training tables, or a run of capitalised words that the training texts do not
      use. A new entity that is written in lower case is not found.
    - A name means the entity of that name, or the only one whose name contains it. If there is none, the
      relation is wrong, unless a name of the table claims the same number.
    - A number may have a sign, decimals, thousands separators, a currency or a common unit, or be English
      words. It must equal the cell: there is no rounding, and "1.2 million" is 1.2. A minus must touch its
      digits.
    - Values that are not numbers are not checked.
    """

    name = "relations"
    is_default = True
    needs = ("train", "references", "records")
    finds_relations = True

    protocol: Protocol = option("puduppully", "puduppully reads number words; wiseman skips them")
    threshold: float = option(0.65, "The least probability of a relation that counts", minimum=0, maximum=1)
    network: ExtractorKind = option(
        "ensemble", "ensemble (CNN and BiLSTM), or linear: the same without ReLUs"
    )
    recipe: RecipeName = option("quick", "quick, or paper: six large networks, for a GPU")
    instance: int = option(0, "Another number trains another extractor of the same recipe", minimum=0)

    def __post_init__(self) -> None:
        self.extractor: Extractor
        self.reader: Reader

    def revisions(self, context: Context) -> Mapping[str, str]:
        return {"extractor": f"{self.recipe}-{self.network}-{self.instance}"}

    def prepare(self, context: Context) -> None:
        from factbench_tables.extraction.network import RECIPES
        from factbench_tables.extraction.supervision import trained_extractor

        rules = rules_for(next(example.records for example in context.train if example.records))
        name = f"extractor {self.revisions(context)['extractor']}"
        linear = self.network == "linear"
        self.extractor = trained_extractor(name, RECIPES[self.recipe], linear, self.threshold, rules, context)
        self.reader = Reader(rules, self.extractor.lexicon)

    def judge(self, inputs: Sequence[Input], texts: Sequence[str]) -> list[Verdict | None]:
        verdicts: list[Verdict | None] = []
        for item, statements in zip(inputs, self.extract(texts), strict=True):
            table = Table(item.records)
            claims = tuple(self.check(statement, table) for statement in self.meant(statements, table))
            # A text that states nothing has earned no support.
            support = fmean(claim.support for claim in claims) if claims else 0.0
            verdicts.append(Verdict(support, claims) if item.records else None)
        return verdicts

    def extract(self, texts: Sequence[str]) -> list[list[Statement]]:
        candidates: list[list[Candidate]] = [self.reader.candidates(text, self.protocol) for text in texts]
        types = iter(
            self.extractor.classify([pair for pairs in candidates for pair in pairs], self.threshold)
        )
        return [
            [
                Statement(pair.name, kind, pair.number)
                for pair, kind in zip(pairs, islice(types, len(pairs)), strict=True)
                if kind is not None
            ]
            for pairs in candidates
        ]

    def meant(self, statements: Sequence[Statement], table: Table) -> list[Statement]:
        """A guessed name that the table lacks gives way to one that it has, if both claim one number."""
        rules = self.reader.rules
        if not rules.guesses_names:
            return list(statements)
        found = [rules.resolve(s.name.text, s.name.kind, table) is not None for s in statements]
        taken = {s.number for s, is_found in zip(statements, found, strict=True) if is_found}
        return [s for s, is_found in zip(statements, found, strict=True) if is_found or s.number not in taken]

    def check(self, statement: Statement, table: Table) -> Claim:
        """Its record is the one that supports or contradicts it; none if the table lacks that cell."""
        name, kind, number = statement
        entity = self.reader.rules.resolve(name.text, name.kind, table)
        support = [record for record in table.equal_to(entity, number.text) if record.type == kind]
        others = (
            [record for record in table.rows[entity] if record.type == kind] if entity is not None else []
        )
        return Claim(
            span=(min(name.start, number.start), max(name.end, number.end)),
            support=float(bool(support)),
            record=next(iter(support + others), None),
            relation=statement.relation,
        )
