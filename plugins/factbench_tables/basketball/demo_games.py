"""A synthetic stand-in for RotoWire, made by rules from a seed."""

import random
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import factbench
from factbench_tables.basketball import league
from factbench_tables.basketball.game_dataset import GameDataset
from factbench_tables.basketball.games import records_of
from factbench_tables.basketball.recaps import recap


@dataclass
class DemoGames(GameDataset):
    """Synthetic box scores and summaries, made by rules. For trying factbench, not for publishing."""

    name = "demo_games"
    licence = "MIT"

    seed: int = factbench.option(0, "Seed of the rules")
    # A day's year has two digits, and these limits keep the league's seasons within them.
    train_size: int = factbench.option(400, "Training games", minimum=1, maximum=10_000)
    test_size: int = factbench.option(60, "Games in each of the other splits", minimum=1, maximum=2000)

    def load(self, split: str, folder: Path | None) -> list[factbench.Example]:
        # One series of games feeds all splits, so no game is in two of them.
        start = ("test", "validation", "train").index(split) * self.test_size
        size = self.train_size if split == "train" else self.test_size
        tables = map(records_of, islice(league.games(self.seed), start, start + size))
        rng = random.Random(f"{self.seed}/{split}")
        return [
            factbench.Example(str(index), "", (recap(records, rng),), records=records)
            for index, records in enumerate(tables)
        ]
