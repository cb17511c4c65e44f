"""The base classes of the four kinds of plugin, and the context in which they work."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, ClassVar

from factbench.plugin.values import Example, Input, Prediction, Unjudged, Verdict
from factbench.support.digest import digest

Measurement = float | Sequence[float] | None


class Plugin:
    """What all kinds share. Options are dataclass fields; the docstring's first line describes it."""

    name: ClassVar[str]
    #: Raise this when a change alters results, so that old and new scores are not ranked together.
    version: ClassVar[int] = 1
    #: Option values by preset name. `--set` beats them, and they beat the defaults.
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    #: By the name of an option, more presets that apply on top of those when that option is set.
    presets_with: ClassVar[Mapping[str, Mapping[str, Mapping[str, Any]]]] = {}

    @property
    def is_remote(self) -> bool:
        """Whether it asks a model elsewhere, whose answers `plugin check` need not find repeatable."""
        return False

    def revisions(self, context: Context) -> Mapping[str, str]:
        """Name whatever else decides the results, such as a model's commit.

        It becomes part of signatures and cache keys, and may be asked for before `prepare` or `fit`.
        """
        return {}


class Generator(Plugin, ABC):
    """A system that writes texts for inputs."""

    #: What the dataset must have: any of "train", "references", "labels" and "records". Beside "train",
    #: references and labels are looked for in the training split, and records in both splits.
    needs: ClassVar[Sequence[str]] = ()
    #: Shown on leaderboards for orientation, and never ranked.
    reference_row: ClassVar[bool] = False
    #: `generate` gets whole examples. Such a system is always a reference row.
    sees_references: ClassVar[bool] = False

    @property
    def keeps_answers(self) -> bool:
        """Whether it may answer from a cache. Two seeds with the very same outputs then count as one."""
        return self.is_remote

    def fit(self, train: Sequence[Example], validation: Sequence[Example], context: Context) -> None:
        """Learn from the training split. `validation` is empty where none is free for tuning."""

    def save(self, folder: Path) -> None:
        """Write the trained state. With `load`, later runs skip `fit`. Use no pickle."""

    def load(self, folder: Path) -> None:
        """Read what `save` wrote."""

    @abstractmethod
    def generate(self, inputs: Sequence[Input], context: Context) -> Sequence[Sequence[str | None]]:
        """Return `context.samples` texts for each input; `None` is a failed, empty output.

        It is called for a part of the inputs at a time. Seed each draw with `context.seed_for`.

        A part has up to 64 inputs. If the system loses its server, raise `Outage`. The same command then goes
        on from the outputs so far.
        """

    def finish(self, context: Context) -> None:
        """Called after the last part is generated, to warn once of what was counted over all parts.

        An interrupted run of a system that has this method generates everything again, so cache what is
        costly.
        """


class Critic(Plugin, ABC):
    """A judge of whether a text is supported by its input."""

    #: What the dataset must have: any of "train", "references" and "records".
    needs: ClassVar[Sequence[str]] = ()
    #: Its claims carry the `relation` that the text states, which some metrics need.
    finds_relations: ClassVar[bool] = False
    #: Offer it as the judge of datasets that name none, such as a user's file. Of the critics whose
    #: needs the dataset meets, the one with most needs is chosen.
    is_default: ClassVar[bool] = False

    def prepare(self, context: Context) -> None:
        """Load or learn, once. `context.train` and `context.validation` offer the dataset's splits.

        If it reads `context.train`, the hash of that data joins its scores' signatures.
        """

    @abstractmethod
    def judge(self, inputs: Sequence[Input], texts: Sequence[str]) -> Sequence[Verdict | Unjudged | None]:
        """Return one verdict per (input, text). No text is empty.

        For a text that it cannot read, return `Unjudged(reason)`, which is final, or `None`, which is asked
        again. Both count against the system. Raise `Outage` for a fault that is not the text's.

        `None` for every text is taken for an outage. A text on which this always raises or gives NaN counts
        as unsupported, unless the critic `is_remote`.

        For a greeting or a refusal, return `Verdict(1.0, makes_claim=False)`. `check` does not flag such a
        text. Metrics, rerankers and rewards see support 0, so refusing earns nothing.
        """


