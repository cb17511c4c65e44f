from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from factbench import Context, Metric, Prediction, option
from factbench_faithful.tasks import Task, in_words, inferred

Faults = Sequence[Sequence[str | None]]


@dataclass
class Faithful(Metric):
    """The share of outputs that do their task and have no unsupported claim.

    A claim is a statement in an output, usually a sentence. The judge gives each claim a support from 0 to 1,
    which is how sure it is that the source backs the claim. Under 0.5 the claim is unsupported. The report
    shows support as a percentage, so 0.19 in `check` is 19% there.

    An output also fails if it only copies its source, is garbled, says too little, or gives no answer. So a
    system cannot win by copying or refusing.
    """

    name = "faithful"
    is_default = True
    priority = 3
    bounds = (0, 100)
    punishes_empty = True
    compares_examples = True

    task: Task | None = option(None, "restatement, summary, answer or description; by default it is inferred")

    def __post_init__(self) -> None:
        self._faults: dict[Prediction, Sequence[str | None]] = {}

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[float]:
        from factbench_faithful.examining import faults_of
        from factbench_faithful.model_checks import ModelChecks
        from factbench_faithful.verdicts import verdicts_of

        tasks = [self.task] * len(predictions) if self.task else inferred([p.input for p in predictions])
        if not self.task:
            context.say(in_words(tasks))
        # Kept, so that `ppl` finds the language model loaded, with its answers.
        self._models = ModelChecks(context)
        faults = faults_of(predictions, verdicts_of(predictions, context), tasks, self._models)
        self._faults |= zip(predictions, faults, strict=True)
        return [100 * fmean(fault is None for fault in row) for row in faults]

    def faults(self, predictions: Sequence[Prediction], context: Context) -> Faults:
        return [self._faults[prediction] for prediction in predictions]


class HallucinationRate(Metric):
    """Of the outputs that make a claim, the share with an unsupported one.

    A claim is a statement in an output, usually a sentence. It is unsupported if the judge finds that the
    source does not back it.

    A refusal makes no claim, so it is not counted. Read this score beside answer_rate.
    """

    name = "hallucination_rate"
    is_default = True
    priority = 2
    higher_is_better = False
    allows_refusals = True
    bounds = (0, 100)

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[list[int] | None]:
        rows = [
            [row.count("unsupported"), len(row) - row.count("no answer")]
            for row in _judged(predictions, context)
        ]
        return list(rows) if any(answered for _, answered in rows) else [None] * len(rows)

    def reduce(self, totals: Sequence[float], count: int) -> float:
        unsupported, answered = totals
        return 100 * unsupported / answered if answered else 0.0

    def finds_nothing(self, row: Sequence[float]) -> bool:
        return not row[1]


class AnswerRate(Metric):
    """The share of outputs that are neither empty nor a refusal.

    It does not ask whether an answer is right. It shows whether a low hallucination_rate comes from refusing.
    """

    name = "answer_rate"
    is_default = True
    priority = 1
    bounds = (0, 100)
    punishes_empty = True

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[float]:
        return [100 * fmean(fault != "no answer" for fault in row) for row in _judged(predictions, context)]


class Coverage(Metric):
    """How much of its source's main content an output states.

    For a text, it counts the source's most frequent words, other than "the", "of" and the like. For a table
    or an object, it counts the values.

    It misses a paraphrase, and does not ask whether the output is true.
    """

    name = "coverage"
    is_default = True
    bounds = (0, 100)
    punishes_empty = True

    def measure(self, predictions: Sequence[Prediction], context: Context) -> list[float]:
        from factbench.prose import statements
        from factbench_faithful.content import stated

        def share(prediction: Prediction, text: str) -> float:
            claims = statements(text, prediction.input.question)
            return stated(prediction.input, "\n".join(claim.text for claim in claims)).share

        return [100 * fmean(share(p, text) for text in p.outputs) for p in predictions]


def _judged(predictions: Sequence[Prediction], context: Context) -> list[list[str | None]]:
    from factbench_faithful.verdicts import fault_by_verdict, verdicts_of

    return [
        [fault_by_verdict(p.input, text, verdict) for text, verdict in zip(p.outputs, row, strict=True)]
        for p, row in zip(predictions, verdicts_of(predictions, context), strict=True)
    ]
