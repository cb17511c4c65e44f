"""The RotoWire dataset."""

from dataclasses import dataclass
from pathlib import Path

import factbench
from factbench_tables.basketball import schema
from factbench_tables.basketball.game_dataset import GameDataset
from factbench_tables.basketball.games import MalformedGame, example_of
from factbench_tables.basketball.rotowire_files import read_games

_ORIGINAL = "https://github.com/harvardnlp/boxscore-data/blob/master/rotowire.tar.bz2?raw=true"


@dataclass
class RotoWire(GameDataset):
    """RotoWire: NBA box scores with journalists' summaries.

    It is split by summary, so about 30% of its test games also occur in training, described by
    another writer. The split test_unseen leaves those out.
    """

    name = "rotowire"
    licence = "None stated; its authors ask for a citation"
    citation = "Wiseman, Shieber and Rush (2017)"
    splits = ("train", "validation", "test", "test_unseen")

    url: str = factbench.option(
        _ORIGINAL, "Where to download rotowire.tar.bz2 if the data folder lacks a split", affects="speed"
    )

    def load(self, split: str, folder: Path | None) -> list[factbench.Example]:
        if split == "test_unseen":
            seen = set(map(_fixture, self.load("train", folder)))
            return [example for example in self.load("test", folder) if _fixture(example) not in seen]
        place, games = read_games(split, folder, self.url)
        examples = []
        for index, game in enumerate(games):
            try:
                examples.append(example_of(str(index), game))
            except MalformedGame as error:
                # Skipping it would pair every later line of an outputs file with the wrong game.
                raise factbench.FactbenchError(
                    f"{place}, game {index} (counting from 0): {error}. "
                    "Correct the game, or copy the file again."
                ) from error
        return examples


def _fixture(example: factbench.Example) -> frozenset[str]:
    """A game's date and teams. The teams go by name alone, as one city has two spellings."""
    return frozenset(value for _, kind, value in example.records if kind in (schema.DATE, schema.NAME))