class Metric(Plugin, ABC):
    """A score, made of statistics per prediction and a function of their sums."""

    higher_is_better: ClassVar[bool | None] = True
    #: What the dataset must have: any of "references" and "records". "relations" asks for a judge that
    #: `finds_relations`.
    needs: ClassVar[Sequence[str]] = ()
    #: True for a diversity metric: its signature then holds the number of samples.
    compares_samples: ClassVar[bool] = False
    #: True if a prediction's numbers depend on the other predictions, as those of `factual_lift` do.
    compares_examples: ClassVar[bool] = False
    minimum_samples: ClassVar[int] = 1
    #: Compute it on datasets that name no metrics, such as a user's file.
    is_default: ClassVar[bool] = False
    #: Among those defaults a higher one comes earlier, and the first ranks the board. factbench's own metrics
    #: come before those of any other package.
    priority: ClassVar[int] = 0
    #: The least and greatest possible score. Intervals stay inside them.
    bounds: ClassVar[tuple[float | None, float | None]] = (None, None)
    #: True if an empty output can never improve the score. Otherwise empty outputs can cost a run its rank.
    punishes_empty: ClassVar[bool] = False
    #: True if the score is by definition of the outputs that make a claim. Refusals, which `finds_nothing`
    #: must tell, then cost a run its rank only if they are most of its outputs.
    allows_refusals: ClassVar[bool] = False

    @abstractmethod
    def measure(self, predictions: Sequence[Prediction], context: Context) -> Sequence[Measurement]:
        """Return a number or a row of numbers per prediction, or `None` where it cannot be scored.

        Use all of a prediction's outputs, so that inputs weigh alike. Score an empty one too, since failing
        must not pay. Examples that lack the references or records that it `needs` are not given to it. They
        count as unscored, like those on which it raises or gives NaN.
        """

    def reduce(self, totals: Sequence[float], count: int) -> float:
        """Turn the column sums of `count` predictions into the score.

        By default it is their mean. It is also called on resamples, and on parts of the examples.
        """
        if len(totals) != 1:
            raise TypeError("a metric that measures rows of numbers must define reduce(totals, count)")
        return totals[0] / count

    def faults(
        self, predictions: Sequence[Prediction], context: Context
    ) -> Sequence[Sequence[str | None]] | None:
        """For each prediction and each of its outputs, why it failed, or `None` if it passed.

        It is called after `measure`, on the same predictions. A label, such as "copied", is one of at most
        20, of at most 40 characters each. Their counts are exported, so they must hold no dataset text.
        """
        return None

    def finds_nothing(self, row: Sequence[float]) -> bool:
        """Whether a prediction with these numbers says nothing that is scored, much like an empty one."""
        return False

    def doubt(self, value: float) -> str | None:
        """Say so if this score suggests broken outputs. The run then warns, and shows three."""
        return None


