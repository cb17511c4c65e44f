"""The manual's site and links, and its reference pages' commands, with built-in data for the corpora."""

import json
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config

import factbench
from factbench.cli import main
from factbench.pipeline import running
from helpers import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
STAND_INS = {"mnli": "demo", "squad_qg": "demo", "dailydialog": "demo", "rotowire": "demo_games"}
STAND_INS |= {"ragtruth_qa": "demo"}
STAND_INS |= {"validation_mismatched": "validation", "base_url=URL": "base_url=http://127.0.0.1:1/v1"}
#: These need a person, a server, a trained model or the corpora, so only their flags are checked here.
ONLY_PARSED = re.compile(
    r"--rater ann|judge\.|generate|score --dataset rotowire|benchmarks/|minicheck|factcg"
    r"|--fail-over|--fail-if-worse"
)


class Planned(BaseException):
    """Every name and option of a run has been checked."""


def commands_of(page):
    blocks = "".join(re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.S)).replace("\\\n", "")
    return [line.partition(" > ")[0] for line in blocks.splitlines() if line.startswith("factbench ")]


def anchors_of(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_its_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors_of(target)), f"{path}#{anchor}"


def test_its_site_builds_without_a_warning_and_can_be_searched(tmp_path):
    """A strict build also fails on a broken link or anchor, and on a page that the navigation lacks."""
    build(load_config(str(ROOT / "mkdocs.yml"), site_dir=str(tmp_path / "manual"), strict=True))
    index = json.loads(Path("manual/search/search_index.json").read_text("utf-8"))
    assert len({entry["location"].partition("#")[0] for entry in index["docs"]}) == len(PAGES)
    assert Path("manual/examples/rag_log.jsonl").exists()


def test_the_page_of_commands_names_them_all():
    page = (ROOT / "docs/commands.md").read_text("utf-8")
    assert [name for name in main.commands if not re.search(rf"^\|.*`{name}\b", page, re.M)] == []


def test_the_python_page_s_example_works():
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.S)[1], {})
    assert [row["system"] for row in factbench.leaderboard()[0]["rows"]] == ["opening", "short"]


def lay_out():
    """The files and runs that the manual speaks of."""
    text = "Ada owns a red bicycle."
    row = {"source": text, "reference": text}
    log = "\n".join(
        json.dumps({"system": name, "topic": "a", "question": question, "contexts": [text], "answer": text})
        for name in ("v1", "v2")
        for question in ("What happened?", "Who owns it?")
    )
    files = {
        "article.txt": text,
        "summary.txt": text,
        "summaries.txt": text,
        "articles.csv": f"source,reference,old\n{text},{text},{text}",
        "articles.jsonl": json.dumps(row),
        "summaries.csv": f"source,text\n{text},{text}",
        "labels.jsonl": "\n".join(
            json.dumps({"source": f"{text} She is {n}.", "text": claim, "label": int(claim == text)})
            for n in range(4)
            for claim in (text, "Ada owns nothing.")
        ),
        "outputs.jsonl": "\n".join(
            json.dumps({"id": i["id"], "output": text}) for i in factbench.inputs("demo", limit=3)
        ),
        "rag_log.jsonl": log,
        "nightly.jsonl": log,
        "suite.toml": 'system = "copy"\ndataset = "demo"\nmetric = "length"',
    }
    for name, content in files.items():
        Path(name).write_text(content + "\n")
    for name in ("cvae", "fa_cvae", "third", "fourth", "fifth"):
        factbench.score(
            "demo", "outputs.jsonl", name, limit=3, judge="overlap", metrics=["factual", "copy_rate"]
        )
    factbench.export("theirs.db")


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """Each test gets a copy of what the first laid out. A `run` stops where its work would begin."""
    if (first := tmp_path.with_name("desk")).exists():
        shutil.copytree(first, tmp_path, dirs_exist_ok=True)
    else:
        lay_out()
        shutil.copytree(tmp_path, first)

    def stop(*arguments):
        raise Planned

    monkeypatch.setattr(running, "carry_out", stop)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if commands_of(page) and page.parent.name != "guides"],
    ids=lambda page: page.stem,
)
def test_its_commands_work(page, desk, cli):
    for line in commands_of(page):
        words = [STAND_INS.get(word, word) for word in shlex.split(line, comments=True)[1:]]
        if words[0] == "run":
            with pytest.raises(Planned):
                cli(*words)
        elif ONLY_PARSED.search(line):
            command = main
            while isinstance(command, click.Group):
                command = command.commands[words.pop(0)]
            assert command.make_context(command.name, words).params
        elif "--from" in words:
            header, *rows = Path(words[-1]).read_text("utf-8").splitlines()
            Path(words[-1]).write_text(
                "\n".join([header, *(row.removesuffix('""') + "yes" for row in rows)]), "utf-8"
            )
            cli(*words)
        else:
            cli(*words, *(["--limit", 3] if "outputs.jsonl" in words else []))
