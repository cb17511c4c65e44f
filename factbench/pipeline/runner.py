"""A stored run on its way through the stages. Each stage's result is kept as soon as it exists."""

import shlex
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from factbench.data.file_dataset import FileDataset
from factbench.pipeline import diagnostics, provenance
from factbench.pipeline.generation import generate_parts
from factbench.pipeline.plugin_context import PluginContext, Services
from factbench.pipeline.reranking import Reranker, Reranking
from factbench.pipeline.resuming import kept_outputs
from factbench.pipeline.scoring import NothingScored, Scorer
from factbench.pipeline.scoring_plan import ScoringPlan
from factbench.pipeline.training import fit_or_load, learns
from factbench.plugin.contract import Generator, Metric, Plugin
from factbench.plugin.hashing import outputs_hash
from factbench.plugin.identity.method import Method
from factbench.plugin.identity.plugin import Identity
from factbench.plugin.values import Example
from factbench.plugin.verdict_json import as_json
from factbench.store import DONE, FAILED, INTERRUPTED, Database, Run
from factbench.store.recording import Recorder
from factbench.support.errors import FactbenchError, Outage, RunFailed, describe
from factbench.support.text import counted, one_line, storable

Outputs = list[tuple[str, ...]]


class Runner:
    def __init__(self, run: Run, recorder: Recorder, services: Services, examples: Sequence[Example]) -> None:
        self._run, self._recorder, self._services, self._examples = run, recorder, services, examples
        self._journal = services.journal
        self._journal.warnings += run.warnings
        self._provenance: dict[str, Any] = dict(run.provenance)
        self._suspects: list[list[int]] = list(run.suspects)
        self._doing, self._way_out = "The run", ""

    @contextmanager
    def recorded(self, plugins: Sequence[Plugin]) -> Iterator[None]:
        """Leave the run done, failed or interrupted. A run that was done stays so if rescoring fails."""
        status, message = DONE, None
        try:
            with _sigterm_as_interrupt():
                yield
        except KeyboardInterrupt:
            status = INTERRUPTED
            self._journal.reporter.say(f"Run {self._run.id} was interrupted. It keeps what it had produced.")
            raise
        except (Exception, SystemExit) as error:
            status, message = FAILED, describe(error)
            if isinstance(error, Outage):
                self._provenance["outage"] = True
            if not isinstance(error, FactbenchError):
                message = f"{self._doing} crashed: {message}"
            raise RunFailed(message, self._run.id, self._way_out) from error
        finally:
            try:
                self._finish(plugins, *((DONE, None) if self._run.status == DONE else (status, message)))
            finally:
                self._recorder.stop()

    def check_for_leaks(self) -> None:
        splits = self._services.splits()
        shared, sources = splits.sources_also_in_train(self._examples)
        self._provenance["data"] = {
            "training_hash": splits.training_hash,
            "training_examples": len(splits.train),
            "evaluation_sources_in_training": shared,
        }
        if self._run.split == splits.dataset.train_split:
            self._journal.warn("These scores are on the training split. Report them on a test split.")
            return
        is_own, is_slight = isinstance(splits.dataset, FileDataset), 100 * shared < sources
        if shared and (is_own or not is_slight):  # nobody can mend a public corpus's few repeats
            share = "under 1%" if is_slight else f"{shared / sources:.0%}"
            way_out = (
                "Remove what the two splits share from one of them."
                if is_own
                else "Compare only systems that were trained on this same split."
            )
            self._journal.warn(
                f"{shared:,} of {counted(sources, 'evaluation source')} ({share}) "
                f"{'is' if shared == 1 else 'are'} also in the training split. {way_out}"
            )

    def produce(self, system: Generator, reranking: Reranking | None) -> Outputs:
        self._doing = f"The system {system.name}"
        context = PluginContext(self._services, system, self._run.seed or 0)
        changed = [key for key in self._run.settings["set"] if "." not in key]
        method = Method(Identity.of(system, context), self._run.samples, changed)
        reranker = Reranker(reranking, self._services) if reranking else None
        if reranker:
            method = replace(method, reranker=reranker.identity, candidates=reranker.candidates)
        self._provenance |= {"system": method.recipe, "critics_used": context.traces.critics, "model": None}
        if learns(system):
            if (
                self._services.splits().validation
                and self._run.split == self._services.splits().dataset.validation_split
            ):
                self._journal.warn("The system may have tuned on this split. Report its scores on another.")
            with self._journal.stage("training"):
                self._provenance["model"] = fit_or_load(system, context)

        def record_configuration() -> None:
            data = self._services.splits().training_hash if learns(system) else context.trained_on
            now = replace(method, system=replace(method.system, trained_on=data), guides=context.guides)
            self._provenance |= {"dependencies": context.traces.dependencies, "read_train": bool(data)}
            self._recorder.update(
                configuration=now.configuration, method=now.as_json(), provenance=self._provenance
            )

        record_configuration()
        with self._journal.stage("generating"):
            outputs = self._generate(system, reranker, context)
        if reranker:  # only now, or the checkpoint would pass them on to runs without a reranker
            context.traces.critics += reranker.critics
        if system.keeps_answers:
            self._provenance["answers"] = outputs_hash(self._examples, outputs)
        record_configuration()  # generating may have drawn on more
        return outputs

    def _generate(self, system: Generator, reranker: Reranker | None, context: PluginContext) -> Outputs:
        outputs = kept_outputs(self._recorder.database, self._run.id, self._examples)
        if outputs:
            self._journal.reporter.say(f"Going on after {len(outputs):,} examples of an interrupted run.")
            self._set_resumable(True)
            self._recorder.add_outputs(0, self._examples[: len(outputs)], outputs)
        left, effects = self._examples[len(outputs) :], context.effects
        counts_its_parts = bool(reranker) or type(system).finish is not Generator.finish
        generate = reranker.generate_parts if reranker else generate_parts
        for examples, texts in generate(system, left, context) if left else ():
            self._set_resumable(context.effects == effects and not counts_its_parts)
            self._recorder.add_outputs(len(outputs), examples, texts)
            outputs += texts
        return outputs

    def _set_resumable(self, is_resumable: bool) -> None:
        """Outputs can be taken over only if they are all that generating has left behind."""
        if self._provenance.get("resumable") != is_resumable:
            self._provenance["resumable"] = is_resumable
            self._recorder.update(provenance=self._provenance)

    def assess(self, outputs: Outputs, scoring_plan: ScoringPlan) -> None:
        """A metric that fails costs no other score."""
        self._doing, metrics = "Scoring", scoring_plan.metrics
        scorer = Scorer(self._services, self._examples, outputs, self._provenance.get("critics_used", ()))
        for symptom in diagnostics.examine(scorer.predictions):
            self._journal.warn(symptom.message, symptom.is_of_the_data)
            self._show(symptom.suspects, outputs)
        failures: dict[str, tuple[Exception, list[str]]] = {}
        try:
            for metric in metrics:
                try:
                    self._score(scorer, metric, scoring_plan, outputs)
                except NothingScored as nothing:
                    self._journal.warn(str(nothing))
                except Exception as error:
                    failures.setdefault(describe(error), (error, []))[1].append(metric.name)
        finally:
            self._keep_verdicts(scorer)
        if failures:
            reasons = " ".join(
                f"No {', '.join(names)}: {why.rstrip('.')}." for why, (_, names) in failures.items()
            )
            # Not stored, as the run has another id in any database that it is copied to.
            self._way_out = f"Once this is mended, use `{self._rescore_command(metrics)}`."
            first, _ = next(iter(failures.values()))
            raise FactbenchError(f"{reasons} The outputs and other scores are kept.") from first

    def _rescore_command(self, metrics: Sequence[Metric]) -> str:
        words = ["factbench", "rescore", str(self._run.id)]
        for file in self._services.registry.files([*metrics, *filter(None, [self._services.critic])]):
            words += ["--plugin", file]
        if (path := self._recorder.database.path) != Database().path:
            words += ["--db", path.name if path.parent == Path.cwd() else str(path)]
        return shlex.join(words)

    def _score(self, scorer: Scorer, metric: Metric, scoring_plan: ScoringPlan, outputs: Outputs) -> None:
        with self._journal.stage(metric.name):
            score = scorer.score(metric, scoring_plan)
        if doubt := metric.doubt(score.value):
            score.warnings.append(doubt)
            self._journal.say_once(doubt)
            self._show([[position, 0] for position in range(len(outputs))][: diagnostics.SHOWN], outputs)
        self._recorder.add_score(score)

    def _show(self, suspects: list[list[int]], outputs: Outputs) -> None:
        if self._suspects:
            return
        self._suspects = suspects
        for position, sample in suspects:
            text = outputs[position][sample]
            self._journal.reporter.say(
                f'  output for {self._examples[position].id}: "{one_line(text[:200])}"'
            )

    def _keep_verdicts(self, scorer: Scorer) -> None:
        judge = self._services.judge
        if judge is None or not judge.signature:
            return
        rows = [[judge.known(p.input, text) for text in p.outputs] for p in scorer.predictions]
        given = {n: [v and as_json(v) for v in row] for n, row in enumerate(rows) if any(row)}
        self._recorder.add_verdicts(judge.signature, given)
        self._provenance["judge"] = judge.signature

    def _finish(self, plugins: Sequence[Plugin], status: str, message: str | None) -> None:
        journal, record = self._journal, self._provenance
        journal.write_curves()
        this_time = {
            "versions": provenance.library_versions() | self._services.registry.versions(plugins),
            "hardware": provenance.hardware(self._services.device.description),
            "seconds": journal.seconds,
            "notes": journal.notes,
        }
        if files := self._services.registry.files(plugins):
            record.setdefault("plugin_files", files)
        # Rescoring must not overwrite how the outputs were made.
        record |= {"rescored": this_time} if "versions" in record else this_time
        self._recorder.update(
            status=status,
            error=message and storable(message),
            provenance=record,
            warnings=journal.warnings,
            suspects=self._suspects,
        )


@contextmanager
def _sigterm_as_interrupt() -> Iterator[None]:
    """Schedulers stop jobs with SIGTERM."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
