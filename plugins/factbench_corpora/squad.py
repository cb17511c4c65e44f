"""SQuAD as question generation: from a sentence, ask a question that it answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal

import factbench
from factbench_corpora.pairs import Pair, PairCorpus, read_lines
from factbench_corpora.squad_json import holds_articles, questions_in, read_articles

_RELEASE = "https://raw.githubusercontent.com/xinyadu/nqg/8211129/data/processed"
_RELEASE_NAMES = {"train": "train", "validation": "dev", "test": "test"}


@dataclass
class SquadQg(PairCorpus):
    """SQuAD 1.1 for question generation: Wikipedia sentences and the questions that they answer.

    A row is an example, and its id is its number from 1. BLEU counts the corpus's own tokens, which are the
    Penn Treebank's in lower case: `is n't`, `ada 's`, and `-lrb-` and `-rrb-` for brackets. Write outputs
    alike.

    With `references=pooled`, `score` also takes a file that answers every row. It uses the output of each
    sentence's first row.

    It downloads from xinyadu/nqg on GitHub. A local copy may be test.jsonl.gz with `source` and `target`, or
    src-test.txt with tgt-test.txt.

    SQuAD's own train-v1.1.json and dev-v1.1.json also work, but give other examples, on a board of their own.
    `test` is then the first tenth of the training file's articles. NLTK splits the sentences and words, where
    Du et al. used Stanford's tools. No training pair is filtered out.
    """

    name = "squad_qg"
    task = "question-generation"
    licence = "CC BY-SA 4.0"
    citation = "Rajpurkar, Zhang, Lopyrev and Liang (2016); the split of Du, Shao and Cardie (2017)"
    release = _RELEASE
    checksums: ClassVar = {
        "validation": "a5eda03e3445e8e9c5fd8e34fb4a4f42ff8a8a910a92907730689cdd821bbc2c",
        "test": "4e167e9329494d28826d07d971b6a53dd0390b8ed3ff4b648d28ed182aef1265",
    }

    references: Literal["row", "pooled"] = factbench.option(
        "row",
        "row: each question is an example; pooled: each sentence is, with all its questions, as in Du et al.",
        affects="results",
    )
    url: str = factbench.option(_RELEASE, "The web folder to download a missing split from", affects="speed")

    @property
    def pools_references(self) -> bool:
        return self.references == "pooled"

    def release_files(self, split: str) -> list[str]:
        return [f"{side}-{_RELEASE_NAMES[split]}.txt" for side in ("src", "tgt")]

    def read_release(self, paths: Sequence[Path]) -> Iterator[Pair]:
        sentences, questions = map(read_lines, paths)
        if len(sentences) != len(questions):
            raise factbench.FactbenchError(
                f"{paths[0]} has {len(sentences):,} lines, but {paths[1].name} has {len(questions):,}. "
                "Copy both again."
            )
        for number, texts in enumerate(zip(sentences, questions, strict=True), 1):
            yield Pair(f"{paths[0]} and {paths[1].name}, line {number}", *texts)

    def read_table(self, path: Path) -> Iterator[Pair]:
        # SQuAD's own format may have been saved under a split's name.
        return questions_in(read_articles(path), path) if holds_articles(path) else super().read_table(path)

    def read_original(self, split: str, own: factbench.DataFolder) -> Iterator[Pair] | None:
        path = own.find("dev-v1.1.json" if split == "validation" else "train-v1.1.json")
        if path is None:
            return None
        articles = read_articles(path)
        # SQuAD's test set is hidden. Like Du et al., take a tenth of the training articles instead.
        cut = max(len(articles) // 10, 1)
        return questions_in({"test": articles[:cut], "train": articles[cut:]}.get(split, articles), path)
