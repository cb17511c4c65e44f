"""Trying factbench, and trying a system."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from factbench import options, provenance
from factbench.api.browsing import leaderboard
from factbench.api.measuring import run as make_run
from factbench.errors import FactbenchError, UsageError
from factbench.generation import generate_parts
from factbench.hashing import source_hash
from factbench.interfaces import Critic, Dataset, Generator
from factbench.journal import Journal
from factbench.planning import Settings, checked_samples
from factbench.readers.tables import FORM, read_records
from factbench.records import Example
from factbench.registry import installed
from factbench.reporting import Reporter
from factbench.reranking import Reranker, Reranking
from factbench.splits import Splits, StrPath
from factbench.store import Database, queries
from factbench.table_text import table_text
from factbench.training import is_saved, learns, load_checkpoint
from factbench.workbench import Device, PluginContext, Workbench


def demo(*, device: str = "auto", db: StrPath | None = None) -> list[dict[str, Any]]:
    """Run a few systems on built-in synthetic data, and return their leaderboard."""
    boards = []
    for dataset in (offer.plugin for offer in installed().offers(Dataset) if offer.package == "factbench"):
        made = set()
        for number, (system, given) in enumerate(dataset.demo_systems.items(), 1):
            Reporter().say(f"{system} on {dataset.name} ({number} of {len(dataset.demo_systems)})", "bold")
            made.add(make_run(system, dataset.name, options=given, device=device, db=db)["id"])
        if made:
            every = leaderboard(dataset.name, db=db)
            boards += [board for board in every if any(made & set(row["runs"]) for row in board["rows"])]
    return boards


def generate(
    run: int | str,
    text: str | Sequence[Any],
    *,
    samples: int | None = None,
    device: str = "auto",
    data_dir: StrPath | None = None,
    db: StrPath | None = None,
) -> dict[str, Any]:
    """What a run's system writes for a source of your own. Nothing is stored.

    A system that needs records takes a table: a list of [entity, type, value], or the same as JSON.
    """
    registry = installed()
    samples = checked_samples(samples)
    with Database(db).reading() as session:
        stored = queries.find_run(session, run)
    if "outputs" in stored.settings:
        raise FactbenchError(f"Run {stored.id} scored a file of outputs, so it has no system to ask.")
    asked = stored.settings
    settings = Settings(
        {key: value for key, value in asked["options"].items() if not key.startswith("metric.")}
    )
    system = options.create(registry.find(Generator, stored.system), settings.system)
    if system.sees_references:
        raise FactbenchError(f"{system.name} answers with references, and your text has none.")
    example = _example(text, system)
    splits = cache(lambda: Splits.named(asked["dataset"], settings.dataset, registry, data_dir))
    judge = options.create(registry.find(Critic, asked["judge"]), settings.judge) if asked["judge"] else None
    bench = Workbench(registry, Journal(Reporter()), Device(device), samples or stored.samples, splits, judge)
    context = PluginContext(bench, system, stored.seed or 0)
    if is_saved(system):
        if not load_checkpoint(system, context, stored.provenance.get("notes", {}).get("checkpoint", "")):
            raise FactbenchError(
                f"The model of run {stored.id} is not cached. Train it with: {provenance.command(stored)}"
            )
    elif learns(system):
        system.fit(context.train, context.validation, context)
    rerank = asked.get("rerank") or {}
    reranking = Reranking.asked(registry, rerank.get("critic"), rerank.get("candidates"), settings)
    if reranking:
        reranking.check_samples(bench.samples)
    write = Reranker(reranking, bench).generate_parts if reranking else generate_parts
    [(_, [outputs])] = write(system, [example], context)
    return {"id": stored.id, "system": stored.system, "source": example.source, "outputs": list(outputs)}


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
        example = Example("", given)
    else:
        raise UsageError("The text is empty, or is no string. Give one source to generate from.")
    return replace(example, id=source_hash(example))
