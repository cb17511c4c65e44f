"""ChatProtect (Mündler et al., 2024): draft, then remove what the model contradicts when asked again."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from factbench import Context, Critic, FactbenchError, Input, Verdict, option
from factbench_lm.backends import Either
from factbench_lm.generators import Prompted
from factbench_lm.model import MORE_CONTEXT
from factbench_lm.revision import Draft, Reviser


@dataclass(kw_only=True)
class ChatProtect(Prompted, Either):
    """A language model's draft, less what the model contradicts when it is asked again.

    It compares two sentences of the model. The source is only their context.

    1. The model drafts, as `hf` or `openai` would. Their cached drafts are reused.
    2. For each (subject, relation, object) of a sentence, the model writes a second sentence. It sees the
       source, any question, the earlier sentences, the subject and the relation, but not the object.
    3. An analyser says whether the two sentences contradict each other.
    4. The model rewrites each flagged sentence without the conflict, and the text is checked again.
    5. A sentence that is still flagged after `rounds` rewrites is dropped. An output that loses all its
       sentences stays empty.

    The analyser is the model itself. An answer of its that is no verdict flags nothing, and is counted in a
    warning. For a model too small to judge, `analyser=nli` flags a pair whose probability of contradiction is
    above 0.5. Give it another `analyser_model` than the judge's, or that judge does not rank the run.

    The run's note `chatprotect` counts checks, rewrites and drops. `sentences_halved` counts the sentences
    for which the model listed no fitting triple. flan-t5-base lists none.
    """

    name = "chatprotect"

    analyser: str | None = option(
        None, "A critic that finds the contradictions, such as nli; by default the model"
    )
    analyser_model: str | None = option(None, "That critic's model, if not its default")
    rounds: int = option(3, "Rewrites before a sentence that is still contradicted is dropped", minimum=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.analyser_model and not self.analyser:
            raise ValueError("analyser_model names a critic's model. Add --set analyser=nli.")
        if self.analyser == "llm":
            raise ValueError("analyser=llm is not needed. Leave analyser out, and the model analyses.")
        self._prepared: Critic | None = None
        self._revised: Counter[str] = Counter()

    def revisions(self, context: Context) -> Mapping[str, str]:
        own = super().revisions(context)
        if (critic := self._critic(context)) is None:
            return {**own, "analyser": self.model}
        described = [critic.name, f"v{critic.version}", *critic.revisions(context).values()]
        return {**own, "analyser": "|".join(described)}

    def generate(self, inputs: Sequence[Input], context: Context) -> list[list[str]]:
        reviser = Reviser(self._model(context), self._critic(context), self._revised)
        drafts = [
            Draft(item, answer.text, self._task(item, context).max_tokens, self._defaults)
            for item, row in zip(inputs, self._draft(inputs, context), strict=True)
            for answer in row
        ]
        texts = iter(reviser.revise(drafts, self.rounds))
        return [list(islice(texts, context.samples)) for _ in inputs]

    def finish(self, context: Context) -> None:
        super().finish(context)
        counts = self._revised
        context.note("chatprotect", counts)
        if counts["checks_without_verdict"]:
            advice = "" if self.analyser else " If the model is too small to judge, add --set analyser=nli."
            if lost := counts["checks_cut_off_or_refused"]:
                advice = f" In {lost:,}, the second sentence was cut off or refused. Try a higher max_tokens."
            context.warn(
                f"{counts['checks_without_verdict']:,} of {counts['checks']:,} checks for a contradiction "
                f"gave no verdict, and flagged nothing.{advice}"
            )
        if counts["checks_on_cut_sources"] and self.is_remote:
            context.warn(
                f"The server cut the prompts of {counts['checks_on_cut_sources']:,} of {counts['checks']:,} "
                f"checks for a contradiction. {MORE_CONTEXT}"
            )
        if counts["outputs_emptied"]:
            context.warn(
                f"{counts['outputs_emptied']:,} of {self._counts['outputs']:,} outputs lost all their "
                "sentences to contradictions, and stay empty."
            )

    def _critic(self, context: Context) -> Critic | None:
        if self.analyser and self._prepared is None:
            critic = context.critic(
                self.analyser, **({"model": self.analyser_model} if self.analyser_model else {})
            )
            [verdict] = critic.judge([Input("", "The door is open.")], ["The door is shut."])
            if not isinstance(verdict, Verdict) or verdict.contradiction is None:
                raise FactbenchError(
                    f"The analyser {self.analyser} does not tell contradiction from lack of support. "
                    "Name nli, with a model that has a contradiction label."
                )
            self._prepared = critic
        return self._prepared
