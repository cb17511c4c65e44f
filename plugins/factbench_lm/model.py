"""What local and served models share: no request is made twice, and every token is counted.

Every answer is kept as it arrives, under plugins/answers in the cache folder. Three kinds are asked for
again, since the remedy may lie with the server: a refusal, mere reasoning, and the answer to a prompt that
was cut.
"""

import hashlib
import json
import threading
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from factbench import Context, Outage
from factbench_lm.answers import Answer, AnswerCache
from factbench_lm.prompts import Prompt

Job = Mapping[str, Any]
Keep = Callable[[str, Answer], None]

#: The most that is added to a default limit for a served model's reasoning.
REASONING_TOKENS = 8192
KEPT = "The answers so far are kept: the same command resumes, and asks only for the rest."
MORE_CONTEXT = "Raise the server's context length; for Ollama, restart it with OLLAMA_CONTEXT_LENGTH set."
#: Once this many answers hold nothing but reasoning, and they are the majority, no more are paid for.
_MOST_SPENT = 8
#: Ends the key of an answer that got more tokens than its request names.
_WITH_ROOM = "+"


class Decoding(NamedTuple):
    max_tokens: int
    #: 0 is greedy.
    temperature: float = 0.0
    top_p: float = 1.0


class Request(NamedTuple):
    prompt: Prompt
    decoding: Decoding
    #: For sampling only, so that equal greedy requests are one request.
    seed: int | None = None
    may_cut_source: bool = True
    #: An answer that is cut off is of no use.
    must_finish: bool = False
    #: The settings that the user did not choose, which may be changed to suit a served model.
    defaults: tuple[str, ...] = ()
    #: Whether a served model's answer is worth reusing. One that is not may come out better next time.
    is_sound: Callable[[Answer], bool] | None = None


class LanguageModel(ABC):
    def __init__(self, name: str, context: Context, usage_note: str) -> None:
        self.name, self._context, self._usage_note = name, context, usage_note
        self._usage: dict[str, Counter[str]] = {kind: Counter() for kind in ("new", "cached", "extra")}
        self._counted: set[str] = set()
        self._served_by: set[str] = set()
        self._left_out: set[str] = set()
        self._room_given = self._spent = 0
        self._lock = threading.Lock()

    @property
    @abstractmethod
    def revisions(self) -> Mapping[str, str]:
        """What tells this model from others."""

    @abstractmethod
    def describe(self, request: Request) -> tuple[Any, Mapping[str, Any]]:
        """The prompt exactly as the model gets it, and the settings. It fails if they cannot work."""

    @abstractmethod
    def _identity(self) -> Any:
        """All beside the job that decides an answer, as JSON values."""

    @abstractmethod
    def _job(self, request: Request) -> Job:
        """The request in the form that is run, as JSON values."""

    @abstractmethod
    def _run(self, jobs: Mapping[str, Job], keep: Keep) -> None:
        """Call `keep`, from any thread, with each job's key and answer as soon as it exists."""

    def _key(self, job: Job) -> str:
        return _digest(job)

    def _is_reusable(self, request: Request, answer: Answer) -> bool:
        """Whether a cached answer still serves. The remedy for a bad one may lie outside its key."""
        return not (answer.is_spent or (request.must_finish and answer.is_blank))

    def _was_cut(self, answer: Answer) -> bool:
        """Whether its prompt is by now known to have been cut without a word."""
        return False

    def ask(self, requests: Sequence[Request]) -> list[Answer]:
        cache = AnswerCache(self._context.cache_folder("answers") / f"{_digest(self._identity())}.sqlite")
        jobs = {request: self._job(request) for request in dict.fromkeys(requests)}
        keys = {request: self._key(job) for request, job in jobs.items()}
        answers = self._cached(cache, keys)
        limits = {key: request.decoding.max_tokens for request, key in keys.items()}

        def keep(key: str, answer: Answer) -> None:
            answers[key] = answer
            if answer.refusal is None:  # a refusal may not last
                cache.put(key + _WITH_ROOM if answer.room else key, answer)
                self._count("new", key, answer)
            if answer.is_spent and self._spent >= _MOST_SPENT and 2 * self._spent > len(self._counted):
                raise out_of_tokens(limits[key] + answer.room)

        try:
            if todo := {keys[r]: job for r, job in jobs.items() if keys[r] not in answers}:
                self._run(todo, keep)
        finally:
            for key, answer in list(answers.items()):
                if self._was_cut(answer) and not answer.cut_source:
                    keep(key, replace(answer, cut_source=True))
            self._report()
        return [answers[keys[request]] for request in requests]

    def _cached(self, cache: AnswerCache, keys: Mapping[Request, str]) -> dict[str, Answer]:
        ends = ("", _WITH_ROOM)
        stored = cache.get([key + end for key in keys.values() for end in ends], self._context.warn)
        answers = {}
        for request, key in keys.items():
            for answer in filter(None, (stored.get(key + end) for end in ends)):
                if key not in answers and self._is_reusable(request, answer):
                    answers[key] = answer
                    self._count("cached", key, answer)
        return answers

    def _count(self, kind: str, key: str, answer: Answer) -> None:
        with self._lock:
            if key in self._counted:
                return
            self._counted.add(key)
            _add(self._usage[kind], answer)
            if answer.served_by:
                self._served_by.add(answer.served_by)
            self._left_out.update(answer.left_out)
            self._room_given = max(self._room_given, answer.room)
            self._spent += answer.is_spent

    def _count_extra(self, answer: Answer) -> None:
        """One that was paid for, but only served to find something out."""
        with self._lock:
            _add(self._usage["extra"], answer)

    def _report(self) -> None:
        with self._lock:
            usage = {**self._usage, "served_by": sorted(self._served_by)}
            self._context.note(self._usage_note, {name: value for name, value in usage.items() if value})
            left_out = sorted(self._left_out - {"max_tokens"})
        warn = self._context.warn
        for field in left_out:
            warn(f"The model refuses the setting {field}, so it was left out and the server's own applies.")
        if self._room_given:
            warn(
                f"The model needs room to reason, so an answer may take up to {REASONING_TOKENS:,} tokens "
                "more than the default max_tokens. Set max_tokens for a fixed limit."
            )
        if len(self._served_by) > 1:
            warn(
                "The answers come from more than one model, by the server's account. "
                "If the model behind its name has changed, set `revision` to a new label to ask again."
            )


def out_of_tokens(limit: int) -> Outage:
    return Outage(
        f"The model used up its {limit:,} tokens before it had answered; its reasoning counts towards them. "
        f"Raise max_tokens, say to {max(2 * limit, REASONING_TOKENS)}, and see that the model's context "
        "holds that many. Or make the model reason less."
    )


def _add(usage: Counter[str], answer: Answer) -> None:
    usage.update(answers=1, input_tokens=answer.input_tokens or 0, output_tokens=answer.output_tokens or 0)
    if answer.input_tokens is None or answer.output_tokens is None:
        usage["answers_without_counts"] += 1


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]
