"""The trained ensemble, with the vocabulary that it reads by. It never sees a table."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor

from factbench.nn import load_weights, save_weights
from factbench_tables.candidates import Candidate, Phrase
from factbench_tables.extraction.network import Recipe, ensemble
from factbench_tables.rules import Lexicon

#: The index of "no relation" among the types, and of the unknown word among the words.
NONE = 0
WEIGHTS = "weights.safetensors"
_CANDIDATES_AT_ONCE = 50_000
_TOKENS_AT_ONCE = 8192


def word_of(phrase: Phrase) -> str:
    """A name is read as its kind, so that what is learned holds for entities that training lacks."""
    return f"< {phrase.kind} >" if phrase.is_name else phrase.text.lower()


class Extractor:
    def __init__(
        self, recipe: Recipe, linear: bool, lexicon: Lexicon, words: list[str], types: list[str], device: str
    ) -> None:
        self.lexicon, self.words, self.types, self.device = lexicon, words, types, device
        self._ids = {word: index for index, word in enumerate(words)}
        self.members = ensemble(linear, recipe, len(words), len(types)).to(device).eval()

    @classmethod
    def load(cls, folder: Path, recipe: Recipe, linear: bool, device: str) -> "Extractor":
        saved = json.loads((folder / "vocabulary.json").read_bytes())
        lexicon = Lexicon(saved["kinds"], set(saved["ordinary"]))
        extractor = cls(recipe, linear, lexicon, saved["words"], saved["types"], device)
        load_weights(extractor.members, folder / WEIGHTS)
        return extractor

    def save(self, folder: Path) -> None:
        save_weights(self.members, folder / WEIGHTS)
        names = {"kinds": self.lexicon.kinds, "ordinary": sorted(self.lexicon.ordinary)}
        (folder / "vocabulary.json").write_text(
            json.dumps(names | {"words": self.words, "types": self.types})
        )

    def by_length(self, candidates: Sequence[Candidate]) -> Iterator[tuple[Tensor, Tensor]]:
        """For each length of sentence, its candidates' indices and their rows: two positions, then the words.

        Nothing is padded, so no other sentence can change a sentence's result.
        """
        groups: dict[int, list[int]] = defaultdict(list)
        for index, candidate in enumerate(candidates):
            groups[len(candidate.sentence)].append(index)
        for _, indices in sorted(groups.items()):
            sentences, positions, last = [], [], None
            for sentence, name_at, number_at in (candidates[index] for index in indices):
                if sentence is not last:
                    sentences.append([self._ids.get(word_of(phrase), NONE) for phrase in sentence])
                    last = sentence
                positions.append((len(sentences) - 1, name_at, number_at))
            places = torch.tensor(positions)
            yield torch.tensor(indices), torch.cat([places[:, 1:], torch.tensor(sentences)[places[:, 0]]], 1)

    @torch.no_grad()
    def probabilities(self, candidates: Sequence[Candidate]) -> Tensor:
        """The members' mean probability of each type, as [candidates, types]."""
        if len(candidates) > _CANDIDATES_AT_ONCE:
            starts = range(0, len(candidates), _CANDIDATES_AT_ONCE)
            return torch.cat([self.probabilities(candidates[at : at + _CANDIDATES_AT_ONCE]) for at in starts])
        found = torch.zeros(len(candidates), len(self.types))
        for indices, rows in self.by_length(candidates):
            size = _TOKENS_AT_ONCE // rows.shape[1]
            for part, batch in zip(indices.split(size), rows.to(self.device).split(size), strict=True):
                each = [member(batch[:, 2:], batch[:, 0], batch[:, 1]).exp() for member in self.members]
                found[part] = torch.stack(each).mean(0).cpu()
        return found

    def classify(self, candidates: Sequence[Candidate], threshold: float) -> list[str | None]:
        """Each candidate's likeliest type, unless that is no relation or is less likely than `threshold`."""
        confidence, best = self.probabilities(candidates).max(-1)
        best[confidence < threshold] = NONE
        return [None if index == NONE else self.types[index] for index in best.tolist()]
