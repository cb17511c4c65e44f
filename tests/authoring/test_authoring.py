"""What a plugin's author does: the example, a single file, a new package, and the contract's checks."""

import inspect
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import factbench
from factbench import Claim, Example, Verdict
from factbench.plugin import hookspecs
from factbench.plugin.registry import KINDS, installed
from factbench.testing import assert_conforms
from helpers import ROOT, shell

ECHO = """
import factbench

class Echo(factbench.Generator):
    name = "echo"
    def fit(self, train, validation, context): self.text = {!r}
    def save(self, folder): (folder / "text").write_text(self.text)
    def load(self, folder): self.text = (folder / "text").read_text()
    def generate(self, inputs, context): return [[self.text] * context.samples for _ in inputs]

@factbench.hookimpl
def factbench_generators(): return [Echo]
"""


@pytest.fixture(autouse=True)
def own_registry():
    yield
    installed.cache_clear()


def test_the_example_plugins_do_what_they_say(cli):
    Path("examples").mkdir()
    text = Path(shutil.copy(ROOT / "examples/plugins.py", "examples")).read_text()
    for command in re.findall(r"^    factbench (.*)", text, re.M):
        cli(*shlex.split(command))
    run = factbench.show("last")
    assert run["scores"]["number_recall"]["value"] > 95 and run["scores"]["rougeL"]["value"] > 90
    assert run["command"].endswith("--plugin examples/plugins.py")


@pytest.mark.parametrize("base", KINDS)
def test_the_manual_names_each_hook_and_all_that_its_class_has(base):
    hook = getattr(hookspecs, KINDS[base].hook).__name__
    assert f"`{hook}()`" in (ROOT / "docs/plugins.md").read_text("utf-8")
    assert not inspect.signature(getattr(hookspecs, hook)).parameters
    entry = (ROOT / "docs/api.md").read_text("utf-8").split(f"### {base.__name__}\n")[1].split("\n### ")[0]
    assert [name for name in vars(base) if not name.startswith("_") and f"`{name}" not in entry] == []


def test_an_edited_file_uses_no_stale_checkpoint(cli, data):
    for text in ("one", "two"):
        Path("echo.py").write_text(ECHO.format(text))
        cli("--plugin", "echo.py", "run", "--system", "echo", "--dataset", data, "--metric", "length")
        assert factbench.show("last")["examples"][0]["outputs"] == [text]
    assert len(factbench.leaderboard()[0]["rows"]) == 2


def test_a_file_that_cannot_be_loaded_is_named_with_its_line(cli):
    Path("bad.py").write_text("import factbench\n1 / 0\n")
    assert (
        "bad.py, line 2, failed to load: ZeroDivision" in cli("list", "--plugin", "bad.py", status=1).stderr
    )
    assert "Cannot read the plugin none.py" in cli("--plugin", "none.py", "list", status=2).stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("[Echo]", "return a list of classes"),
        ("return Echo", "return a list of classes"),
        ("return [type('B', (__import__('toys').FirstWords,), {'name': 'b', 'words': 2})]", "words in vain"),
    ],
)
def test_a_hook_s_slips_are_named(cli, change, message):
    Path("echo.py").write_text(ECHO.format("a").replace("return [Echo]", change))
    assert message in cli("plugin", "check", "echo.py", status=1).stderr


def test_new_packages_install_pass_their_tests_and_run(cli):
    kinds = ["generator", "critic", "metric", "dataset"]
    made = [cli("plugin", "new", f"My-{kind}", "--kind", kind, "--format", "json") for kind in kinds]
    folders = [f"./{package['folder']}" for package in made]
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", "site"]
    subprocess.run([*pip, *folders], check=True, capture_output=True)
    site = {"PYTHONPATH": str(Path("site").resolve())}
    tested = subprocess.run(
        [sys.executable, "-m", "pytest", *folders], capture_output=True, text=True, env=os.environ | site
    )
    assert "4 passed" in tested.stdout
    parts = ["--system", "my_generator", "--judge", "my_critic", "--dataset", "my_dataset"]
    assert shell("run", *parts, "--metric", "factual,my_metric", **site).returncode == 0
    assert factbench.show(1)["scores"]["factual"]["value"] == 100
    listed = shell("list", **site).stdout
    assert all(f"my_{kind}" in listed for kind in kinds)
    for name, message in (("My-critic", "exists"), ("nli", "already"), ("../x", "cannot name")):
        assert message in cli("plugin", "new", name, "--kind", "critic", status=2).stderr


