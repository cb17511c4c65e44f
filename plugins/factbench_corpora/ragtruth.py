"""RAGTruth: three tasks with a source to be faithful to, and six models' outputs that people labelled.

`validation` holds the official training sources whose id is divisible by 10. The critic `grounded` learnt
from 45 questions and 21 articles of the `train` and `validation` splits.
"""

import json
import os
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, TypedDict

import factbench
from factbench import Example, FactbenchError, UsageError
from factbench_corpora.ragtruth_files import RELEASE, Source, sources_of

_METRICS = ("faithful", "hallucination_rate", "answer_rate", "coverage", "factual", "copy_rate", "length")
_HELD_OUT_ONE_IN = 10
#: The critic `grounded` learnt from the data-to-text test sources whose number is a multiple of this.
_LEARNT_ONE_IN = 3
_PASSAGE_MARK = re.compile(r"(?:\A|\n\n)passage \d+:")


class ReleasedOutput(TypedDict):
    """A row of outputs, as `factbench.score` takes it."""

    #: The example's.
    id: str
    model: str
    output: str
    #: 1 if RAGTruth's annotators marked no span of the output, and otherwise 0.
    label: int


@dataclass
class RagTruth(factbench.Dataset, ABC):
    #: The task's name in the release.
    task_type: ClassVar[str]

    citation = "Wu, Zhu, Xu, Shum, Niu, Zhong, Song and Zhang (2023)"
    has_references = False
    default_judge = "grounded"
    default_metrics: ClassVar[tuple[str, ...]] = _METRICS

    url: str = factbench.option(RELEASE, "The web folder to download the two files from", affects="speed")

    @abstractmethod
    def example(self, source: Source) -> Example: ...

    def is_in(self, split: str, source: Source) -> bool:
        if source.split == "test":
            return split == "test"
        return split == ("train" if source.number % _HELD_OUT_ONE_IN else "validation")

    def sources(self, split: str, folder: Path | None) -> list[Source]:
        every = sources_of(self.name, folder, self.url)
        return [
            source for source in every if source.task_type == self.task_type and self.is_in(split, source)
        ]

    def load(self, split: str, folder: Path | None) -> list[Example]:
        return [self._checked(source) for source in self.sources(split, folder)]

    def _checked(self, source: Source) -> Example:
        try:
            example = self.example(source)
            if not example.source:
                raise FactbenchError("The source is empty.")
        except FactbenchError as error:
            raise FactbenchError(f"{source.row.where}: {error} Copy the file again.") from error
        return example


class RagTruthQa(RagTruth):
    """RAGTruth's questions, each with three retrieved passages to answer it from."""

    name = "ragtruth_qa"
    task = "question-answering"
    task_type = "QA"
    default_options: ClassVar = {"metric.faithful.task": "answer"}
    licence = "MIT; the questions and passages are MS MARCO's, under its own terms"
    # An answer need not tell all that its passages say.
    default_metrics = tuple(metric for metric in _METRICS if metric != "coverage")

    def example(self, source: Source) -> Example:
        match source.row.values["source_info"]:
            case {"question": str(question), "passages": str(joined)} if question.strip():
                before, *passages = _PASSAGE_MARK.split(joined)
                passages = [before, *passages] if before.strip() else passages
                return Example.of(str(source.number), passages, question=question.strip())
        raise FactbenchError("The source_info must hold a question and passages, both as text.")


class RagTruthSummary(RagTruth):
    """RAGTruth's news articles, to be summarised."""

    name = "ragtruth_summary"
    task = "summarization"
    task_type = "Summary"
    default_options: ClassVar = {"metric.faithful.task": "summary"}
    licence = "MIT; the articles are CNN/DailyMail's and other publishers', under their own terms"

    def example(self, source: Source) -> Example:
        if not isinstance(source.row.values["source_info"], str):
            raise FactbenchError("The source_info must be text.")
        article, origin = source.row.text("source_info"), source.row.text("source")
        return Example.of(str(source.number), article, group=origin or None)


class RagTruthData2Txt(RagTruth):
    """RAGTruth's JSON objects, each of a business and its reviews, to be described."""

    name = "ragtruth_data2txt"
    task = "object-to-text"
    task_type = "Data2txt"
    default_options: ClassVar = {"metric.faithful.task": "description"}
    licence = "MIT; the businesses and reviews are Yelp's, under its own terms"
    splits = ("train", "validation", "test", "test_unseen")

    def is_in(self, split: str, source: Source) -> bool:
        if split == "test_unseen":
            return source.split == "test" and source.number % _LEARNT_ONE_IN != 0
        return super().is_in(split, source)

    def example(self, source: Source) -> Example:
        if not isinstance(business := source.row.values["source_info"], dict):
            raise FactbenchError("The source_info must be an object.")
        return Example.of(str(source.number), _with_numbers(business))


DATASETS = (RagTruthQa, RagTruthSummary, RagTruthData2Txt)


def released_outputs(
    dataset: str, split: str = "test", *, data_dir: str | os.PathLike[str] | None = None, url: str = RELEASE
) -> list[ReleasedOutput]:
    """What RAGTruth's six models wrote for a split of one of its datasets, with people's labels.

    No output is dropped, not even one that RAGTruth marks as truncated or as a wrong refusal. An example's id
    is RAGTruth's `source_id`.
    """
    known = {plugin.name: plugin for plugin in DATASETS}
    if dataset not in known:
        raise UsageError(f"{dataset!r} is none of RAGTruth's datasets: {', '.join(known)}.")
    if split not in known[dataset].splits:
        raise UsageError(f"{dataset} has no split {split!r}. It has {', '.join(known[dataset].splits)}.")
    data_dir = data_dir or os.environ.get("FACTBENCH_DATA")
    folder = Path(data_dir).expanduser() / dataset if data_dir else None
    return [
        {"id": str(source.number), "model": model, "output": text, "label": int(is_supported)}
        for source in known[dataset](url).sources(split, folder)
        for model, (text, is_supported) in source.responses.items()
    ]


def _with_numbers(value: Any) -> Any:
    """`read_rows` keeps a number as it was written, in a subclass of str."""
    if isinstance(value, dict):
        return {key: _with_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_with_numbers, value))
    return json.loads(value) if isinstance(value, str) and type(value) is not str else value
