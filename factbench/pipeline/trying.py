"""Trying a run's system on a text of one's own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypedDict

from factbench.data.readers.tables import FORM, read_records
from factbench.data.splits import StrPath
from factbench.data.table_text import table_text
from factbench.pipeline import provenance
from factbench.pipeline.generation import generate_parts
from factbench.pipeline.journal import Journal
from factbench.pipeline.place import Place
from factbench.pipeline.plugin_context import PluginContext, Services
from factbench.pipeline.replaying import Replay
from factbench.pipeline.reranking import Reranker
from factbench.pipeline.settings import Settings, checked_samples
from factbench.pipeline.training import is_saved, learns, load_checkpoint
from factbench.plugin import options as plugin_options
from factbench.plugin.contract import Generator
from factbench.plugin.hashing import source_hash
from factbench.plugin.identity.code import code_hashes
from factbench.plugin.values import Example
from factbench.store import Run, queries
from factbench.support.errors import FactbenchError, UsageError
from factbench.support.progress import Reporter


class Generated(TypedDict):
    """What a run's system wrote for one source."""

    #: The run's.
    id: int
    system: str
    source: str
    outputs: list[str]


def generate(
    run: int | str,
    text: str | Sequence[Any],
    samples: int | None,
    options: Mapping[str, Any],
    dataset: StrPath | None,
    place: Place,
) -> Generated:
    registry = place.registry
    samples = checked_samples(samples)
    with place.database.reading() as session:
        stored = queries.find_run(session, run)
    if "outputs" in stored.settings:
        raise FactbenchError(f"Run {stored.id} scored a file of outputs, so it has no system to ask.")
    asked, replay = stored.settings, Replay(stored, registry, options)
    Settings(options)  # which refuses a malformed key
    replay.need_no_object("system", "Call it yourself, or make a new run on your text.")
    plugin = registry.find(Generator, stored.system)
    system = plugin_options.create(plugin, replay.options(plugin, "", asked["options"]))
    if system.sees_references:
        raise FactbenchError(f"{system.name} answers with references, and your text has none.")
    example = _example(text, system)
    reranking = replay.reranking()
    splits = cache(lambda: replay.dataset(dataset, asked["set"], place.data_dir))
    judge = replay.judge(asked["options"])
    services = Services(registry, Journal(Reporter()), place.device, stored.samples, splits, judge)
    context = PluginContext(services, system, stored.seed or 0)
    _restore(system, stored, context, replay.is_own)
    context.samples_asked = samples or stored.samples
    if reranking:
        reranking.check_samples(context.samples_asked)
    write = Reranker(reranking, services).generate_parts if reranking else generate_parts
    [(_, [outputs])] = write(system, [example], context)
    return {"id": stored.id, "system": stored.system, "source": example.source, "outputs": list(outputs)}


def _restore(system: Generator, run: Run, context: PluginContext, is_own: bool) -> None:
    """As the run had it. New code never gets old weights."""
    recipe, again = run.provenance.get("system", {}), f"Train it with: {provenance.command(run)}"
    is_changed = bool(recipe) and (
        recipe["code"] not in code_hashes(type(system)) or recipe["version"] != system.version
    )
    if is_saved(system):
        if is_changed:
            raise FactbenchError(
                f"The code of {system.name} has changed since run {run.id} trained it. {again}"
            )
        key, model = run.provenance.get("notes", {}).get("checkpoint", ""), run.provenance.get("model")
        # Another's run gets no model of ours but the very one that it was made with.
        if not load_checkpoint(system, context, key, only=None if is_own else model):
            raise FactbenchError(f"The model of run {run.id} is not cached. {again}")
        return
    if is_changed:
        Reporter().warn(
            f"The code of {system.name} has changed since run {run.id}. This is what it writes now."
        )
    if learns(system):
        system.fit(context.train, context.validation, context)


def _example(given: str | Sequence[Any], system: Generator) -> Example:
    if "records" in system.needs:
        if isinstance(given, str) and not given.lstrip().startswith("["):
            raise UsageError(
                f"{system.name} writes from a table, not from plain text. Give {FORM}. "
                "`factbench inputs` prints a dataset's tables as `records`."
            )
        try:
            records = read_records(given, "The table")
        except FactbenchError as error:
            raise UsageError(str(error)) from error
        if not records:
            raise UsageError(f"The table has no records. Give {FORM}.")
        example = Example("", table_text(records), records=records)
    elif isinstance(given, str) and given.strip():
        example = Example.of("", given)
    else:
        raise UsageError("The text is empty, or is no string. Give one source to generate from.")
    return replace(example, id=source_hash(example))
