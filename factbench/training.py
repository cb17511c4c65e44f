"""Fitting a system, or loading it from the checkpoint of an earlier run."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

from factbench import options
from factbench.cache import cache_folder, locked_folder
from factbench.errors import describe
from factbench.hashing import code_hash, digest
from factbench.interfaces import Generator
from factbench.workbench import PluginContext, Traces

# Written last, so that its presence means a whole checkpoint.
_TRACES = "traces.json"


def learns(system: Generator) -> bool:
    return type(system).fit is not Generator.fit


def is_saved(system: Generator) -> bool:
    return (
        learns(system) and type(system).save is not Generator.save and type(system).load is not Generator.load
    )


def checkpoint_key(system: Generator, context: PluginContext) -> str:
    return digest(
        [
            system.name,
            system.version,
            options.values(system, without=("results", "speed")),
            dict(system.revisions(context)),
            code_hash(type(system)),
            context.bench.splits().training_hash,
            context.seed,
        ]
    )


def fit_or_load(system: Generator, context: PluginContext) -> None:
    if not is_saved(system):
        system.fit(context.train, context.validation, context)
        return
    journal = context.bench.journal
    key = checkpoint_key(system, context)
    journal.note("checkpoint", key)
    with locked_folder("checkpoints", key, journal.reporter) as folder:
        try:
            if load_checkpoint(system, context, key):
                journal.reporter.say("Using the trained model from the cache.")
                journal.note("checkpoint_reused", True)
                return
        except Exception as error:
            journal.reporter.warn(
                f"The cached model cannot be loaded ({describe(error)}). Training it again."
            )
        _fit_and_save(system, context, folder)


def load_checkpoint(system: Generator, context: PluginContext, key: str) -> bool:
    # The key may come from an imported database, so it must not be able to name another folder.
    folder = cache_folder("checkpoints") / key
    if not (key.isalnum() and (folder / _TRACES).exists()):
        return False
    traces = Traces(**json.loads((folder / _TRACES).read_bytes()))
    system.load(folder / "model")
    context.replay(traces)
    return True


def _fit_and_save(system: Generator, context: PluginContext, folder: Path) -> None:
    system.fit(context.train, context.validation, context)
    if context.bench.device.description:
        context.note("trained_with", context.bench.device.description)
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "model").mkdir(parents=True)
    system.save(folder / "model")
    (folder / _TRACES).write_text(json.dumps(asdict(context.traces)))
