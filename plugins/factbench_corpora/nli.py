"""Entailment corpora as generation tasks: from a premise, write a sentence that it entails."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import ClassVar, Literal

from factbench import Example, FactbenchError, LabelledText, download, read_rows
from factbench_corpora.files import PublicCorpus, content_id

Label = Literal["entailment", "neutral", "contradiction"]
_IN_HUB_ORDER: tuple[Label, ...] = ("entailment", "neutral", "contradiction")
_LABELS = {name: label for number, label in enumerate(_IN_HUB_ORDER) for name in (label, str(number))}
_NO_MAJORITY = ("-", "-1")
_COLUMNS = {
    "premise": ("premise", "sentence1"),
    "hypothesis": ("hypothesis", "sentence2"),
    "label": ("gold_label", "label"),
}
QUALITY_AND_DIVERSITY = ("bleu2", "rouge2", "rougeL", "self_bleu2", "bleu_ha2", "distinct2", "ppl", "length")


def by_premise(pairs: Iterable[tuple[str, LabelledText]], groups: Mapping[str, str] = {}) -> list[Example]:
    """One example per premise, with its entailed hypotheses as references."""
    texts: dict[str, dict[LabelledText, None]] = defaultdict(dict)
    for premise, labelled in pairs:
        texts[premise][labelled] = None
    return [
        Example(
            id=content_id(premise),
            source=premise,
            references=tuple(text for text, label in labelled if label == "entailment"),
            labelled=tuple(labelled),
            group=groups.get(premise),
        )
        for premise, labelled in texts.items()
    ]


class EntailmentCorpus(PublicCorpus):
    commit: ClassVar[str]
    hub_folder: ClassVar[str] = "data"

    task = "entailment"
    default_metrics = (
        "faithful",
        "factual",
        "factual_lift",
        "copy_rate",
        "contradiction",
        *QUALITY_AND_DIVERSITY,
    )
    default_options: ClassVar = {"metric.faithful.task": "restatement"}

    def download(self, split: str) -> list[Path]:
        name = f"{self.hub_folder}/{split}-00000-of-00001.parquet"
        return [download(self.repository, name, revision=self.commit)]

    def load(self, split: str, folder: Path | None) -> list[Example]:
        [path] = self.find(split, folder)
        pairs, genres = [], {}
        # The original files leave quotation marks bare, and some are unbalanced.
        quoted = False if path.suffix.lower() == ".txt" or path.stem != split else None
        for row in read_rows(path, _COLUMNS, {"genre": ("genre",)}, quoted=quoted):
            premise, hypothesis, label = (
                row.text("premise"),
                row.text("hypothesis"),
                row.text("label").lower(),
            )
            if label in _NO_MAJORITY or not (premise and hypothesis):
                continue
            if label not in _LABELS:
                raise FactbenchError(
                    f"{row.where}: the label {label!r} is none of {', '.join(_LABELS)} or -."
                )
            pairs.append((premise, LabelledText(hypothesis, _LABELS[label])))
            if row.text("genre"):
                genres[premise] = row.text("genre")
        return by_premise(pairs, genres)


class Mnli(EntailmentCorpus):
    """MultiNLI: premises from ten genres of writing and speech.

    An example is a premise, and its references are its entailed hypotheses. A premise without one serves
    training only. Pairs on whose label the annotators did not agree are dropped. The genres are the groups.

    It downloads from nyu-mll/multi_nli on the Hub. A local copy may be train.parquet,
    multinli_1.0_dev_matched.jsonl or .txt, or GLUE's dev_matched.tsv.
    """

    name = "mnli"
    licence = "Mostly the OANC's permissive licence; fiction is CC BY 3.0, CC BY-SA 3.0 or public domain"
    citation = "Williams, Nangia and Bowman (2018)"
    repository = "nyu-mll/multi_nli"
    commit = "da70db2af9d09693783c3320c4249840212ee221"
    splits = ("train", "validation_matched", "validation_mismatched")
    default_split = "validation_matched"
    validation_split = "validation_mismatched"
    other_names: ClassVar = {
        split: (f"multinli_1.0_{name}", name, f"glue_mnli_{name}")
        for split, name in zip(splits, ("train", "dev_matched", "dev_mismatched"), strict=True)
    }


class Snli(EntailmentCorpus):
    """SNLI: premises that describe photographs.

    Examples are made as in `mnli`. It downloads from stanfordnlp/snli on the Hub.
    A local copy may be test.parquet, or snli_1.0_test.jsonl or .txt.
    """

    name = "snli"
    licence = "CC BY-SA 4.0"
    citation = "Bowman, Angeli, Potts and Manning (2015)"
    repository = "stanfordnlp/snli"
    commit = "cdb5c3d5eed6ead6e5a341c8e56e669bb666725b"
    hub_folder = "plain_text"
    other_names: ClassVar = {
        "train": ("snli_1.0_train",),
        "validation": ("snli_1.0_dev", "dev"),
        "test": ("snli_1.0_test",),
    }
