"""Making and scoring runs."""

from collections.abc import Mapping, Sequence
from typing import Any

from factbench.data.given import DatasetLike, dataset_named
from factbench.data.readers.objects import Table, in_order_of
from factbench.data.splits import StrPath
from factbench.pipeline import given_outputs, logs, rescoring, running
from factbench.pipeline.gates import Ceilings, Floors, Gates, Limit
from factbench.pipeline.place import Place
from factbench.pipeline.run_plan import Request
from factbench.pipeline.scoring_plan import Wishes
from factbench.plugin.objects import CriticLike, MetricLike, Objects, SystemLike
from factbench.plugin.options import DEFAULT_PRESET
from factbench.render.gate_wording import failure_in_words, reasons_of, worst_in_words
from factbench.render.notebook import displayed
from factbench.results.announcing import announced
from factbench.results.gating import failure_of
from factbench.results.logs import scored_log
from factbench.results.types import RunSummary, ScoredLog
from factbench.support.errors import GateFailed, RunFailed

Options = Mapping[str, Any] | None


def run(
    system: SystemLike,
    dataset: DatasetLike,
    *,
    preset: str = DEFAULT_PRESET,
    options: Options = None,
    metrics: Sequence[MetricLike] = (),
    judge: CriticLike | None = None,
    rerank: CriticLike | None = None,
    candidates: int | None = None,
    split: str | None = None,
    limit: int | None = None,
    samples: int | None = None,
    seed: int = 1,
    fail_under: Floors = None,
    fail_over: Ceilings = None,
    device: str = "auto",
    data_dir: StrPath | None = None,
    db: StrPath | None = None,
) -> RunSummary:
    """Train a system if need be, generate, score, and record the run.

    A system that is a function is called once for each sample. factbench does not seed it. A plugin without a
    `name` takes its class's. An instance that learns is copied, so training leaves yours as it was.

    The hash of such code covers its instructions, and the functions, variables and objects that it uses. It
    leaves out environment variables, the content of files, and what the call itself changes.
    `importlib.reload` is noticed, but an edit of an installed plugin needs a restart of Python. An object
    that cannot be looked into, such as a server's client, counts as the same only within one process. Another
    version of Python also makes other code.

    Args:
        system: A name, a `Generator` class or instance, or a function from a source's text to an output.
        dataset: A name, a file or folder, a `Dataset`, a list of dicts, a DataFrame, or a dict of splits.
        preset: `quick`, `standard` or `paper`.
        options: The `--set` values, such as `{"kl_target": 4, "judge.model": "..."}`.
        metrics: Names, `Metric` classes or instances. They replace the dataset's.
        judge: The critic that checks outputs against sources: a name, a class or an instance.
        rerank: A critic that picks each output from `candidates` texts.
        candidates: The texts written for each output, with `rerank`.
        split: The split to evaluate on; by default the dataset's.
        limit: Evaluate a fixed subset of this many sources; 0 for all.
        samples: Outputs per input.
        seed: Fixes training and sampling.
        fail_under: A floor, or floors by metric. A lower score raises `FactbenchError`, and the run is kept.
        fail_over: Ceilings by metric, such as `{"hallucination_rate": 10}`.
        device: `cpu`, `cuda`, `cuda:1` or `mps`; by default the fastest.
        data_dir: A folder with a subfolder per dataset, used before any download.
        db: The database.
    """
    with Objects(options) as objects:
        names = objects.system(system), dataset_named(dataset, objects)
        picker, wishes = objects.critic(rerank, "rerank."), _wishes(objects, metrics, judge)
        request = Request(
            *names,
            preset,
            wishes.options,
            wishes.metrics,
            wishes.judge,
            picker,
            candidates,
            split,
            limit,
            samples,
        )
        place = Place.of(device, data_dir, db, objects.registry)
        return _concluded(place, *running.run_system(request, seed, Gates(fail_under, fail_over), place))


