"""A language model as the judge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from factbench import Context, Critic, Input, Verdict, option
from factbench_lm.answers import Answer
from factbench_lm.backends import Either
from factbench_lm.model import Decoding, LanguageModel, Request
from factbench_lm.prompts import SOURCE, check_template, fill
from factbench_lm.yes_or_no import yes_or_no

_PROMPT = (
    "Source: {source}\n\nText: {text}\n\n"
    "Does the source support everything that the text says? Answer with one word, yes or no.\n\nAnswer:"
)


@dataclass(kw_only=True)
class Llm(Either, Critic):
    """A language model's yes or no to whether the source supports the text. Any other answer is unscored."""

    name = "llm"

    prompt: str | None = option(None, "A template that holds {source} and {text}, where yes means supported")
    max_tokens: int = option(256, "Most tokens in an answer, its reasoning included", minimum=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_template(self.prompt, "source", "text")
        if self.top_k:
            raise ValueError("top_k has no effect, as a judge does not sample. Leave it out.")
        self._connected: LanguageModel | None = None

    def revisions(self, context: Context) -> Mapping[str, str]:
        return self._model(context).revisions

    def prepare(self, context: Context) -> None:
        self._context = context
        prompt, settings = self._model(context).describe(self._request(SOURCE, "{text}"))
        context.note(f"llm_prompt:{self.model}", prompt)
        context.note(f"llm_decoding:{self.model}", settings)

    def judge(self, inputs: Sequence[Input], texts: Sequence[str]) -> list[Verdict | None]:
        requests = [self._request(item.source, text) for item, text in zip(inputs, texts, strict=True)]
        return list(map(self._verdict, self._model(self._context).ask(requests)))

    def _model(self, context: Context) -> LanguageModel:
        self._connected = self._connected or self.connect(context, f"llm_usage:{self.model}")
        return self._connected

    def _request(self, source: str, text: str) -> Request:
        # The evidence may be in the part that a cut would remove.
        prompt = fill(self.prompt or _PROMPT, source, text=text)
        return Request(prompt, Decoding(self.max_tokens), may_cut_source=False)

    def _verdict(self, answer: Answer) -> Verdict | None:
        if (is_supported := yes_or_no(answer)) is not None:
            return Verdict(float(is_supported))
        if answer.refusal:
            why = "it refused their prompts. They may be too long for it"
        elif answer.cut_off:
            why = "its answers were cut off. Raise its max_tokens"
        else:
            why = "it answered neither yes nor no. Try another model or prompt"
        self._context.warn(f"{self.model} gave no verdict on some texts: {why}.")
        return None
