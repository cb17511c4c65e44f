import shutil

import pytest

import factbench
from benchmarks.same_code import lists
from benchmarks.same_code.cases import cases
from benchmarks.same_code.comparing import differences
from benchmarks.same_code.probe import plugins_of
from factbench.plugin.identity.code import code_hash
from helpers import DATA, ROOT, needs_data

RUN = {"case": "sentences", "outputs": [["A dog."]], "curves": {"loss": [[1, float("nan")]]}}
RUN |= {"verdicts": None, "scores": {"value": 50.0, "n": 9}}
RECORDS = {"ded": {"version": 1, "settings": {"beams": {"default": 1}}, "runs": [RUN]}}


def changed(**parts):
    return {"ded": RECORDS["ded"] | parts}


@pytest.mark.parametrize("package", lists.packages())
def test_the_present_code_of_a_built_in_package_is_listed(package):
    unlisted = {code_hash(plugin) for plugin in plugins_of(package)} - set(lists.listed(package))
    assert not unlisted, f"The code of {package} has changed. Run `make same-code`."


def test_every_built_in_plugin_has_a_probe():
    names = {plugin.name for package in lists.packages() for plugin in plugins_of(package)}
    assert {case.plugin for case in cases("models", "server")} == names


@pytest.mark.parametrize(
    ("new", "message"),
    [
        (changed(runs=[RUN | {"outputs": [["A cat."]]}]), "Other outputs on sentences"),
        (changed(runs=[RUN | {"curves": {"loss": [[1, 0.5]]}}]), "raise its `version`"),
        (changed(settings={"beams": {"default": 1, "paper": 5}}), "The option beams"),
        (changed(runs=[RUN | {"scores": {"value": 50.0, "n": 8}}]), "Other scores"),
        (changed(settings={}), "gone"),
        (changed(version=2, runs=[]), "ded has no probe"),
        (changed(version=2, runs=[{"case": "sentences", "error": "It broke."}]), "It broke."),
    ],
)
def test_a_difference_is_named(new, message):
    [found] = differences(RECORDS, new)
    assert found.startswith("ded ") and message in found


def test_what_never_pools_with_old_results_is_no_difference():
    for new in (
        changed(),
        changed(version=2, runs=[RUN | {"outputs": [["A cat."]]}]),
        changed(settings={"beams": {"default": 1}, "width": {"default": 2}}),
        changed(runs=[RUN | {"scores": {"value": 45.0, "n": 10}}]),
        {"ved": RECORDS["ded"]},
    ):
        assert not list(differences(RECORDS, new))


@pytest.mark.parametrize("written", ['("a1",)', '(\n    "a1",\n)'])
def test_a_list_is_extended_and_the_rest_of_its_module_is_kept(written):
    module = {}
    exec(lists.extended(f'EQUIVALENT_CODE = {written}\nOTHER = ("x",)\n', "b2"), module)
    assert (module["EQUIVALENT_CODE"], module["OTHER"]) == (("a1", "b2"), ("x",))


@needs_data
def test_a_sweep_counts_the_published_runs_of_listed_code_as_done(tmp_path):
    db = shutil.copy(ROOT / "results.db", tmp_path / "published.db")
    suite = ROOT / "benchmarks/verification-rl.toml"
    systems = ["seq2seq_copy", "wiseman", "gold"]
    plan = factbench.sweep(suite, systems=systems, dry_run=True, data_dir=DATA, db=db)
    published = [run for run in plan["runs"] if run["id"]]
    assert len(published) > 8 and {run["state"] for run in published} == {"done"}
