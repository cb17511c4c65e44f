"""Finding a split's file: in the user's folder, else in the Hub's cache, else on the Hub."""

import hashlib
from abc import ABC
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar

import factbench

_SUFFIXES = (".parquet", ".jsonl", ".txt", ".tsv", ".csv", ".json")


class PublicCorpus(factbench.Dataset, ABC):
    repository: ClassVar[str]
    hub_folder: ClassVar[str] = "data"
    #: For each of the Hub's splits, the names of its files in other releases, without their suffix.
    other_names: ClassVar[Mapping[str, Sequence[str]]]

    default_limit = 1000
    default_samples = 5
    default_judge = "nli"

    def find(self, split: str, folder: Path | None) -> Path:
        hub_name = f"{split}-00000-of-00001"
        if folder is not None:
            if not folder.parent.is_dir():
                raise factbench.UsageError(
                    f"There is no folder {folder.parent}. Correct --data-dir or FACTBENCH_DATA, "
                    "or leave it unset to download."
                )
            # One level down too, where unpacking an archive or cloning the repository leaves the files.
            present = {path.name.lower(): path for path in [*sorted(folder.glob("*/*")), *folder.glob("*")]}
            for suffix in _SUFFIXES:
                for name in (split, hub_name, *self.other_names[split]):
                    if name + suffix in present:
                        return present[name + suffix]
        try:
            return factbench.download(self.repository, f"{self.hub_folder}/{hub_name}.parquet")
        except factbench.FactbenchError as error:
            place = folder or Path("DIR", self.name)
            flag = "" if folder else ", and pass --data-dir DIR or set FACTBENCH_DATA=DIR"
            raise factbench.DatasetUnavailable(
                f"{error}\nTo use your own copy, put {split}.parquet or {self.other_names[split][0]}.jsonl "
                f"in {place}, with the other splits{flag}.",
                stand_in="demo",
            ) from error


def content_id(source: str) -> str:
    """The same in every release and format of a corpus, which their own ids are not."""
    return hashlib.sha256(source.encode()).hexdigest()[:16]
