"""The README and the guides, followed with the real judge. What they show must be what is printed."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from factbench.cli import main
from factbench.plugin.registry import installed
from helpers import DATA, ROOT, write_rows


@pytest.fixture(autouse=True)
def clone(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    shutil.copytree(ROOT / "examples", "examples")
    Path("benchmarks").symlink_to(ROOT / "benchmarks")
    yield
    installed.cache_clear()


def blocks_of(page, languages):
    return re.findall(rf"```(?:{languages})\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


def steps_of(page):
    """Each command, with the lines that are shown under it."""
    for block in blocks_of(page, "sh|console"):
        for step in re.split(r"^\$ ", block, flags=re.M) if block.startswith("$") else block.splitlines():
            if step.startswith("factbench "):
                command, *shown = step.splitlines()
                yield shlex.split(command)[1:], [line for line in shown if line != "..."]


def comparable(line, is_exact):
    """Another processor may give a judge's figures other digits, and so a table other widths."""
    return line.rstrip() if is_exact else " ".join(re.sub(r"[+-]?\d+\.\d+|─+", "#", line).split())


def follow(page, skipping=lambda words: False):
    for words, shown in steps_of(page):
        if skipping(words):
            continue
        installed.cache_clear()  # as a new process would, it forgets the last --plugin
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == ("--fail-if-worse" in words), result.output
        is_exact = "--published" in words
        printed = [comparable(line, is_exact) for line in result.output.splitlines()]
        for line in (comparable(line, is_exact) for line in shown):
            start = line.removesuffix(" ...")
            is_printed = line in printed or (start != line and any(one.startswith(start) for one in printed))
            assert is_printed, f"{page} shows\n{line}\nbut the command prints\n{result.output}"


def test_checking_a_rag_log():
    follow("README.md")
    rows = list(map(json.loads, Path("examples/rag_log.jsonl").read_text("utf-8").splitlines()))
    for file, system in {"baseline.jsonl": "v1", "new.jsonl": "v2"}.items():
        own = (row for row in rows if row["system"] == system)
        write_rows(Path(file), [{key: row[key] for key in row if key != "system"} for row in own])
    follow(page := "docs/guides/check-a-rag-log.md")
    assert json.loads(blocks_of(page, "json")[0]) in rows
    assert Path("site/index.html").exists()


def test_comparing_summaries():
    follow("docs/guides/compare-summaries.md")


def test_reproducing_a_table(monkeypatch):
    """Nothing is trained, and the dry run needs the corpus."""
    monkeypatch.setenv("FACTBENCH_DATA", str(DATA))
    follow(
        "docs/guides/reproduce-a-table.md",
        skipping=lambda words: words[0] == "sweep" and not (DATA and "--dry-run" in words),
    )


def test_writing_a_plugin():
    [code] = blocks_of(page := "docs/guides/write-a-plugin.md", "python")
    Path("my_judge.py").write_text(code)
    follow(page)
    assert Path("number_check/factbench_number_check/__init__.py").exists()
    [imported] = re.findall(
        r"assert_conforms\((\w+)\)", Path("number_check/tests/test_number_check.py").read_text()
    )
    assert f"class {imported}(" in code
