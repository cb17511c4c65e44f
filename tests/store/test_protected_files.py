"""Files that a command must leave as they are."""

import errno
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import factbench
from factbench import FactbenchError, UsageError
from factbench.support.cache import plugin_folder
from helpers import ROOT


@pytest.fixture
def clone(monkeypatch):
    """The current folder looks like one, and no database is named."""
    monkeypatch.delenv("FACTBENCH_DB")
    Path("factbench/store/migrations").mkdir(parents=True)
    return Path(shutil.copy(ROOT / "results.db", "results.db"))


def test_in_a_clone_a_user_s_runs_go_to_a_file_that_git_ignores(clone, data):
    assert factbench.run("copy", data, metrics=["length"])["id"] == 1
    factbench.export("mine.db")
    assert factbench.delete(1) == {"deleted": [1]}
    assert Path("local.db").exists() and "/local.db*" in (ROOT / ".gitignore").read_text().split()
    Path("link.db").symlink_to(clone)
    published = factbench.list_runs(db=clone)[0]
    for db in (clone, "link.db"):
        for call, arguments in [
            (factbench.delete, [published["id"]]),
            (factbench.import_runs, ["mine.db"]),
            (factbench.run, ["copy", data]),
        ]:
            with pytest.raises(UsageError, match="published runs"):
                call(*arguments, db=db)
        with pytest.raises(UsageError, match="published runs"):
            factbench.export(db, force=True, db="mine.db")
    assert factbench.show(published["id"], db=clone)["system"] == published["system"]
    assert clone.read_bytes() == (ROOT / "results.db").read_bytes()


def test_elsewhere_the_default_database_is_results_db(data, monkeypatch):
    monkeypatch.delenv("FACTBENCH_DB")
    factbench.run("copy", data, metrics=["length"])
    assert Path("results.db").exists()


def test_the_published_runs_hold_no_path_or_address():
    with closing(sqlite3.connect(f"{(ROOT / 'results.db').as_uri()}?mode=ro", uri=True)) as connection:
        stored = str(connection.execute("SELECT settings, provenance, warnings, seal FROM runs").fetchall())
    assert '"/' not in stored and "://" not in stored


@pytest.mark.parametrize("version", ["0001", "0002"])
def test_a_read_only_database_of_an_older_schema_is_read_and_left_as_it_is(version):
    fixture = ROOT / f"tests/fixtures/schema-{version}.db"
    Path(shutil.copy(fixture, "test.db")).chmod(0o444)
    shutil.copy(fixture, "writable.db")
    assert factbench.leaderboard() == factbench.leaderboard(db="writable.db") != []
    assert factbench.show(1)["examples"] and factbench.report("site")["runs"] == [1, 2]
    assert bool(factbench.rate(1)["ratings"]) == (version == "0002")
    with pytest.raises(FactbenchError, match="read-only"):
        factbench.delete(1)
    assert Path("test.db").read_bytes() == fixture.read_bytes()


def test_a_full_disk_is_blamed_on_the_file_that_was_being_written(data, monkeypatch):
    def full(*arguments, **named):
        raise OSError(errno.ENOSPC, "No space left on device")

    factbench.run("copy", data, metrics=["length"])
    monkeypatch.setattr(Path, "write_text", full)
    monkeypatch.setattr(Path, "replace", full)
    for call, out in (
        (factbench.report, "site"),
        (factbench.export, "new.db"),
        (factbench.export, "new.csv"),
    ):
        with pytest.raises(FactbenchError, match=f"Cannot write (to )?{out}: No space left"):
            call(out)


def test_a_replaced_export_keeps_its_mode(data):
    factbench.run("copy", data, metrics=["length"])
    Path("shared.db").touch(0o600)
    factbench.export("shared.db", force=True)
    assert Path("shared.db").stat().st_mode & 0o777 == 0o600


def test_paid_answers_are_deleted_only_when_they_are_named(data, toys, monkeypatch, cli):
    monkeypatch.setattr(toys.Overlap, "is_remote", True)
    (answers := plugin_folder("answers") / "kept").touch()
    factbench.run("copy", data, judge="overlap", metrics=["factual"])
    assert "cache clear plugins" in cli("cache", "clear").stdout
    factbench.rescore(1)
    assert answers.exists() and len(toys.Overlap.asked) == 80
    cli("cache", "clear", "plugins")
    factbench.rescore(1)
    assert not answers.exists() and len(toys.Overlap.asked) == 160
