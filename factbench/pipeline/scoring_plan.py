"""Choosing the judge and the metrics, from what the user, the dataset and the plugins ask for."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from factbench.data.needs import check_needs, lacking, unmet
from factbench.data.splits import Splits
from factbench.pipeline.settings import Settings
from factbench.plugin import options
from factbench.plugin.contract import Critic, Dataset, Metric, Plugin
from factbench.plugin.registry import Registry
from factbench.plugin.values import Example
from factbench.support.errors import FactbenchError, UsageError
from factbench.support.progress import Reporter


@dataclass(frozen=True)
class Defaults:
    """What a dataset asks for. A run keeps it, so that rescoring needs no dataset."""

    judge: str | None = None
    metrics: Sequence[str] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    samples: int | None = None

    @classmethod
    def of(cls, dataset: Dataset | type[Dataset]) -> "Defaults":
        for key in dataset.default_options:
            if not key.startswith(("judge.", "metric.")):
                raise FactbenchError(
                    f"The dataset {dataset.name} has {key!r} in its default_options, "
                    "which take judge.KEY and metric.NAME.KEY only."
                )
        metrics, given = list(dataset.default_metrics), dict(dataset.default_options)
        return cls(dataset.default_judge, metrics, given, dataset.default_samples)


@dataclass(frozen=True)
class Wishes:
    """How the user asks for outputs to be scored. What is left empty is the dataset's to decide."""

    options: Mapping[str, Any]
    metrics: Sequence[str]
    judge: str | None


@dataclass(frozen=True)
class ScoringPlan:
    """How outputs are to be scored."""

    judge: Critic | None
    metrics: list[Metric]
    #: Whether the user named the metrics.
    chosen: bool
    #: The names of the metrics that the dataset would have.
    default_metrics: Sequence[str] = ()
    #: Those of its plugins that are set up as the dataset would have them.
    at_defaults: Sequence[Plugin] = ()

    def is_default(self, plugin: Plugin) -> bool:
        return any(plugin is other for other in self.at_defaults)

    @property
    def main_metric(self) -> Metric | None:
        """That of a bare floor: the first in which higher is better, unless one ranks the board by right."""
        rising = [metric for metric in self.metrics if metric.higher_is_better]
        ranking = (m for m in rising if m.priority > 0 and m.name in self.default_metrics[:1])
        return next(ranking, rising[0] if rising else None)

    def plugins(self) -> dict[str, Plugin]:
        """By the prefix that reaches each in `--set`."""
        metrics: dict[str, Plugin] = {f"metric.{metric.name}.": metric for metric in self.metrics}
        return ({"judge.": self.judge} if self.judge else {}) | metrics


