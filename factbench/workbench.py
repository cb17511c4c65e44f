"""The services behind `Context`, and a record of which of them each plugin used."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from factbench import options
from factbench.cache import locked_folder, plugin_folder
from factbench.context import Context
from factbench.errors import PluginFault
from factbench.hashing import code_hash, digest
from factbench.interfaces import Critic, Plugin
from factbench.journal import Journal
from factbench.judging import Judge
from factbench.records import Example, Input, Verdict
from factbench.registry import Registry
from factbench.signatures import fingerprint, identity
from factbench.splits import Splits
from factbench.text import storable


class Device:
    """Chosen when first needed, since choosing imports torch. A named one is checked at once."""

    def __init__(self, wanted: str) -> None:
        self._wanted = wanted
        self.description: dict[str, Any] = {}
        if wanted not in ("auto", "cpu"):
            self.name  # noqa: B018

    @cached_property
    def name(self) -> str:
        from factbench.nn.devices import choose_device, describe_device

        name = choose_device(self._wanted)
        self.description = describe_device(name)
        return name


@dataclass
class Workbench:
    """What all plugins of one command share."""

    registry: Registry
    journal: Journal
    device: Device
    samples: int
    #: A function, since stored outputs can be scored again without their dataset.
    splits: Callable[[], Splits]
    critic: Critic | None = None

    @cached_property
    def judge(self) -> Judge | None:
        return Judge(self.critic, PluginContext(self, self.critic)) if self.critic else None


@dataclass
class Traces:
    """What a plugin left through its context. A checkpoint keeps it for the runs that reuse the model."""

    critics: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: dict[str, Any] = field(default_factory=dict)
    curves: list[tuple[str, int, float]] = field(default_factory=list)
    #: By fingerprint, the name and options of each critic that it asked for; None for the run's judge.
    dependencies: dict[str, Any] = field(default_factory=dict)


class PluginContext(Context):
    def __init__(self, bench: Workbench, plugin: Plugin, seed: int = 0, warns_run: bool = True) -> None:
        self.bench, self._plugin, self._warns_run = bench, plugin, warns_run
        self.seed, self.samples = seed, bench.samples
        self.traces = Traces()
        self.used_judge = False
        #: Counts the calls whose effects would be lost if the plugin's work were taken from an earlier run.
        self.effects = 0
        self._renewed_for: list[str | None] = []
        self._read_splits = self._used_device = False

    @property
    def trained_on(self) -> str | None:
        """The hash of the training data, if the plugin has read it."""
        return self.bench.splits().training_hash[:12] if self._read_splits else None

    @property
    def arithmetic(self) -> list[Any]:
        """What about the hardware may change the plugin's numbers."""
        description = self.bench.device.description if self._used_device else {}
        return [description.get("device"), description.get("bfloat16")]

    @property
    def device(self) -> str:
        self._used_device = True
        return self.bench.device.name

    @property
    def task(self) -> str:
        return self.bench.splits().dataset.task

    @property
    def train(self) -> Sequence[Example]:
        return list(self._splits().train)  # a copy, which a plugin may shuffle

    @property
    def validation(self) -> Sequence[Example]:
        return list(self._splits().validation)

    def judge(self, inputs: Sequence[Input], texts: Sequence[str]) -> list[Verdict | None]:
        judge = self.bench.judge
        if judge is None or judge.critic is self._plugin:
            raise PluginFault(f"{self._plugin.name} needs a judge: name one with --judge.")
        verdicts = judge.verdicts(inputs, texts)
        self.used_judge = True
        self._used_critic(judge.identity)
        self.traces.dependencies[judge.fingerprint] = None
        return verdicts

    @property
    def judge_options(self) -> dict[str, Any]:
        return options.values(self.bench.critic) if self.bench.critic else {}

    def critic(self, name: str, **given: Any) -> Critic:
        critic: Critic = options.create(self.bench.registry.find(Critic, name), given)
        context = PluginContext(self.bench, critic)
        critic.prepare(context)
        self._used_critic(identity(critic, context))
        self.traces.dependencies[fingerprint(critic, context)] = [name, options.values(critic)]
        return critic

    def progress(self, description: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
        return self.bench.journal.reporter.progress(description, total)

    def record(self, curve: str, step: int, value: float) -> None:
        self.effects += 1
        self.traces.curves.append((storable(curve), int(step), float(value)))
        self.bench.journal.record(*self.traces.curves[-1])

    def note(self, name: str, value: Any) -> None:
        self.bench.journal.note(name, value)
        self.traces.notes[name] = value
        self.effects += 1

    def warn(self, message: str) -> None:
        (self.bench.journal.warn if self._warns_run else self.bench.journal.say_once)(message)
        self.effects += 1
        if message not in self.traces.warnings:
            self.traces.warnings.append(message)

    def workspace(self, *key: Any) -> AbstractContextManager[Path]:
        data, code = self._splits().training_hash, code_hash(type(self._plugin))
        whole = digest([key, data, self.seed, code, *self._renewed_for])
        return locked_folder("workspaces", whole, self.bench.journal.reporter)

    def cache_folder(self, name: str) -> Path:
        return plugin_folder(name)

    def is_current(self, traces: Traces) -> bool:
        """Whether the critics behind them are unchanged. If not, no older workspace is used either."""
        now = list(map(self._fingerprint_now, traces.dependencies.values()))
        if now != list(traces.dependencies):
            self._renewed_for = now
        return not self._renewed_for

    def replay(self, traces: Traces) -> None:
        self.traces.dependencies |= traces.dependencies
        for critic in traces.critics:
            self._used_critic(critic)
        for message in traces.warnings:
            self.warn(message)
        for name, value in traces.notes.items():
            self.note(name, value)
        for point in traces.curves:
            self.record(*point)

    def _splits(self) -> Splits:
        self._read_splits = True
        self.effects += 1
        return self.bench.splits()

    def _fingerprint_now(self, asked: Any) -> str | None:
        critic = self.bench.critic
        if asked:
            critic = options.create(self.bench.registry.find(Critic, asked[0]), asked[1])
        return fingerprint(critic, PluginContext(self.bench, critic)) if critic else None

    def _used_critic(self, name: str) -> None:
        self.effects += 1
        if name not in self.traces.critics:
            self.traces.critics.append(name)
