"""A language model as the judge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from factbench import Context, Critic, Input, Unjudged, Verdict, option
from factbench_lm.backends import Either
from factbench_lm.by_claim import ByClaim
from factbench_lm.judging import MAX_TOKENS, Method
from factbench_lm.loading import load_model
from factbench_lm.model import LanguageModel
from factbench_lm.prompts import check_template
from factbench_lm.whole_text import WholeText


@dataclass(kw_only=True)
class Llm(Either, Critic):
    """A language model's verdict on each claim, with a quote that is checked against the source.

    Requests are greedy, and a source is never cut. One short trial request shows whether the model can reply
    claim by claim. One that cannot, such as flan-t5-small or SmolLM2-360M-Instruct, gets `yes_no` and a
    warning. Your own `prompt` also means `yes_no`. Scores of the two modes never share a column.

    In the mode `claims`, each text is one request. Its support is the share of its claims that pass.

    - A claim passes if the model calls it supported, and all its quotes are in the source. That shows that
      the evidence exists. Whether it supports the claim is the model's opinion.
    - A quote may differ from the source in spacing, case and punctuation, and may skip words with an
      ellipsis. A changed word, number, minus sign or currency fails it.
    - A contradicted claim counts in `contradiction` if its quotes are in the source.
    - At the default `max_tokens`, a reply gets 256 tokens and 128 for each claim. A served model gets at most
      3,072 at first. A model that reasons or is cut off gets up to 8,192 more.
    - A text cannot close its own block of the prompt. A model can still be persuaded by what it reads.

    In the mode `yes_no`, a text's support is 1 or 0, and there is no `contradiction`. The yes or no must open
    or close the answer, and stand apart.

    A text gets no verdict, and so no support, if its prompt is too long or a content filter blocks it. The
    same holds if the reply is cut off, malformed or ambiguous, or misses a claim.

    The scoring fails if the fault is the judge's. That is so if its server fails or cuts a prompt, if
    `max_tokens` is too low to answer, or if it gives no verdict even on a short, plain text.
    """

    name = "llm"
    version = 2

    mode: Literal["claims", "yes_no"] | None = option(
        None, "claims, or one yes_no for the whole text; by default claims, if the model can"
    )
    prompt: str | None = option(
        None, "For yes_no: a template with {source}, {text} and perhaps {question}, where yes means supported"
    )
    max_tokens: int = option(
        MAX_TOKENS, "Most tokens in an answer; at the default, it grows for claims and reasoning", minimum=1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        check_template("prompt", self.prompt, "source", "text", optional=["question"])
        if self.prompt and self.mode == "claims":
            raise ValueError("a prompt asks for a yes or no, so mode=claims cannot use it. Leave one out.")
        if self.top_k:
            raise ValueError("top_k has no effect, as a judge does not sample. Leave it out.")
        self._connected: LanguageModel | None = None
        self._chosen: Method | None = None

    def revisions(self, context: Context) -> Mapping[str, str]:
        # The options do not show this fallback. The values stay, since they tell that it is the same model.
        fell_back = not (self.mode or self.prompt) and isinstance(self._method(context), WholeText)
        revisions = self._model(context).revisions
        return {f"yes_no_{name}" if fell_back else name: value for name, value in revisions.items()}

    def prepare(self, context: Context) -> None:
        self._context = context
        self._describe()

    def judge(self, inputs: Sequence[Input], texts: Sequence[str]) -> list[Verdict | Unjudged]:
        verdicts = self._method(self._context).judge(inputs, texts)
        self._describe()
        return verdicts

    def _model(self, context: Context) -> LanguageModel:
        self._connected = self._connected or load_model(self, context, f"llm_usage:{self.model}")
        return self._connected

    def _method(self, context: Context) -> Method:
        self._chosen = self._chosen or self._choose(context)
        return self._chosen

    def _choose(self, context: Context) -> Method:
        how = self._model(context), self.max_tokens, self.is_remote, context.warn
        by_claim, whole = ByClaim(*how), WholeText(*how)
        whole.template = self.prompt
        if self.prompt or self.mode == "yes_no":
            return whole
        if self.mode == "claims" or by_claim.suits_the_model():
            return by_claim
        whole.check_that_it_judges()
        context.warn(
            f"{self.model} could not judge a short trial text claim by claim, so it gives one yes or no for "
            "each text. Set judge.mode to yes_no or claims to choose."
        )
        return whole

    def _describe(self) -> None:
        prompt, settings = self._model(self._context).describe(self._method(self._context).specimen)
        self._context.note(f"llm_prompt:{self.model}", prompt)
        self._context.note(f"llm_decoding:{self.model}", settings)
