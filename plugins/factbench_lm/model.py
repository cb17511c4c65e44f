"""What local and served models share: no request is made twice, and every token is counted."""

import hashlib
import json
import threading
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from factbench import Context
from factbench_lm.answers import Answer, AnswerCache
from factbench_lm.prompts import Prompt

Job = Mapping[str, Any]
Keep = Callable[[str, Answer], None]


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


class LanguageModel(ABC):
    def __init__(self, name: str, context: Context, usage_note: str) -> None:
        self.name, self._context, self._usage_note = name, context, usage_note
        self._usage: dict[str, Counter[str]] = {"new": Counter(), "cached": Counter()}
        self._counted: set[str] = set()
        self._served_by: set[str] = set()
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

    def ask(self, requests: Sequence[Request]) -> list[Answer]:
        cache = AnswerCache(self._context.cache_folder("answers") / f"{_digest(self._identity())}.sqlite")
        jobs = {request: self._job(request) for request in dict.fromkeys(requests)}
        keys = {request: _digest(job) for request, job in jobs.items()}
        answers = cache.get(list(keys.values()), self._context.warn)
        for key, answer in answers.items():
            self._count("cached", key, answer)

        def keep(key: str, answer: Answer) -> None:
            answers[key] = answer
            if answer.refusal is None:  # a refusal may not last
                cache.put(key, answer)
                self._count("new", key, answer)

        try:
            if todo := {keys[r]: job for r, job in jobs.items() if keys[r] not in answers}:
                self._run(todo, keep)
        finally:
            self._report()
        return [answers[keys[request]] for request in requests]

    def _count(self, kind: str, key: str, answer: Answer) -> None:
        with self._lock:
            if key in self._counted:
                return
            self._counted.add(key)
            self._usage[kind].update(
                answers=1, input_tokens=answer.input_tokens or 0, output_tokens=answer.output_tokens or 0
            )
            if answer.input_tokens is None or answer.output_tokens is None:
                self._usage[kind]["answers_without_counts"] += 1
            if answer.served_by:
                self._served_by.add(answer.served_by)

    def _report(self) -> None:
        with self._lock:
            usage = {**self._usage, "served_by": sorted(self._served_by)}
            self._context.note(self._usage_note, {name: value for name, value in usage.items() if value})
        if len(self._served_by) > 1:
            self._context.warn(
                f"The answers for {self.name} come from more than one model, by the server's account. "
                "If the model behind that name has changed, set `revision` to a new label to ask again."
            )


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]
