"""A model behind an OpenAI-compatible endpoint."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from multiprocessing.pool import ThreadPool
from typing import TYPE_CHECKING, Any, Literal

import openai
from pydantic import BaseModel, Field

from factbench import Context, FactbenchError
from factbench_lm.answers import Answer
from factbench_lm.model import Job, Keep, LanguageModel, Request

if TYPE_CHECKING:
    from factbench_lm.backends import Served

_CONNECT_SECONDS = 5
_QUOTED_CHARACTERS = 300
#: A server answers so both to a wrong setting and to one prompt that it will not take.
_REFUSALS = (400, 413, 422)
_HARMLESS = [{"role": "user", "content": "Say OK."}]
_KEPT = "The answers so far are kept, and are not asked for again."


# The client checks nothing in a reply, and its own types demand fields that many servers leave out.
class _Part(BaseModel):
    type: str
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content if part.type == "text")
        return self.content or ""


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Reply(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None
    model: str | None = None


class Endpoint(LanguageModel):
    def __init__(self, options: Served, context: Context, usage_note: str) -> None:
        super().__init__(options.model, context, usage_note)
        self._options = options
        self._key = os.environ.get(options.key_variable, "").strip()
        if options.needs_key and not self._key:
            raise FactbenchError(
                f"{options.base_url} needs a key: put it in the environment variable {options.key_variable}. "
                "For another server, set base_url."
            )
        if not (self._key.isascii() and self._key.isprintable()):
            raise FactbenchError(f"{options.key_variable} holds characters that no key has. Set it again.")
        self._client = openai.OpenAI(
            api_key=self._key or "none",  # the client insists on one, though a local server may not
            base_url=options.base_url,
            max_retries=options.retries,
            timeout=openai.Timeout(options.timeout, connect=_CONNECT_SECONDS),
        )
        self._limit_name: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
        self._fault: Exception | None = None
        self._accepted: list[Job] = []

    @property
    def revisions(self) -> Mapping[str, str]:
        revision = self._options.revision
        return {"served": f"{self.name}@{revision}" if revision else self.name}

    def describe(self, request: Request) -> tuple[Any, Mapping[str, Any]]:
        body = dict(self._job(request)["body"])
        messages = body.pop("messages")
        return messages if request.prompt.system else request.prompt.text, body

    def _identity(self) -> Any:
        return [self._options.base_url, self.name, self._options.revision]

    def _job(self, request: Request) -> Job:
        """One request per sample, since some servers reject `n` and others ignore it."""
        decoding = request.decoding
        body = {
            "messages": request.prompt.messages,
            "max_tokens": decoding.max_tokens,
            "temperature": decoding.temperature,
            "top_p": decoding.top_p if decoding.top_p < 1 else None,
            "seed": None if request.seed is None else request.seed % 2**31,  # some servers take 32 bits
        } | self._options.extra_body
        # The seed tells samples apart even where the server may not be sent one.
        return {"body": {k: v for k, v in body.items() if v is not None}, "seed": request.seed}

    def _run(self, jobs: Mapping[str, Job], keep: Keep) -> None:
        def work(key: str) -> None:
            try:
                if not self._fault:
                    keep(key, self._answer(jobs[key]["body"]))
            except Exception as error:  # requests under way are paid for, so they may still finish
                self._fault = self._fault or error

        # Unlike an executor's, this pool's threads do not hold up Ctrl-C.
        with ThreadPool(min(self._options.concurrency, len(jobs))) as pool:
            pool.map(work, jobs, chunksize=1)
        if self._fault:
            raise self._fault

    def _answer(self, body: Job) -> Answer:
        try:
            try:
                return self._send(body)
            except openai.APIStatusError as error:
                if error.status_code not in _REFUSALS:
                    raise
                # If this is refused too, the fault is not the prompt's, and must not be scored as such.
                probe = {**body, "messages": [*body["messages"][:-1], *_HARMLESS]}
                if (settings := {**probe, "seed": None}) not in self._accepted:
                    self._send(probe)
                    self._accepted.append(settings)
                return Answer(refusal=f"HTTP {error.status_code}: {self._quoted(error.body)}")
        except openai.APIError as error:
            # Without its cause, whose text may hold the key.
            raise FactbenchError(self._explained(error)) from None

    def _send(self, body: Job) -> Answer:
        limit_name = self._limit_name
        fields = {limit_name if name == "max_tokens" else name: value for name, value in body.items()}
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=self.name, messages=fields.pop("messages"), extra_body=fields
            )
        except openai.BadRequestError as error:
            # The older name comes first, since a server that does not know the newer one ignores it.
            if "max_tokens" not in fields or "max_completion_tokens" not in error.message:
                raise
            self._limit_name = "max_completion_tokens"
            return self._send(body)
        return self._read(response.content)

    def _read(self, content: bytes) -> Answer:
        fields = None
        try:
            # Unlike pydantic's parser, this takes an emoji that was cut in half.
            reply = _Reply.model_validate(fields := json.loads(content))
        except (ValueError, RecursionError):
            if isinstance(fields, dict) and fields.get("error"):
                raise FactbenchError(
                    f"{self._options.base_url} answered with an error ({self._quoted(fields['error'])}). "
                    f"Try again. {_KEPT}"
                ) from None
            raise FactbenchError(
                f"{self._options.base_url} answered, but not with a chat completion. "
                f"Check base_url, which usually ends in /v1. {_KEPT}"
            ) from None
        choice, usage = reply.choices[0], reply.usage or _Usage()
        if choice.finish_reason == "error":
            raise FactbenchError(f"{self._options.base_url} failed while it answered. Try again. {_KEPT}")
        return Answer(
            choice.message.text,
            refusal=self._quoted(choice.message.refusal) if choice.message.refusal else None,
            cut_off=choice.finish_reason in ("length", "content_filter"),
            input_tokens=usage.prompt_tokens,
            output_tokens=usage.completion_tokens,
            served_by=reply.model,
        )

    def _explained(self, error: openai.APIError) -> str:
        url, variable = self._options.base_url, self._options.key_variable
        if isinstance(error, openai.APITimeoutError):
            return f"{url} did not answer in time. Raise timeout, or lower concurrency. {_KEPT}"
        if not isinstance(error, openai.APIStatusError):
            return f"Cannot reach {url}. Check base_url, and that the server is running. {_KEPT}"
        status = error.status_code
        if status in (401, 403):  # not quoted, since servers repeat parts of the key
            state = "holds a key that may use" if self._key else "is set to a key for"
            return f"{url} denied access (HTTP {status}). Check that {variable} {state} {self.name}."
        if status in _REFUSALS:
            advice = "Check the model's name and the options; a null in extra_body leaves a field out."
        elif status in (404, 405):
            advice = "Check the model's name, and base_url, which usually ends in /v1."
        else:
            advice = f"Try again later, with more retries or less concurrency. {_KEPT}"
        return f"{url} answered with HTTP {status} ({self._quoted(error.body)}). {advice}"

    def _quoted(self, body: Any) -> str:
        said = str(body.get("message", body) if isinstance(body, dict) else body or "")
        if self._key:
            # A placeholder such as "x" is part of many words.
            pattern = re.escape(self._key) if len(self._key) >= 8 else rf"(?<!\w){re.escape(self._key)}(?!\w)"
            said = re.sub(pattern, "[key]", said)
        return " ".join(said.split())[:_QUOTED_CHARACTERS].rstrip(".") or "no reason given"
