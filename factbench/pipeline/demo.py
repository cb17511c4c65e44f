"""What the demo runs on: the datasets that name systems for it, and a made-up RAG log."""

from collections import defaultdict
from pathlib import Path

from factbench.pipeline.gates import Gates
from factbench.pipeline.place import Place
from factbench.pipeline.run_plan import Request
from factbench.pipeline.running import run_system
from factbench.plugin.contract import Dataset
from factbench.support.progress import Reporter

#: Its systems are not called v1 and v2, which `compare` might then take for the user's own.
LOG = Path(__file__).with_name("demo_log.jsonl")
#: Fewer than the dataset's own, as judging them takes much of the demo's time.
_SAMPLES = 3
#: It would judge every output a second time.
_LEFT_OUT = "factual_lift"


def demo_runs(place: Place) -> dict[str, dict[str, int]]:
    """Runs the systems that the built-in datasets name for it. Returns the ids by dataset and system."""
    made: dict[str, dict[str, int]] = defaultdict(dict)
    for dataset in (offer.plugin for offer in place.registry.offers(Dataset) if offer.package == "factbench"):
        metrics = [metric for metric in dataset.default_metrics if metric != _LEFT_OUT]
        for number, (system, given) in enumerate(dataset.demo_systems.items(), 1):
            Reporter().say(f"{system} on {dataset.name} ({number} of {len(dataset.demo_systems)})", "bold")
            request = Request(system, dataset.name, options=given, metrics=metrics, samples=_SAMPLES)
            made[dataset.name][system], _ = run_system(request, 1, Gates(), place)
    return dict(made)