def score(
    dataset: DatasetLike,
    outputs: StrPath | Table,
    name: str,
    *,
    options: Options = None,
    metrics: Sequence[MetricLike] = (),
    judge: CriticLike | None = None,
    split: str | None = None,
    limit: int | None = None,
    seed: int | None = None,
    encoding: str | None = None,
    output_column: str | None = None,
    fail_under: Floors = None,
    fail_over: Ceilings = None,
    device: str = "auto",
    data_dir: StrPath | None = None,
    db: StrPath | None = None,
) -> RunSummary:
    """Score outputs that another program wrote, and record them as a run. Other arguments are as in `run`.

    In a list of outputs, `None` is an empty one, and a list is several samples. Outputs that kept the index
    of your DataFrame are matched by it. A pandas index is read as a column only if it has a name.

    Args:
        outputs: A file, a list of texts in the dataset's order, or a table with the columns id and output.
        name: The name on the leaderboard. Of a table with several systems, it picks the rows.
        seed: The seed that made the outputs. A name's seeds share a row.
        encoding: That of the outputs, and of a dataset that is not JSON, unless `dataset.encoding` is set.
        output_column: A table's column of texts, if not `output`.
    """
    with Objects(options) as objects:
        named, wishes = dataset_named(dataset, objects), _wishes(objects, metrics, judge)
        place = Place.of(device, data_dir, db, objects.registry)
        given = given_outputs.GivenOutputs(in_order_of(dataset, outputs), name, seed, encoding, output_column)
        gates = Gates(fail_under, fail_over)
        return _concluded(place, *given_outputs.score(given, named, split, limit, wishes, gates, place))


def score_log(
    log: StrPath | Table,
    *,
    name: str | None = None,
    options: Options = None,
    metrics: Sequence[MetricLike] = (),
    judge: CriticLike | None = None,
    limit: int | None = None,
    seed: int | None = None,
    fail_under: Floors = None,
    fail_over: Ceilings = None,
    device: str = "auto",
    db: StrPath | None = None,
) -> ScoredLog:
    """Score a table of sources, questions and outputs, with a run for each system. The rest is as in `score`.

    Every run is recorded before a gate raises `FactbenchError`.

    Args:
        log: A file, a list of dicts or a DataFrame. Its column `system` or `model` tells systems apart.
        name: Picks one of several systems, or names the only one. By default that is named after the file.
        options: The `--set` values. Columns are named as in `{"dataset.output_column": "reply"}`.
    """
    with Objects(options) as objects:
        wishes, place = _wishes(objects, metrics, judge), Place.of(device, None, db, objects.registry)
        made = logs.score_log(
            logs.GivenLog(log, name, seed, limit), wishes, Gates(fail_under, fail_over), place
        )
        result = displayed(scored_log(made, place))
    failures = (failure_of(place.database, run_id, made.limits) for run_id in made.ids)
    if told := [failure_in_words(failure) for failure in failures if failure]:
        raise GateFailed("\n".join(told), result)
    return result


def rescore(
    run: int | str,
    *,
    options: Options = None,
    metrics: Sequence[MetricLike] = (),
    judge: CriticLike | None = None,
    dataset: DatasetLike | None = None,
    device: str = "auto",
    data_dir: StrPath | None = None,
    db: StrPath | None = None,
) -> RunSummary:
    """Score a run's stored outputs again. Other arguments are as in `run`.

    Scores with another signature are kept beside the new ones.

    Args:
        run: An id, `last`, or a system's name for its newest run.
        dataset: Where the run's dataset is, for a judge or metric that learns from it.
    """
    with Objects(options) as objects:
        named = None if dataset is None else dataset_named(dataset, objects)
        place = Place.of(device, data_dir, db, objects.registry)
        run_id = rescoring.rescore(run, _wishes(objects, metrics, judge), named, place)
        return displayed(announced(place.database, run_id, is_new=False))


def _wishes(objects: Objects, metrics: Sequence[MetricLike], judge: CriticLike | None) -> Wishes:
    """It comes last, as each object adds its own options."""
    names, critic = objects.metrics(metrics), objects.critic(judge)
    return Wishes(objects.options, names, critic)


def _concluded(place: Place, run_id: int, limits: Sequence[Limit]) -> RunSummary:
    summary = announced(place.database, run_id)
    if failure := failure_of(place.database, run_id, limits):
        raise RunFailed(f"It is recorded, but {reasons_of(failure)}.", run_id, more=worst_in_words(failure))
    return displayed(summary)