class Dataset(Plugin, ABC):
    """Named splits of examples, and how they are evaluated unless the user says otherwise."""

    #: The kind of task. "entailment" says that the examples have labels and "data-to-text" that they have
    #: records, so that the dataset can be suggested without being loaded. Prompted systems also know
    #: "concepts-to-text", "question-generation", "dialogue", "question-answering", "summarization" and
    #: "object-to-text".
    task: ClassVar[str] = "text-to-text"
    licence: ClassVar[str] = ""
    citation: ClassVar[str] = ""
    #: If False, it is not suggested to a system that needs references.
    has_references: ClassVar[bool] = True
    splits: ClassVar[Sequence[str]] = ("train", "validation", "test")
    train_split: ClassVar[str] = "train"
    #: For tuning. If it is also the default split, systems get no validation data.
    validation_split: ClassVar[str] = "validation"
    default_split: ClassVar[str] = "test"
    default_limit: ClassVar[int | None] = None
    default_samples: ClassVar[int] = 1
    #: Left empty, these two come from the plugins that set `is_default`.
    default_judge: ClassVar[str | None] = None
    default_metrics: ClassVar[Sequence[str]] = ()
    #: `--set` values that the user's beat: judge.KEY, for `default_judge` alone, and metric.NAME.KEY.
    default_options: ClassVar[Mapping[str, Any]] = {}
    #: The systems, with their options, that `factbench demo` runs on it.
    demo_systems: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    @property
    def pools_references(self) -> bool:
        """Whether the rows of one source are evaluated as one example, with all their references.

        It has the first row's id. Training sees the rows as they are, so this may follow an option.
        """
        return False

    @abstractmethod
    def load(self, split: str, folder: Path | None) -> Sequence[Example]:
        """Return a split. `folder` is this dataset's subfolder of the data directory, if one is set.

        Ids must be unique. Raise `DatasetUnavailable` if the files cannot be had.
        """


class Context(ABC):
    """Passed to plugins by the harness. Do not subclass it: later releases add to it."""

    #: The run's seed. Critics and metrics get 0, so that a score depends on the texts alone.
    seed: int

    def seed_for(self, *parts: str | int) -> int:
        """A seed from the run's seed and `parts`, such as an input's id and a sample's index."""
        return int(digest([self.seed, *parts])[:15], 16)

    @property
    @abstractmethod
    def samples(self) -> int:
        """Outputs per input."""

    @property
    @abstractmethod
    def device(self) -> str:
        """The torch device to compute on. Reading it imports torch."""

    @property
    @abstractmethod
    def task(self) -> str:
        """The dataset's kind of task, for a system that must be told what to write. It loads no data."""

    @property
    @abstractmethod
    def train(self) -> Sequence[Example]:
        """The training split, empty if there is none."""

    @property
    @abstractmethod
    def validation(self) -> Sequence[Example]:
        """The split for tuning, empty if the dataset has none to spare."""

    @abstractmethod
    def judge(self, inputs: Sequence[Input], texts: Sequence[str]) -> list[Verdict | None]:
        """The run's judge's cached verdicts. A text that is empty or makes no claim has support 0.

        For a metric, so has a text that the judge cannot read. Other plugins get `None` for that.
        """

    @property
    @abstractmethod
    def judge_options(self) -> Mapping[str, Any]:
        """The options of the run's judge, for a metric that must follow its conventions."""

    @abstractmethod
    def critic(self, name: str, **options: Any) -> Critic:
        """A prepared critic, for use as a reward or a filter. It then cannot rank the run as its judge.

        Unless a critic asks for it, it gives `None` for `Unjudged`, and support 0 where there is no claim.
        """

    @abstractmethod
    def progress(self, description: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
        """Show a progress bar. Call the function that it yields with each amount of work done."""

    @abstractmethod
    def record(self, curve: str, step: int, value: float) -> None:
        """Store a point of a training curve. `show` groups the curves that are named "phase/figure"."""

    @abstractmethod
    def note(self, name: str, value: Any) -> None:
        """Store a JSON value with the run's provenance. It is exported, so it must hold no dataset text."""

    @abstractmethod
    def say(self, message: str) -> None:
        """Tell the user, once, something that is no warning. It is not stored."""

    @abstractmethod
    def warn(self, message: str) -> None:
        """Tell the user, and store the warning with the run. It too must hold no dataset text."""

    @abstractmethod
    def workspace(self, *key: Any) -> AbstractContextManager[Path]:
        """Lock a cache folder that outlives the run, for checkpoints to resume from.

        It is particular to `key` (JSON values), the training and validation data, the seed, the code
        of the plugin's package, and what the plugin reads from this context.
        Systems of one package that give the same key share it.

        Put into the key all options and critics that the folder's content depends on.
        """

    @abstractmethod
    def cache_folder(self, name: str) -> Path:
        """A cache folder that all runs share, whatever their data, seed and code. It is not locked."""
