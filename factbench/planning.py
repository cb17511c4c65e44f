"""Resolving names and options, so that a wrong call fails before any work starts."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from factbench import options
from factbench.errors import UsageError, unknown
from factbench.interfaces import Critic, Dataset, Generator, Metric, Plugin
from factbench.records import Example
from factbench.registry import Registry
from factbench.reporting import Reporter
from factbench.splits import Splits

MOST_SAMPLES = 1000
_PARTS = ("judge", "dataset", "metric")


class Settings:
    """The `--set` values, sorted by the part that each reaches."""

    def __init__(self, given: Mapping[str, Any] | None) -> None:
        self.system: dict[str, Any] = {}
        self.judge: dict[str, Any] = {}
        self.dataset: dict[str, Any] = {}
        self.metrics: dict[str, dict[str, Any]] = defaultdict(dict)
        for key, value in (given or {}).items():
            match key.split("."):
                case [name]:
                    self.system[name] = value
                case ["judge" | "dataset" as part, name]:
                    getattr(self, part)[name] = value
                case ["metric", *metric, name] if metric:
                    self.metrics[".".join(metric)][name] = value
                case [part, *_] if part not in _PARTS:
                    raise unknown("part in --set", part, _PARTS)
                case _:
                    raise UsageError(f"--set {key}: write KEY, judge.KEY, dataset.KEY or metric.NAME.KEY.")

    def refuse_system_options(self, command: str) -> None:
        for key in self.system:
            raise UsageError(
                f"--set {key}: {command} runs no system. Write judge.KEY, dataset.KEY or metric.NAME.KEY."
            )


@dataclass(frozen=True)
class Assessment:
    """How outputs are to be scored."""

    judge: Critic | None
    metrics: list[Metric]
    #: Whether the user named the metrics. Defaults that do not apply are left out instead of refused.
    chosen: bool

    @classmethod
    def plan(
        cls,
        registry: Registry,
        dataset: Dataset | None,
        settings: Settings,
        metrics: Sequence[str],
        judge: str | None,
    ) -> "Assessment":
        metrics = [metrics] if isinstance(metrics, str) else metrics
        names = metrics or (dataset and dataset.default_metrics) or _offered(registry, Metric)
        for name in settings.metrics:
            registry.find(Metric, name)
            if name not in names:
                raise UsageError(
                    f"--set metric.{name} has no effect, as {name} is not computed. Add --metric {name}."
                )
        planned = [
            options.create(
                registry.find(Metric, name), settings.metrics.get(name, {}), prefix=f"metric.{name}."
            )
            for name in dict.fromkeys(names)
        ]
        judge = judge or (dataset.default_judge if dataset else None) or _default_judge(registry)
        critic = (
            options.create(registry.find(Critic, judge), settings.judge, prefix="judge.") if judge else None
        )
        return cls(critic, planned, bool(metrics))

    def applicable(self, examples: Sequence[Example], samples: int) -> "Assessment":
        kept, without_references = [], []
        for metric in self.metrics:
            lack = _lacking(metric.needs, examples)
            if samples < metric.minimum_samples:
                lack = f"{metric.minimum_samples} samples or more per input, not {samples}"
            if lack is None:
                kept.append(metric)
            elif self.chosen:
                raise UsageError(f"The metric {metric.name} needs {lack}.")
            elif _lacking({"references"} & {*metric.needs}, examples):
                without_references.append(metric.name)
        if without_references:
            lack = _lacking(["references"], examples)
            Reporter().warn(f"Leaving out {', '.join(without_references)}: each needs {lack}.")
        if not kept:
            raise UsageError("None of the dataset's default metrics applies here. Name one with --metric.")
        return Assessment(self.judge, kept, self.chosen)

    def plugins(self) -> dict[str, Plugin]:
        """By the prefix that reaches each in `--set`."""
        metrics: dict[str, Plugin] = {f"metric.{metric.name}.": metric for metric in self.metrics}
        return ({"judge.": self.judge} if self.judge else {}) | metrics


def plan_system(registry: Registry, name: str, settings: Settings, preset: str) -> Generator:
    plugin = registry.find(Generator, name)
    if preset not in (*options.PRESETS, *plugin.presets):
        raise unknown("preset", preset, {*options.PRESETS, *plugin.presets})
    return options.create(plugin, settings.system, preset)


def check_needs(system: Generator, splits: Splits, examples: Sequence[Example]) -> None:
    if "train" in system.needs:
        if not splits.has_train:
            raise UsageError(
                f"{system.name} needs a training split, and {splits.dataset.name} has none. "
                "Give a folder with files such as train.jsonl and test.jsonl."
            )
        examples = splits.train
    if lack := _lacking(system.needs, examples):
        raise UsageError(f"The system {system.name} needs {lack}.")


def checked_samples(samples: int | None) -> int | None:
    return None if samples is None else options.whole_number("--samples", samples, 1, MOST_SAMPLES)


def checked_seed(seed: int) -> int:
    return options.whole_number("--seed", seed, 0)


def _lacking(needs: Collection[str], examples: Sequence[Example]) -> str | None:
    for need, attribute in (("references", "references"), ("labels", "labelled"), ("records", "records")):
        if need in needs and not any(getattr(example, attribute) for example in examples):
            way_out = {"references": "--reference-column", "labels": "--label-column"}.get(need)
            return f"{need}, and these examples have none" + (
                f" (for your own file, see {way_out})" if way_out else ""
            )
    return None


def _offered(registry: Registry, kind: type[Plugin]) -> list[str]:
    """The harness's own first, so that installing a plugin never changes the sort order of a board."""
    offers = sorted(registry.offers(kind), key=lambda offer: offer.package != "factbench")
    return [offer.plugin.name for offer in offers if offer.plugin.is_default]


def _default_judge(registry: Registry) -> str | None:
    return next(iter(_offered(registry, Critic)), None)