class ScoringRequest:
    """A scoring whose names and options are checked, before any data is loaded."""

    def __init__(
        self,
        registry: Registry,
        defaults: Defaults,
        settings: Settings,
        metrics: Sequence[str],
        judge: str | Critic | None,
    ) -> None:
        self._registry, self._defaults, self._settings = registry, defaults, settings
        self._usual = Settings(defaults.options)
        self._chosen = bool(metrics)
        self._default_metrics = defaults.metrics or usual_metrics(registry)
        names = metrics or self._default_metrics
        for name in settings.metrics:
            registry.find(Metric, name)
            if name not in names:
                raise UsageError(
                    f"--set metric.{name} has no effect, as {name} is not computed. Add --metric {name}."
                )
        self._metrics = list(map(self._metric, dict.fromkeys(names)))
        judge = judge or defaults.judge
        self._named_judge = self._critic(judge) if isinstance(judge, str) else judge

    def applied_to(
        self,
        examples: Sequence[Example],
        samples: int,
        splits: Callable[[], Splits],
        *,
        check_judge: bool = True,
    ) -> ScoringPlan:
        """Metrics that do not apply are refused if the user named them, and otherwise left out."""
        judge = self._named_judge or self._fittest_judge(examples, splits)
        if judge and check_judge:  # any metric may ask it for verdicts
            check_needs(judge, splits, examples, self._registry)
        kept, left_out = [], defaultdict(list)
        for metric in self._metrics:
            if samples < metric.minimum_samples:
                lack, tell = f"{metric.minimum_samples} samples or more per input, not {samples}", False
            elif no_records := lacking({"records"} & {*metric.needs}, examples):
                lack, tell = no_records, bool(self._defaults.metrics)
            elif "relations" in metric.needs and not (judge and judge.finds_relations):
                lack = self._lack_of_relations(judge, examples, splits)
                tell = bool(self._defaults.metrics) or not self._named_judge
            else:
                lack = lacking(metric.needs, examples) or ""
                # Most files have no references, and nobody asked for the metrics that need them.
                tell = bool(self._defaults.metrics) or lack != lacking(["references"], examples)
            if not lack:
                kept.append(metric)
            elif self._chosen:
                raise UsageError(f"The metric {metric.name} needs {lack}.")
            elif tell:
                left_out[lack].append(metric.name)
        for lack, names in left_out.items():
            Reporter().warn(f"Leaving out {', '.join(names)}: {'each' if names[1:] else 'it'} needs {lack}.")
        if not kept:
            raise UsageError("None of the dataset's default metrics applies here. Name one with --metric.")
        at_defaults: list[Plugin] = [
            metric
            for metric in kept
            if _is_set_to(metric, self._usual.metrics.get(metric.name, {}))
            and (not metric.compares_samples or self._defaults.samples in (None, samples))
        ]
        if judge and self._is_default_judge(judge, examples):
            at_defaults.append(judge)
        return ScoringPlan(judge, kept, self._chosen, self._default_metrics, at_defaults)

    def _is_default_judge(self, judge: Critic, examples: Sequence[Example]) -> bool:
        if self._defaults.judge:
            return judge.name == self._defaults.judge and _is_set_to(judge, self._usual.judge)
        fitting = (c.name for c in _neediest_first(self._registry) if not lacking(c.needs, examples))
        return (not self._named_judge or judge.name == next(fitting, None)) and _is_set_to(judge, {})

    def _metric(self, name: str) -> Metric:
        given = self._usual.metrics.get(name, {}) | self._settings.metrics.get(name, {})
        return options.create(self._registry.find(Metric, name), given, prefix=f"metric.{name}.")

    def _critic(self, name: str) -> Critic:
        given = (self._usual.judge if name == self._defaults.judge else {}) | self._settings.judge
        critics = (offer.plugin for offer in self._registry.offers(Critic))
        return options.create_judge(self._registry.find(Critic, name), given, critics)

    def _fittest_judge(self, examples: Sequence[Example], splits: Callable[[], Splits]) -> Critic | None:
        """The critic that needs most of what the dataset has is the one made for it."""
        for critic in _neediest_first(self._registry):
            if not unmet(critic.needs, splits, examples):
                return self._critic(critic.name)
        return None

    def _lack_of_relations(
        self, judge: Critic | None, examples: Sequence[Example], splits: Callable[[], Splits]
    ) -> str:
        lack = "a judge that finds relations" + (f", which {judge.name} does not" if judge else "")
        able = [offer.plugin for offer in self._registry.offers(Critic) if offer.plugin.finds_relations]
        if not able:
            return f"{lack}. No installed critic does"
        # A critic that was passed over says why. Finding that out is not worth loading a dataset otherwise.
        for critic in () if self._named_judge else able:
            if critic.is_default and (why := unmet(critic.needs, splits, examples)):
                others = " or ".join(other.name for other in able if other is not critic)
                way_out = f". Or use --judge {others}" if others else ""
                return f"{lack}. The critic {critic.name} does, but needs {why}{way_out}"
        return f"{lack}. Use --judge {' or '.join(critic.name for critic in able)}"


def usual_metrics(registry: Registry) -> list[str]:
    """Those of a dataset that names none."""
    return [metric.name for metric in _offered(registry, Metric)]


def _is_set_to(plugin: Plugin, given: Mapping[str, Any]) -> bool:
    usual = json.loads(json.dumps(options.defaults(type(plugin)) | dict(given)))
    return options.values(plugin, without=("speed",)).items() <= usual.items()


def _neediest_first(registry: Registry) -> list[type[Critic]]:
    return sorted(_offered(registry, Critic), key=lambda critic: -len(critic.needs))


def _offered(registry: Registry, kind: type[Plugin]) -> list[type[Any]]:
    """The harness's own first, so that installing a plugin never changes the sort order of a board."""
    offers = sorted(
        registry.offers(kind),
        key=lambda offer: (offer.package != "factbench", -getattr(offer.plugin, "priority", 0)),
    )
    return [offer.plugin for offer in offers if offer.plugin.is_default]
