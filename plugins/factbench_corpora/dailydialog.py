"""DailyDialog: reply to one turn of a conversation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import ClassVar

import factbench
from factbench_corpora.pairs import Pair, PairCorpus, read_lines

_RELEASE = (
    "https://raw.githubusercontent.com/HareeshBahuleyan/probabilistic_nlg/4a7b70f/"
    "dialog/data/DailyDial/de_duplicated"
)
_FILES = {
    "train": "df_daily_train.csv",
    "validation": "df_daily_valid_without_duplicates.csv",
    "test": "df_daily_test_without_duplicates.csv",
}
_END_OF_TURN = "__eou__"


@dataclass
class DailyDialog(PairCorpus):
    """DailyDialog: turns and their replies, without the test pairs that repeat training text.

    Those were 39% of its test pairs. A row is an example, and its id is its number from 1. BLEU counts the
    corpus's own tokens, which have only `a-z , . ?`, as in `isnt`. A number is `NUM`. Write outputs alike.

    It downloads from HareeshBahuleyan/probabilistic_nlg on GitHub. A local copy may be test.jsonl.gz with
    `source` and `target`, or df_daily_test_without_duplicates.csv.

    The original dialogues_test.txt and the like also work, but give other examples, on a board of their own.
    No pair is then dropped, so about 21% of the test pairs are also in training.
    """

    name = "dailydialog"
    task = "dialogue"
    licence = "CC BY-NC-SA 4.0"
    citation = "Li, Su, Shen, Li, Cao and Niu (2017); the split of Bahuleyan et al. (2019)"
    release = _RELEASE
    checksums: ClassVar = {
        "validation": "7fdad861cab9e6e5752b70ef9e9983379d56fb2d3b7aa3f38364bfaaf0fcc2d3",
        "test": "ad669ea16f001268988133bb31a9b5b0df7d01dc02ae2bf8ff21a99df98b9958",
    }

    url: str = factbench.option(_RELEASE, "The web folder to download a missing split from", affects="speed")

    def release_files(self, split: str) -> list[str]:
        return [_FILES[split]]

    def read_release(self, paths: Sequence[Path]) -> Iterator[Pair]:
        return self.read_table(paths[0])

    def read_original(self, split: str, own: factbench.DataFolder) -> Iterator[Pair] | None:
        path = own.find(f"dialogues_{split}.txt", f"{split}.txt")
        return _adjacent_turns(path) if path else None


def _adjacent_turns(path: Path) -> Iterator[Pair]:
    for number, line in enumerate(read_lines(path), 1):
        where = f"{path}, line {number}"
        if line.strip() and not line.rstrip().endswith(_END_OF_TURN):
            raise factbench.FactbenchError(
                f"{where} does not end in {_END_OF_TURN}. A line is one whole dialogue, "
                "with that mark after each turn."
            )
        turns = map(_normalised, line.split(_END_OF_TURN))
        yield from (Pair(where, turn, reply) for turn, reply in pairwise(turns) if turn and reply)


def _normalised(turn: str) -> str:
    """Bahuleyan et al.'s rules, quirks included: a number swallows the character after it."""
    kept = re.sub(r"[^a-z0-9,.? ]", "", turn.lower().replace("\xa0", " "))
    return re.sub(r"[a-z]*\d+.?\d*", " NUM ", kept).strip()
