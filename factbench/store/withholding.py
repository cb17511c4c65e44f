"""A run and its scores as they may be published: without prompts, paths, secrets or group names."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy.orm.attributes import set_committed_value

from factbench.plugin.contract import Dataset
from factbench.plugin.privacy import (
    file_name,
    public_message,
    public_note,
    public_signature,
    public_value,
    public_values,
)
from factbench.plugin.registry import installed
from factbench.store.models import Run, Score

Json = Mapping[str, Any]
_OF_A_RUN = ("settings", "provenance", "method", "warnings")
_OF_A_SCORE = ("signature", "warnings", "slices")


def public_run(run: Json) -> dict[str, Any]:
    """New values for some of its columns. The error goes, since a plugin's may quote an example."""
    return {
        "settings": _settings(run["settings"]),
        "provenance": _provenance(run["provenance"]),
        "method": run["method"] and _method(run["method"]),
        "warnings": _warnings(run["warnings"], run["settings"]),
        "error": None,
        "suspects": [],
    }


def public_score(score: Json, settings: Json) -> dict[str, Any]:
    return {
        "signature": public_signature(score["signature"]),
        "warnings": _warnings(score["warnings"], settings),
        "slices": _slices(score["slices"], settings),
    }


def has_public_groups(settings: Json) -> bool:
    """Whether the run is on one of factbench's own datasets. Any other's groups may name a customer."""
    offers = installed().offers(Dataset)
    return any(o.package == "factbench" and o.plugin.name == settings["dataset"] for o in offers)


def withhold(run: Run) -> None:
    """For as long as the run is in memory. Nothing is written."""
    scores = []
    for score in run.scores:
        values = public_score({name: getattr(score, name, None) for name in _OF_A_SCORE}, run.settings)
        if isinstance(score, Score):
            _set(score, values)
        else:  # a plain row, as `all_runs` gives it, which has no slices
            score = score._replace(signature=values["signature"], warnings=values["warnings"])
        scores.append(score)
    _set(run, public_run({name: getattr(run, name) for name in _OF_A_RUN}) | {"scores": scores})


def _set(row: object, values: Json) -> None:
    for name, value in values.items():
        set_committed_value(row, name, value)


def _slices(slices: Json | None, settings: Json) -> Json | None:
    if not slices or "group" not in slices or has_public_groups(settings):
        return slices
    return {kind: parts for kind, parts in slices.items() if kind != "group"}


def _settings(settings: Json) -> dict[str, Any]:
    public = dict(settings)
    public |= {key: file_name(settings[key]) for key in ("dataset", "outputs") if key in settings}
    public |= {key: public_values(settings[key]) for key in ("set", "options") if key in settings}
    if defaults := settings.get("dataset_defaults"):
        public["dataset_defaults"] = defaults | {"options": public_values(defaults["options"])}
    return public


def _provenance(record: Json) -> dict[str, Any]:
    public = dict(record)
    if recipe := record.get("system"):
        public["system"] = public_values(recipe) | {"code": recipe["code"]}
        if isinstance(rerank := recipe.get("rerank"), dict):
            public["system"]["rerank"] = rerank | {"critic": public_signature(rerank["critic"])}
    if "judge" in record:
        public["judge"] = public_signature(record["judge"])
    if "critics_used" in record:
        public["critics_used"] = [public_value("", critic) for critic in record["critics_used"]]
    if "dependencies" in record:
        critics = record["dependencies"].items()
        public["dependencies"] = {
            key: asked and [asked[0], public_values(asked[1])] for key, asked in critics
        }
    if "plugin_files" in record:
        public["plugin_files"] = list(map(file_name, record["plugin_files"]))
    if "notes" in record:  # a note's name may hold a model's
        notes = record["notes"].items()
        public["notes"] = {public_message(name): public_note(name, value) for name, value in notes}
    if "rescored" in record:
        public["rescored"] = _provenance(record["rescored"])
    return public


def _method(method: Json) -> dict[str, Any]:
    def public(plugin: Json) -> dict[str, Any]:
        return {**plugin, **{part: public_values(plugin[part]) for part in ("options", "revisions")}}

    return {**method, **{role: method[role] and public(method[role]) for role in ("system", "reranker")}}


def _warnings(warnings: list[str], settings: Json) -> list[str]:
    """A warning may repeat an option's value."""
    for key, value in settings.get("set", {}).items():
        if isinstance(value, str) and len(value) > 3 and (public := public_value(key, value)) != value:
            warnings = [warning.replace(value, public) for warning in warnings]
    return list(map(public_message, warnings))
