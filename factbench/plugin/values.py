"""The values that pass between the harness and its plugins."""

from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from factbench.plugin.sources import source_parts

Label = Literal["entailment", "neutral", "contradiction"]
#: A claim with less support is flagged, unless the user says otherwise.
DEFAULT_THRESHOLD = 0.5


class Record(NamedTuple):
    """One cell of a table, or one relation that a text states."""

    entity: str
    type: str
    value: str


class LabelledText(NamedTuple):
    """A text, and how it relates to its example's source."""

    text: str
    label: Label


class Passage(NamedTuple):
    """One of the passages that a source is made of. `span` is its (start, end) in the source."""

    text: str
    span: tuple[int, int]


class Field(NamedTuple):
    """One value of the object that a source writes out. `span` is its (start, end) in the source.

    `path` holds the keys and list positions that lead to it, such as `("hours", "Monday")`.
    """

    path: tuple[str | int, ...]
    value: str | int | float | bool | None
    span: tuple[int, int]


@dataclass(frozen=True)
class Input:
    """All that a generator sees of an example.

    `source` is always one text. If it was given as a list of passages or as a JSON object, `passages` or
    `fields` holds its parts. `question` is what the output answers, and is never evidence.
    """

    id: str
    source: str
    records: tuple[Record, ...] = ()
    question: str = ""
    passages: tuple[Passage, ...] = ()
    fields: tuple[Field, ...] = ()

    @classmethod
    def of(cls, id: str, source: object, question: str = "") -> "Input":
        """From a text, a list of passages or a JSON object, or a text that spells out such a list or object.

        Passages are joined by a blank line, and an object is written as JSON on one line. A source may have
        1,000,000 characters, 100,000 passages or values, and 100 levels; more raises `FactbenchError`.

        A list of documents, as from LangChain or LlamaIndex, is read as passages, each under its `title`. A
        document has `page_content`. Or it has `text`, `content`, `passage`, `chunk` or `snippet`, with only
        such keys as `title`, `id`, `score`, `url` and `metadata`. Any other key makes the list an object, so
        that no fact is lost.
        """
        text, spans, leaves = source_parts(source)
        passages = tuple(Passage(text[start:end], (start, end)) for start, end in spans)
        return cls(id, text, (), question, passages, tuple(map(Field._make, leaves)))


@dataclass(frozen=True)
class Example:
    """A source with its references.

    `labelled` holds texts of every label, for training classifiers. An example that has labelled
    texts but no reference is used in training only. `group` is a genre, topic or the like.
    With `records`, the source may be left empty: the harness then writes the table out as the source.
    `question`, `passages` and `fields` are as in `Input`.

    Boards hash the source that is written from `records`, so keep their order fixed.
    """

    id: str
    source: str
    references: tuple[str, ...] = ()
    labelled: tuple[LabelledText, ...] = ()
    records: tuple[Record, ...] = ()
    group: str | None = None
    question: str = ""
    passages: tuple[Passage, ...] = ()
    fields: tuple[Field, ...] = ()

    @classmethod
    def of(
        cls,
        id: str,
        source: object,
        references: tuple[str, ...] = (),
        *,
        question: str = "",
        group: str | None = None,
    ) -> "Example":
        """From a source in any of the forms that `Input.of` takes."""
        given = Input.of(id, source)
        return cls(id, given.source, references, (), (), group, question, given.passages, given.fields)

    @property
    def input(self) -> Input:
        return Input(self.id, self.source, self.records, self.question, self.passages, self.fields)


@dataclass(frozen=True)
class Prediction:
    """What a metric scores: one input, its references, and one output per sample."""

    input: Input
    references: tuple[str, ...]
    outputs: tuple[str, ...]

    @property
    def source(self) -> str:
        return self.input.source


@dataclass(frozen=True)
class Claim:
    """A part of a judged text. Spans are (start, end) character offsets.

    `evidence` is the part of the source that the claim was checked against. Where that took several
    passages, it is the one that fits best, and `more_evidence` holds the rest.
    """

    span: tuple[int, int]
    support: float
    evidence: tuple[int, int] | None = None
    record: Record | None = None
    relation: Record | None = None
    more_evidence: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Verdict:
    """The probability that the source supports a text and, if the critic tells, that it contradicts it."""

    support: float
    claims: tuple[Claim, ...] = ()
    contradiction: float | None = None
    #: False for a text that states nothing, such as a greeting or a refusal. Its support is then 1.
    makes_claim: bool = True
    #: False for the verdict with which a metric is told that the judge could not read a text.
    was_read: ClassVar[bool] = True

    @property
    def weakest_support(self) -> float:
        """That of its weakest claim. A mean would let true claims hide a false one."""
        return min((claim.support for claim in self.claims), default=self.support)


@dataclass(frozen=True)
class Unjudged:
    """What a critic returns for a text that it cannot judge. `reason` names the cause and the way out.

    The reason is stored and exported, so it must hold no dataset text. It is not cached, so the next command
    asks anew.
    """

    reason: str


class Unread(Verdict):
    was_read = False
