"""A network with its coder: all that a checkpoint holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from factbench import FactbenchError, Input, Record
from factbench.nn import Search, beam, greedy, load_weights, save_weights
from factbench_tables.numerals import value_of
from factbench_tables.rules import Row
from factbench_tables.subjects import rules_for
from factbench_tables.systems import CopyingSystem
from factbench_tables.table import Table
from factbench_tables.writing.batches import Tables
from factbench_tables.writing.coding import Coder, Sheet
from factbench_tables.writing.network import Network
from factbench_tables.writing.search import FactSearch

_TEXTS_AT_ONCE = 64
#: Attention holds a weight for every word and record.
MOST_RECORDS = 3000


def rows_of(records: Sequence[Record], system: CopyingSystem) -> list[Row]:
    if len(records) > MOST_RECORDS:
        raise FactbenchError(
            f"A table has {len(records):,} records, and {system.name} reads at most {MOST_RECORDS:,}. "
            "Keep the ones that a text may need."
        )
    return rules_for(records).layout(Table(records), system.players)


@dataclass
class Writer:
    system: CopyingSystem
    coder: Coder
    network: Network

    @classmethod
    def load(cls, system: CopyingSystem, folder: Path) -> "Writer":
        coder = Coder.load(folder / "coder.json")
        network = Network(system, coder)
        load_weights(network, folder / "weights.safetensors")
        return cls(system, coder, network)

    def save(self, folder: Path) -> None:
        self.coder.save(folder / "coder.json")
        save_weights(self.network, folder / "weights.safetensors")

    def sheet(self, records: Sequence[Record]) -> Sheet:
        return self.coder.sheet(rows_of(records, self.system))

    def search(self, no_repeat: int, shortest: float) -> Search:
        least = max(1, round(shortest * self.coder.mean_length * self.coder.writes_documents))
        is_number = torch.tensor(
            [value_of(word) is not None for word in self.coder.words[: self.coder.writable]]
        )
        return FactSearch(self.system.length, no_repeat, least, is_number=is_number)

    def write(self, inputs: Sequence[Input], samples: int, device: str) -> list[list[str]]:
        """The best beams. An input without records gets empty texts."""
        search = self.search(self.system.no_repeat, self.system.shortest)
        sheets = [self.sheet(item.records) for item in inputs if item.records]
        written = iter(self.decode(sheets, search, max(samples, self.system.beams), device))
        return [next(written)[:samples] if item.records else [""] * samples for item in inputs]

    def decode(self, sheets: Sequence[Sheet], search: Search, width: int, device: str) -> list[list[str]]:
        network = self.network.to(device).eval()
        size = max(1, _TEXTS_AT_ONCE // width)
        texts = []
        for first in range(0, len(sheets), size):
            part = sheets[first : first + size]
            with torch.no_grad():
                state = network.encode(Tables.of(part, device))
            ids = (
                beam(network, state, search, width) if width > 1 else greedy(network, state, search)[:, None]
            )
            texts += [
                [self.coder.text(row, sheet)[0] for row in rows]
                for rows, sheet in zip(ids.tolist(), part, strict=True)
            ]
        return texts
