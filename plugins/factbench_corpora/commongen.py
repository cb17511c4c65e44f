"""CommonGen: write a sentence that uses every concept of a set."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import ClassVar

from factbench import Example, download, read_rows
from factbench_corpora.files import PublicCorpus, content_id
from factbench_corpora.nli import QUALITY_AND_DIVERSITY

_HELD_OUT_ONE_IN = 32


class CommonGen(PublicCorpus):
    """CommonGen: sets of everyday concepts. They are no premises, so `factual` is not a default.

    A source is a set's concepts in alphabetical order. Equal sets are merged, so the release's 993 dev sets
    make 992 examples. The split `tuning` is 1/32 of train.

    It downloads from allenai/common_gen on the Hub, at no fixed commit. A local copy may be
    validation.parquet or commongen.dev.jsonl.
    """

    name = "commongen"
    task = "concepts-to-text"
    licence = "MIT"
    citation = "Lin, Zhou, Shen, Zhou, Bhagavatula, Choi and Ren (2020)"
    repository = "allenai/common_gen"
    # The test references are hidden, so the release's dev split is evaluated, and tuning comes out of train.
    splits = ("train", "tuning", "validation", "test")
    default_split = "validation"
    validation_split = "tuning"
    default_metrics = ("bleu2", "bleu", *QUALITY_AND_DIVERSITY[1:])
    other_names: ClassVar = {
        "train": ("commongen.train",),
        "validation": ("commongen.dev", "dev"),
        "test": ("commongen.test_noref",),
    }

    def download(self, split: str) -> list[Path]:
        """The files are found by listing the repository. The first one's name says how many there are."""

        def part(numbering: str) -> Path:
            return download(self.repository, re.compile(rf"(.*[/-])?{split}{numbering}\.parquet"))

        first = part(r"(-0+-of-\d+[^/]*)?")
        count = int(found[1]) if (found := re.search(r"-of-(\d+)", first.name)) else 1
        return [first, *(part(rf"-0*{number}-of-\d+[^/]*") for number in range(1, count))]

    def load(self, split: str, folder: Path | None) -> list[Example]:
        if split not in ("train", "tuning"):
            return _read(self.find(split, folder))
        examples = _read(self.find("train", folder))
        return [e for e in examples if (int(e.id, 16) % _HELD_OUT_ONE_IN == 0) == (split == "tuning")]


def _read(paths: Sequence[Path]) -> list[Example]:
    sentences: dict[str, dict[str, None]] = defaultdict(dict)
    columns = {"concepts": ("concepts", "concept_set")}, {"target": ("target", "scene")}
    for row in chain.from_iterable(read_rows(path, *columns) for path in paths):
        concepts = [re.sub("_[NV]$", "", word) for text in row.texts("concepts") for word in text.split("#")]
        # Releases order a set differently, and the order means nothing.
        sentences[" ".join(sorted(concepts))] |= dict.fromkeys(filter(None, row.texts("target")))
    return [Example(content_id(source), source, tuple(texts)) for source, texts in sentences.items()]