def generator(write, **more):
    def generate(self, inputs, context):
        return [[write(self, item, n)] * context.samples for n, item in enumerate(inputs)]

    return type("Faulty", (factbench.Generator,), {"name": "faulty", "generate": generate, **more})


def plugin(base, **members):
    return type("Faulty", (base,), {"name": "faulty", **members})


def critic(verdict):
    return plugin(factbench.Critic, judge=lambda _, inputs, texts: [verdict(texts, text) for text in texts])


def metric(number, **more):
    return plugin(factbench.Metric, measure=lambda _, rows, context: list(map(number, rows)), **more)


FORGETFUL = {"fit": lambda self, *_: vars(self).update(text="learnt"), "text": "", "save": lambda *_: None}


@pytest.mark.parametrize(
    ("faulty", "message"),
    [
        (generator(lambda *_: 7), "counts and types: .* texts or None, not int"),
        (generator(lambda *_: str(random.random())), "same result twice: .*seed_for"),
        (generator(lambda _, item, n: str(n)), "batch and order: Asked in reverse order"),
        (
            generator(lambda _, item, n: item.source.encode("ascii").decode()),
            "odd text: Unicode.*test_authoring",
        ),
        (generator(lambda self, *_: self.text, **FORGETFUL), "only one of save and load"),
        (generator(lambda self, *_: self.text, **FORGETFUL, load=lambda *_: None), "After load"),
        (generator(lambda *_: "", __annotations__={"size": int}), "Put @dataclass above Faulty"),
        (generator(lambda *_: "", needs="train"), "Make it a tuple"),
        (generator(lambda *_: "", presets={"paper": {"size": 1}}), "sets size, which is no option"),
        (generator(lambda *_: "", revisions=lambda *_: {"step": 1}), "revisions must give texts"),
        (critic(lambda _, text: Verdict(1, (Claim(text, 1),))), r"must be \(start, end\)"),
        (critic(lambda *_: 0.5), "must return factbench.Verdict"),
        (critic(lambda *_: Verdict("high")), "a number from 0 to 1, not str"),
        (critic(lambda *_: Verdict(float("nan"))), "must lie in 0..1, and one is nan"),
        (critic(lambda texts, _: Verdict(1 / len(texts))), "Asked one at a time"),
        (critic(lambda _, text: Verdict(1, (Claim((0, len(text.encode())), 1),))), "Count characters"),
        (metric(lambda p: 1 / len(p.outputs[0])), "odd text: ZeroDivisionError.*empty outputs"),
        (metric(lambda p: [1, 2]), "must define reduce"),
        (metric(lambda p: 50, bounds=(0, 1)), "outside"),
        (plugin(factbench.Dataset, load=lambda *_: [Example("1", "a")] * 2), "the id '1' 2 times"),
        (plugin(factbench.Dataset, load=lambda *_: [Example("1", str(random.random()))]), "Seed or sort"),
        (
            plugin(factbench.Dataset, load=lambda *_: [Example("1", "a")], default_metrics=["blue"]),
            "mean bleu",
        ),
    ],
)
def test_each_breach_is_found_and_says_what_to_change(faulty, message):
    with pytest.raises(AssertionError, match=message):
        assert_conforms(faulty)


def test_a_remote_model_need_not_repeat_itself_and_a_heavy_import_fails(cli):
    [found] = factbench.check_plugin(generator(lambda *_: str(random.random()), is_remote=True))["plugins"]
    assert [check["outcome"] for check in found["checks"][2:5]] == ["passed", "skipped", "skipped"]
    Path("heavy.py").write_text("import nltk\n" + ECHO.format("a"))
    assert (
        "failed: light import. Importing its module loads nltk"
        in cli("plugin", "check", "heavy.py", status=1).stdout
    )
