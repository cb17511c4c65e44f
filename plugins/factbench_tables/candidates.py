"""The names and numbers of each sentence. Every name with every number is a candidate relation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from factbench_tables.rules import Lexicon, Protocol, Rules
from factbench_tables.tokens import sentences_of, without_typography

NUMBER = "number"


class Phrase(NamedTuple):
    """A word, or the several words of one name or number."""

    text: str
    start: int
    end: int
    #: The kind of entity, or NUMBER; empty for any other word.
    kind: str = ""

    @property
    def is_name(self) -> bool:
        return self.kind not in ("", NUMBER)


Sentence = Sequence[Phrase]


class Candidate(NamedTuple):
    sentence: Sentence
    name_at: int
    number_at: int

    @property
    def name(self) -> Phrase:
        return self.sentence[self.name_at]

    @property
    def number(self) -> Phrase:
        return self.sentence[self.number_at]


@dataclass(frozen=True)
class Reader:
    rules: Rules
    lexicon: Lexicon

    def sentences(self, text: str, protocol: Protocol) -> Iterator[list[Phrase]]:
        for tokens in sentences_of(without_typography(text)):
            words = [self.rules.spelling(token.text) for token in tokens]
            phrases, start = [], 0
            while start < len(words):
                if (end := self.rules.mention_end(words, start, self.lexicon)) > start:
                    kind = self.rules.kind(" ".join(words[start:end]), self.lexicon)
                elif (end := self.rules.number_end(words, start, protocol)) > start:
                    kind = NUMBER
                else:
                    end, kind = start + 1, ""
                phrases.append(
                    Phrase(" ".join(words[start:end]), tokens[start].start, tokens[end - 1].end, kind)
                )
                start = end
            yield phrases

    def candidates(self, text: str, protocol: Protocol) -> list[Candidate]:
        return [pair for sentence in self.sentences(text, protocol) for pair in pairs_in(sentence)]


def pairs_in(sentence: Sentence) -> list[Candidate]:
    """By name, then by number: the order that CO compares."""
    names = [at for at, phrase in enumerate(sentence) if phrase.is_name]
    numbers = [at for at, phrase in enumerate(sentence) if phrase.kind == NUMBER]
    return [Candidate(sentence, name, number) for name in names for number in numbers]
