"""Systems that prompt a model once for each output."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from factbench import Context, Generator, Input, option
from factbench_lm.answers import Answer
from factbench_lm.backends import Backend, Local, Served
from factbench_lm.loading import load_model
from factbench_lm.model import MORE_CONTEXT, Decoding, LanguageModel, Request, out_of_tokens
from factbench_lm.prompts import (
    ANSWERS,
    DOCUMENTS,
    QUESTION,
    SOURCE,
    TASKS,
    Task,
    check_questions,
    check_template,
    fill,
    numbered,
    places,
)

_SAMPLING_TEMPERATURE = 0.7


@dataclass(kw_only=True)
class Prompted(Backend, Generator):
    prompt: str | None = option(
        None, "A template that holds {source}, and may hold {question}; by default one for the task"
    )
    system_prompt: str | None = option(None, "A system message to put before it")
    max_tokens: int | None = option(
        None,
        "Most tokens in an answer; by default 96 to 512 by task, and more for a served model to reason",
        minimum=1,
    )
    temperature: float | None = option(
        None, f"0 is greedy; by default 0 for one sample and {_SAMPLING_TEMPERATURE} for more", minimum=0
    )
    top_p: float = option(
        1.0, "Sample among the likeliest tokens of this total probability", minimum=0, maximum=1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        check_template("prompt", self.prompt, "source", optional=["question"])
        check_template("system_prompt", self.system_prompt)
        self._connected: LanguageModel | None = None
        self._tasks: dict[Task, None] = {}
        self._counts: Counter[str] = Counter()
        self._refusals: Counter[str] = Counter()
        self._spent = 0
        self._samples_differ = False

    @property
    def keeps_answers(self) -> bool:
        return True

    def revisions(self, context: Context) -> Mapping[str, str]:
        return {**self._model(context).revisions, "task": context.task}

    def generate(self, inputs: Sequence[Input], context: Context) -> list[list[str]]:
        return [[answer.text for answer in row] for row in self._draft(inputs, context)]

    def finish(self, context: Context) -> None:
        counts = self._counts
        context.note("counts", counts)
        if counts["sources_cut"] and self.is_remote:
            context.warn(
                f"The server cut the prompts of {counts['sources_cut']:,} of {counts['sources']:,} sources, "
                f"so the model may have missed the instruction too. {MORE_CONTEXT} "
                "The same command then asks for these again."
            )
        elif counts["sources_cut"]:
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
            reasons = "; ".join(f"{why}: {number:,}" for why, number in self._refusals.most_common())
            context.warn(
                f"{counts['outputs_refused']:,} of {counts['outputs']:,} requests were refused, and their "
                f"outputs are empty ({reasons})."
            )
        if context.samples > 1 and self._temperature(context) and not self._samples_differ:
            context.warn(
                "Every source got one text for all its samples. "
                "Raise --set temperature, or check that the server samples at all."
            )
        if context.judge_options.get("model") == self.model:
            context.warn("One model wrote these outputs and is also their judge. Use another for one.")

    def _model(self, context: Context) -> LanguageModel:
        self._connected = self._connected or load_model(self, context, "usage")
        return self._connected

    def _task(self, item: Input, context: Context) -> Task:
        # A user's file names no task, but may hold tables.
        usual = TASKS.get(context.task, TASKS["data-to-text"] if item.records else DOCUMENTS)
        if item.question.strip():
            usual = ANSWERS
        return Task(self.prompt or usual.template, self.max_tokens or usual.max_tokens)

    @property
    def _defaults(self) -> tuple[str, ...]:
        return tuple(name for name in ("temperature", "max_tokens") if getattr(self, name) is None)

    def _temperature(self, context: Context) -> float:
        usual = _SAMPLING_TEMPERATURE if context.samples > 1 else 0.0
        return usual if self.temperature is None else self.temperature

    def _request(self, task: Task, item: Input, context: Context, seed: int | None = None) -> Request:
        temperature = self._temperature(context)
        source = numbered(item) if task.template == ANSWERS.template else item.source
        prompt = fill(task.template, source, self.system_prompt, question=item.question)
        if not temperature:
            return Request(prompt, Decoding(task.max_tokens), defaults=self._defaults)
        decoding = Decoding(task.max_tokens, temperature, self.top_p)
        return Request(prompt, decoding, seed, defaults=self._defaults)

    def _draft(self, inputs: Sequence[Input], context: Context) -> list[list[Answer]]:
        check_questions(self.prompt, inputs)
        if self.prompt and QUESTION not in places(self.prompt) and any(item.question for item in inputs):
            context.warn(
                f"The data has questions, which the model does not see. Put {QUESTION} in the prompt."
            )
        tasks = [self._task(item, context) for item in inputs]
        self._tasks |= dict.fromkeys(tasks)
        self._describe(context)
        requests = [
            self._request(task, item, context, context.seed_for(item.id, sample))
            for item, task in zip(inputs, tasks, strict=True)
            for sample in range(context.samples)
        ]
        answers = self._model(context).ask(requests)
        self._describe(context)  # the server may have needed other settings
        spent = [r.decoding.max_tokens + a.room for r, a in zip(requests, answers, strict=True) if a.is_spent]
        self._spent += len(spent)
        if 2 * self._spent > self._counts["outputs"] + len(answers):
            raise out_of_tokens(max(spent))
        rows = [answers[first : first + context.samples] for first in range(0, len(answers), context.samples)]
        for row in rows:
            self._count(row)
        return rows

    def _describe(self, context: Context) -> None:
        for number, task in enumerate(self._tasks, 1):
            suffix = f"_{number}" if number > 1 else ""
            blank = Input("", SOURCE, question=QUESTION)
            prompt, settings = self._model(context).describe(self._request(task, blank, context))
            context.note(f"prompt{suffix}", prompt)
            context.note(f"decoding{suffix}", settings)

    def _count(self, row: Sequence[Answer]) -> None:
        refusals = [answer.refusal for answer in row if answer.refusal]
        self._refusals.update(refusals)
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
    """A Hugging Face causal or sequence-to-sequence model, prompted for the dataset's task.

    `model` is a Hub name or a folder. It needs safetensors weights and no custom code.

    - The tokenizer's chat template is used if it has one. Control tokens in a source stay text.
    - A causal model without a chat template only continues the prompt. Its output ends at the first line
      break after some text. `stop` names another end, and `--set stop=` none.
    - A source that does not fit loses its end, and the rest of the prompt stays. The judge still reads the
      whole source. `context_tokens` changes the limit, which is 512 for flan-t5.
    - The model's own generation settings apply, such as a repetition penalty. Its beams, maximum length and
      sampling settings do not.
    - It computes in float32, where `batch_tokens` changes a text only if rounding decides a near tie.
      `bfloat16=true` halves the memory on hardware that has it, and makes such ties common.
    """

    name = "hf"


@dataclass(kw_only=True)
class OpenAi(Prompted, Served):
    """A model behind an OpenAI-compatible endpoint, prompted for the dataset's task.

    The key is sent to `base_url`, and is never stored or printed. Options are stored, so they must hold no
    secret. A `base_url` with a user, a query or the key is refused. So is an `extra_body` with the key.

    Each sample is one request. When the server fails:

    - It answers 408, 409, 429 or 5xx, times out or goes away. factbench tries again after 1, 4, 16 and 64 s,
      or after a longer Retry-After of up to 120 s. Then the run fails. Each of `retries` beyond 4 waits
      another 64 s.
    - It answers 429 to some requests while it serves others. factbench keeps trying.
    - It cannot be reached from the start. The run fails after 5 s.
    - It answers 401, 402 or 404, or has no quota left. The run fails at once.
    - It answers 400, 403, 413, 422 or 451. factbench sends a harmless prompt with the same settings. If that
      is refused too, the run fails. Otherwise that one output is empty, and is counted as refused.
    - It puts an error inside a reply with status 200. The error's code counts as the status, and an unknown
      code as 502.
    - It stops at a content filter. The output is empty, and is counted as refused.
    - It stops at the length limit. The output is scored as it stands, and is counted as cut off.

    Reasoning models need no options. factbench changes its own defaults to suit them, and says so. It never
    changes a value that you set, so `max_tokens` caps the cost of an answer.

    - A `temperature` or `seed` that the model refuses is left out.
    - The limit is sent as `max_completion_tokens` if the model asks for that.
    - If reasoning uses up the default `max_tokens`, this and later requests get up to 8,192 more.
    - If most answers still hold nothing but reasoning, the run fails after about eight of them.
    - Some chat templates open <think> themselves. Start such a server with its reasoning parser, or set a
      high `max_tokens`. Otherwise reasoning that was cut off looks like an answer.

    Ollama cuts a prompt that exceeds its context, and reports no error. factbench notices this from
    `usage.prompt_tokens`, and warns. A cut goes unseen if the server reports no true counts. To avoid cuts,
    restart Ollama with a larger OLLAMA_CONTEXT_LENGTH, such as 32768.

    `transformers serve` 5.27 ignores the temperature unless the model samples by default. To turn sampling
    on, give `extra_body` a `generation_config`: a string that holds the JSON {"do_sample": true}.
    """

    name = "openai"
