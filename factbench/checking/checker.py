"""A critic at work outside any run, for `check` and `audit`."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from factbench.checking.pairs import EMPTY_SOURCE, Submission, SubmissionFile
from factbench.data.given import DatasetLike, dataset_named
from factbench.data.logs import NO_PASSAGE
from factbench.data.needs import check_needs
from factbench.data.readers.objects import HeldTable, Origin, Table
from factbench.data.splits import Splits, StrPath
from factbench.pipeline.device import Device
from factbench.pipeline.journal import Journal
from factbench.pipeline.plugin_context import Services
from factbench.pipeline.settings import Settings
from factbench.plugin import options
from factbench.plugin.contract import Critic, Dataset
from factbench.plugin.objects import CriticLike, Objects
from factbench.plugin.registry import Registry
from factbench.plugin.values import Example, Verdict
from factbench.support.errors import UsageError, describe
from factbench.support.progress import Reporter

#: Stands for the table that comes with the package, wherever a file is asked for.
SAMPLE = "sample"
_MOST_REASONS = 5


class _NoDataset(Dataset):
    name = "none"
    splits = ()

    def load(self, split: str, folder: Path | None) -> list[Example]:
        return []


class Checker:
    """Names and options are checked at once; the critic is prepared when first asked."""

    def __init__(
        self,
        judge: CriticLike | None,
        given: Mapping[str, Any] | None,
        device: str,
        train_on: DatasetLike | None,
        data_dir: StrPath | None,
    ) -> None:
        for key in given or {}:
            if not key.startswith(("judge.", "dataset.")):
                raise UsageError(f"--set {key}: only a judge runs here. Write judge.KEY or dataset.KEY.")
        objects = self._objects = Objects(given)
        name, learns_from = (
            objects.critic(judge),
            None if train_on is None else dataset_named(train_on, objects),
        )
        registry, settings = objects.registry, Settings(objects.options)
        plugin = registry.find(Critic, name or _default_critic(registry))
        self._critic: Critic = options.create_judge(
            plugin, settings.judge, (o.plugin for o in registry.offers(Critic))
        )
        if "train" in plugin.needs and train_on is None:
            raise UsageError(f"The judge {plugin.name} learns from a dataset. Name one with --train-on.")
        self.file = options.create(SubmissionFile, settings.dataset, prefix="dataset.")
        splits = (
            Splits(_NoDataset())
            if learns_from is None
            else Splits.beside_a_file(learns_from, {}, registry, data_dir, settings.dataset.get("encoding"))
        )
        self.reads_tables = "records" in plugin.needs
        self.journal = Journal(Reporter())
        self._services = Services(
            registry, self.journal, Device(device), samples=1, splits=lambda: splits, critic=self._critic
        )
        assert self._services.judge
        self.judge = self._services.judge

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._objects.__exit__(*error)

    def path(self, table: StrPath | Table) -> Origin:
        if not isinstance(table, str | os.PathLike):
            return HeldTable.of(table, "The table")
        if table != SAMPLE:
            return Path(table).expanduser()
        self.journal.reporter.say("The sample is synthetic and model-labelled: it is no measure of a judge.")
        return Path(__file__).with_name("sample.csv")

    def verdicts(self, pairs: Sequence[Submission]) -> list[Verdict | None]:
        """A pair with a problem gets none. Each kind of gap is told in a warning."""
        sourced = [pair for pair in pairs if not pair.problem]
        examples = [Example(p.input.id, p.input.source, records=p.input.records) for p in sourced]
        check_needs(self._critic, self._services.splits, examples, self._services.registry)
        given = iter(self.judge.verdicts([pair.input for pair in sourced], [pair.text for pair in sourced]))
        verdicts = [None if pair.problem else next(given) for pair in pairs]

        missed: dict[str | None, list[Submission]] = defaultdict(list)
        for pair in (pair for pair, verdict in zip(pairs, verdicts, strict=True) if verdict is None):
            missed[pair.problem or self.judge.reason(pair.input, pair.text)].append(pair)
        cause = f" First error: {describe(error)}" if (error := self.judge.first_error) else ""
        self.tell("Unscored, as the source is empty", missed.pop(EMPTY_SOURCE, ()), len(pairs))
        self.tell(
            f"Unscored, as {self._critic.name} gave no verdict", missed.pop(None, ()), len(pairs), cause
        )
        reasons = sorted(missed, key=lambda reason: -len(missed[reason]))
        for reason in reasons[:_MOST_REASONS]:
            self.tell("Unscored", missed[reason], len(pairs), f" {reason}")
        rest = [pair for reason in reasons[_MOST_REASONS:] for pair in missed[reason]]
        self.tell("Unscored, for other reasons", rest, len(pairs))
        self.tell(NO_PASSAGE, [pair for pair in sourced if not pair.input.source], len(pairs))
        self.tell("Given support 0, as the text is empty", [p for p in sourced if not p.text], len(pairs))
        return verdicts

    def problem(self, pair: Submission) -> str:
        """Why a pair got no verdict."""
        reason = pair.problem or self.judge.reason(pair.input, pair.text)
        return reason or f"The judge {self._critic.name} gave no verdict on this text."

    def tell(self, what: str, pairs: Sequence[Submission], total: int, more: str = "") -> None:
        """Warn of these pairs, if there are any."""
        if pairs:
            which = f": {len(pairs):,} of {total:,} texts, first at {pairs[0].row.where}" if total > 1 else ""
            self.journal.warn(f"{what}{which}.{more}")


def _default_critic(registry: Registry) -> str:
    for offer in sorted(registry.offers(Critic), key=lambda offer: offer.package != "factbench"):
        if offer.plugin.is_default and not offer.plugin.needs:
            return offer.plugin.name
    raise UsageError("Name a critic with --judge. `factbench list critics` shows them.")
