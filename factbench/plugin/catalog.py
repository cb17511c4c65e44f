"""What is installed, as `list` shows it."""

from typing import Any, TypedDict, cast

from factbench.plugin import options
from factbench.plugin.contract import Dataset, Metric
from factbench.plugin.definitions import docstring_of
from factbench.plugin.identity.code import code_hash
from factbench.plugin.registry import KINDS, Offer, Registry
from factbench.support.errors import unknown


class ListedOption(TypedDict):
    """One option of a plugin."""

    default: Any
    help: str


class ListedPlugin(TypedDict):
    """An installed plugin."""

    name: str
    #: The first line of its docstring.
    description: str
    #: The package or file that offers it.
    package: str
    version: int
    #: The hash of its code.
    code: str
    options: dict[str, ListedOption]
    #: By name, the options that each sets.
    presets: dict[str, dict[str, Any]]


class ListedMetric(ListedPlugin):
    """An installed metric."""

    #: None if neither direction is better.
    higher_is_better: bool | None


class ListedDataset(ListedPlugin):
    """An installed dataset, with the attributes that `factbench.Dataset` explains."""

    task: str
    licence: str
    citation: str
    splits: list[str]
    default_split: str
    default_limit: int | None
    default_samples: int
    default_metrics: list[str]


class Catalog(TypedDict, total=False):
    """What `list_plugins` returns. Its `only` leaves out the other kinds."""

    systems: list[ListedPlugin]
    critics: list[ListedPlugin]
    metrics: list[ListedMetric]
    datasets: list[ListedDataset]


def catalog(registry: Registry, only: str | None = None) -> Catalog:
    """`only` is a kind, such as "systems", or a plugin's name."""
    found = {
        f"{kind.noun}s": [_entry(offer) for offer in registry.offers(base)] for base, kind in KINDS.items()
    }
    return cast(Catalog, found if only is None else _narrowed(found, only))


def _narrowed(found: dict[str, list[ListedPlugin]], only: str) -> dict[str, list[ListedPlugin]]:
    if only in found:
        return {only: found[only]}
    named = {kind: [entry for entry in entries if entry["name"] == only] for kind, entries in found.items()}
    if not any(named.values()):
        raise unknown("kind or plugin", only, [*found, *(e["name"] for es in found.values() for e in es)])
    return {kind: entries for kind, entries in named.items() if entries}


def _entry(offer: Offer) -> ListedPlugin:
    plugin = offer.plugin
    defaults = options.defaults(plugin, options.DEFAULT_PRESET)
    entry: ListedPlugin = {
        "name": offer.plugin.name,
        "description": docstring_of(plugin).partition("\n")[0],
        "package": offer.package,
        "version": plugin.version,
        "code": code_hash(plugin),
        "options": {
            name: {"default": defaults.get(name), "help": field.metadata.get("help", "")}
            for name, field in options.fields(offer.plugin).items()
        },
        "presets": {name: dict(values) for name, values in offer.plugin.presets.items()},
    }
    if issubclass(plugin, Metric):
        return ListedMetric(**entry, higher_is_better=plugin.higher_is_better)
    if issubclass(plugin, Dataset):
        return ListedDataset(
            **entry,
            task=plugin.task,
            licence=plugin.licence,
            citation=plugin.citation,
            default_split=plugin.default_split,
            default_limit=plugin.default_limit,
            default_samples=plugin.default_samples,
            splits=list(plugin.splits),
            default_metrics=list(plugin.default_metrics),
        )
    return entry
