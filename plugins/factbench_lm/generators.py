"""Systems that prompt a model once for each output."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from factbench import Context, Generator, Input, option
from factbench_lm.answers import Answer
from factbench_lm.backends import Backend, Local, Served
from factbench_lm.model import Decoding, LanguageModel, Request
from factbench_lm.prompts import DOCUMENTS, SOURCE, TASKS, Task, check_template, fill

_SAMPLING_TEMPERATURE = 0.7


@dataclass(kw_only=True)
class Prompted(Backend, Generator):
    prompt: str | None = option(None, "A template that holds {source}; by default one for the dataset's task")
    system_prompt: str | None = option(None, "A system message to put before it")
    max_tokens: int | None = option(
        None, "Most tokens in an answer; by default 96 to 512, by task", minimum=1
    )
    temperature: float | None = option(
        None, f"0 is greedy; by default 0 for one sample and {_SAMPLING_TEMPERATURE} for more", minimum=0
    )
    top_p: float = option(
        1.0, "Sample among the likeliest tokens of this total probability", minimum=0, maximum=1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        check_template(self.prompt, "source")
        self._connected: LanguageModel | None = None
        self._described: list[Task] = []
        self._counts: Counter[str] = Counter()
        self._first_refusal: str | None = None
        self._samples_differ = False

    def revisions(self, context: Context) -> Mapping[str, str]:
        return {**self._model(context).revisions, "task": context.task}

    def generate(self, inputs: Sequence[Input], context: Context) -> list[list[str]]:
        return [[answer.text for answer in row] for row in self._draft(inputs, context)]

    def finish(self, context: Context) -> None:
        counts = self._counts
        context.note("counts", counts)
        if counts["sources_cut"]:
            context.warn(
                f"{counts['sources_cut']:,} of {counts['sources']:,} sources were cut to fit "
                "the model, which read only their start. Outputs are judged against the whole source."
            )
        if counts["outputs_cut_off"]:
            context.warn(
                f"{counts['outputs_cut_off']:,} of {counts['outputs']:,} outputs were cut off, and are "
                "scored as they stand. Raise --set max_tokens; a model's reasoning counts towards it."
            )
        if counts["outputs_refused"]:
            context.warn(
                f"{counts['outputs_refused']:,} of {counts['outputs']:,} requests were refused, and their "
                f"outputs are empty. First error: {self._first_refusal}."
            )
        if context.samples > 1 and self._temperature(context) and not self._samples_differ:
            context.warn(
                "Every source got one text for all its samples. "
                "Raise --set temperature, or check that the server samples at all."
            )
        if context.judge_options.get("model") == self.model:
            context.warn(f"{self.model} wrote these outputs and is also their judge. Use another for one.")

    def _model(self, context: Context) -> LanguageModel:
        self._connected = self._connected or self.connect(context, "usage")
        return self._connected

    def _task(self, item: Input, context: Context) -> Task:
        # A user's file names no task, but may hold tables.
        usual = TASKS.get(context.task, TASKS["data-to-text"] if item.records else DOCUMENTS)
        return Task(self.prompt or usual.template, self.max_tokens or usual.max_tokens)

    def _temperature(self, context: Context) -> float:
        usual = _SAMPLING_TEMPERATURE if context.samples > 1 else 0.0
        return usual if self.temperature is None else self.temperature

    def _request(self, task: Task, source: str, context: Context, seed: int | None = None) -> Request:
        temperature = self._temperature(context)
        prompt = fill(task.template, source, self.system_prompt)
        if not temperature:
            return Request(prompt, Decoding(task.max_tokens))
        return Request(prompt, Decoding(task.max_tokens, temperature, self.top_p), seed)

    def _draft(self, inputs: Sequence[Input], context: Context) -> list[list[Answer]]:
        tasks = [self._task(item, context) for item in inputs]
        for task in tasks:
            self._describe(task, context)
        requests = [
            self._request(task, item.source, context, context.seed_for(item.id, sample))
            for item, task in zip(inputs, tasks, strict=True)
            for sample in range(context.samples)
        ]
        answers = iter(self._model(context).ask(requests))
        rows = [list(islice(answers, context.samples)) for _ in inputs]
        for row in rows:
            self._count(row)
        return rows

    def _describe(self, task: Task, context: Context) -> None:
        if task in self._described:
            return
        suffix = f"_{len(self._described) + 1}" if self._described else ""
        self._described.append(task)
        prompt, settings = self._model(context).describe(self._request(task, SOURCE, context))
        context.note(f"prompt{suffix}", prompt)
        context.note(f"decoding{suffix}", settings)

    def _count(self, row: Sequence[Answer]) -> None:
        refusals = [answer.refusal for answer in row if answer.refusal]
        self._first_refusal = self._first_refusal or next(iter(refusals), None)
        self._samples_differ |= len({answer.text for answer in row}) > 1
        self._counts.update(
            sources=1,
            sources_cut=int(any(answer.cut_source for answer in row)),
            outputs=len(row),
            outputs_cut_off=sum(answer.cut_off for answer in row),
            outputs_refused=len(refusals),
        )


@dataclass(kw_only=True)
class Hf(Prompted, Local):
    """A Hugging Face causal or sequence-to-sequence model, prompted for the dataset's task."""

    name = "hf"


@dataclass(kw_only=True)
class OpenAi(Prompted, Served):
    """A model behind an OpenAI-compatible endpoint, prompted for the dataset's task."""

    name = "openai"
