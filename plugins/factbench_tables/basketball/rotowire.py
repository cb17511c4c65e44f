"""The RotoWire dataset."""

import logging
from dataclasses import dataclass
from pathlib import Path

import factbench
from factbench_tables.basketball.game_dataset import GameDataset
from factbench_tables.basketball.games import MalformedGame, example_of, fixture_of
from factbench_tables.basketball.rotowire_files import read_games

_ORIGINAL = "https://github.com/harvardnlp/boxscore-data/blob/1d9c887/rotowire.tar.bz2?raw=true"


@dataclass
class RotoWire(GameDataset):
    """RotoWire: NBA box scores with journalists' summaries.

    It is split by summary, so about 30% of its test games also occur in training, described by
    another writer. The split test_unseen leaves those out.

    An id is a game's index from 0. BLEU counts the summaries' own tokens, so outputs need spaces around
    punctuation and hyphens. A training game that cannot be read is left out, with a warning. In any other
    split it is an error.

    It downloads from harvardnlp/boxscore-data on GitHub. A local copy may be train.json, valid.json.gz, or
    rotowire.tar.bz2 itself.
    """

    name = "rotowire"
    licence = "None stated; its authors ask for a citation"
    citation = "Wiseman, Shieber and Rush (2017)"
    splits = ("train", "validation", "test", "test_unseen")

    url: str = factbench.option(
        _ORIGINAL, "Where to download rotowire.tar.bz2 if the data folder lacks a split", affects="speed"
    )

    def load(self, split: str, folder: Path | None) -> list[factbench.Example]:
        place, games = read_games("test" if split == "test_unseen" else split, folder, self.url)
        examples, faults = [], []
        for index, game in enumerate(games):
            try:
                examples.append(example_of(str(index), game))
            except MalformedGame as error:
                faults.append((index, error))
        # Skipping an evaluated game would change the board, and pair later outputs with the wrong games.
        if faults and (split != "train" or len(faults) > len(examples)):
            raise _refusal(place, *faults[0])
        if faults:
            first, cause = faults[0]
            logging.getLogger(__name__).warning(
                f"Warning: Training leaves out {len(faults):,} of the {len(games):,} games in {place}, which "
                f"cannot be read. The first is game {first} (counting from 0): {repr(str(cause))[1:-1]}."
            )
        if split != "test_unseen":
            return examples
        seen = self._training_fixtures(folder)
        return [e for e, game in zip(examples, games, strict=True) if fixture_of(game) not in seen]

    def _training_fixtures(self, folder: Path | None) -> set[frozenset[str]]:
        """Those of games that training leaves out too, so that such a game does not change test_unseen."""
        place, games = read_games("train", folder, self.url)
        fixtures = set()
        for index, game in enumerate(games):
            try:
                fixtures.add(fixture_of(game))
            except MalformedGame as error:
                raise _refusal(place, index, error) from error
        return fixtures


def _refusal(place: str, index: int, cause: MalformedGame) -> factbench.FactbenchError:
    return factbench.FactbenchError(
        f"{place}, game {index} (counting from 0): {cause}. Correct the game, or copy the file again."
    )
