"""Datasets of tables: their sources, judges, metrics and default options."""

import json
import shlex

import pytest

import factbench
from factbench import Record, UsageError
from factbench.data.table_text import table_text
from factbench.plugin.contract import Critic, Metric
from factbench.plugin.registry import installed
from helpers import write_rows


@pytest.fixture
def toy_defaults(monkeypatch, toys):
    """Only toys are on offer to a user's file, so that no model is loaded."""
    for offer in [*installed().offers(Critic), *installed().offers(Metric)]:
        offered = offer.plugin in (toys.Overlap, toys.Spotter, toys.Brevity, toys.Spotted)
        monkeypatch.setattr(offer.plugin, "is_default", offered)


@pytest.fixture
def tables(tmp_path):
    for split, first in {"train": 100, "test": 0}.items():
        rows = [{"records": [["Ada", "points", first + n]], "reference": "Ada won ."} for n in range(5)]
        write_rows(tmp_path / "tables" / f"{split}.jsonl", rows)
    return tmp_path / "tables"


def signature(run, metric):
    return run["scores"][metric]["signature"]


def test_a_table_is_written_in_blocks_that_sparse_rows_do_not_break():
    cells = (
        "Cy team Owls, Owls wins 3, Owls city Oslo, Ada team Owls, Ada role G, Ada points 12, Bo team Elks, "
        "Bo points 4, Elks city Riga, Elks wins 1, Ada role F"
    )
    assert table_text(Record(*cell.split()) for cell in cells.split(", ")) == (
        "entity|team|role|points\nCy|Owls||\nAda|Owls|G; F|12\nBo|Elks||4\n"
        "\n"
        "entity|wins|city\nOwls|3|Oslo\nElks|1|Riga"
    )


def test_a_cell_cannot_add_a_column_or_a_row():
    assert table_text([Record("A|B", "note", "one\ntwo")]) == "entity|note\nA\\|B|one two"


def test_inputs_hold_the_table_as_records_and_as_the_source(cli):
    first = json.loads(cli("inputs", "--dataset", "ledger").stdout.splitlines()[0])
    assert first == {"id": "0", "source": "entity|points\nAda|0", "records": [["Ada", "points", "0"]]}


def test_default_options_apply_to_the_datasets_own_judge_alone():
    assert "support:0.5" in signature(factbench.run("reciter", "ledger"), "spotted")
    changed = factbench.run("reciter", "ledger", options={"judge.support": 1})
    assert "support:1.0" in signature(changed, "spotted")
    assert factbench.run("reciter", "ledger", judge="overlap")["status"] == "done"


@pytest.mark.parametrize("tokenize", [None, "13a", "char"])
def test_the_repeat_command_and_rescoring_keep_the_options_in_force(cli, tokenize):
    options = {"metric.bleu.tokenize": tokenize} if tokenize else {}
    run = factbench.run("reciter", "ledger", metrics=["bleu", "spotted"], options=options)
    assert f"tokenize:{tokenize or 'none'}" in signature(run, "bleu")
    assert factbench.rescore(1)["scores"] == run["scores"]
    command = shlex.split(factbench.show(1)["command"])[1:]
    assert cli(*command, "--format", "json")["scores"] == run["scores"]


def test_rescoring_by_a_new_metric_takes_default_options_without_the_dataset(monkeypatch, toys):
    factbench.run("reciter", "ledger")
    monkeypatch.setattr(toys.Ledger, "load", None)
    monkeypatch.setattr(toys.Ledger, "default_options", {})
    assert "tokenize:none" in signature(factbench.rescore(1, metrics=["bleu"]), "bleu")


def test_rescoring_by_the_datasets_judge_takes_its_default_options():
    factbench.run("reciter", "ledger", judge="overlap")
    assert "support:0.5" in signature(factbench.rescore(1, judge="spotter", metrics=["spotted"]), "spotted")


def test_a_judge_whose_needs_are_unmet_is_refused_before_any_work(data, tables):
    with pytest.raises(UsageError, match=r"critic spotter needs records.*--records-column.*--judge"):
        factbench.run("copy", data, judge="spotter")
    with pytest.raises(UsageError, match="critic spotter needs a training split"):
        factbench.run("copy", tables / "test.jsonl", judge="spotter")
    with pytest.raises(UsageError, match=r"system reciter needs records.*--records-column"):
        factbench.run("reciter", data)
    assert factbench.list_runs() == []


def test_a_metric_of_relations_never_scores_under_a_judge_that_finds_none(capsys):
    with pytest.raises(UsageError, match=r"spotted needs .* which overlap does not. Use --judge .*spotter"):
        factbench.run("reciter", "ledger", judge="overlap", metrics=["spotted"])
    assert list(factbench.run("reciter", "ledger", judge="overlap")["scores"]) == ["brevity"]
    assert "Leaving out spotted" in capsys.readouterr().err
    factbench.run("reciter", "ledger")
    assert factbench.rescore(2, judge="overlap")["scores"].keys() == {"spotted", "brevity"}
    assert "Leaving out spotted" in capsys.readouterr().err


def test_a_users_file_gets_the_judge_that_fits_it_best(toy_defaults, folder, tables, capsys):
    def outcome(dataset, **more):
        run = factbench.run("copy", dataset, **more)
        told = [line for line in capsys.readouterr().err.splitlines() if "Leaving out" in line]
        words = factbench.show(run["id"])["command"].split()
        return words[words.index("--judge") + 1], "spotted" in run["scores"], told

    assert outcome(folder) == ("overlap", False, [])
    assert outcome(tables) == ("spotter", True, [])
    assert outcome(tables, judge="overlap") == ("overlap", False, [])
    judge, has_relations, [warning] = outcome(tables / "test.jsonl")
    assert (judge, has_relations) == ("overlap", False)
    assert "spotter does, but needs a training split" in warning


def test_an_example_without_records_is_unscored_by_a_metric_of_tables(tables):
    rows = [{"records": [["Ada", "points", 1]]}, {"source": "Plain text."}]
    write_rows(tables / "test.jsonl", rows)
    assert factbench.run("copy", tables, judge="spotter", metrics=["spotted"])["scores"]["spotted"]["n"] == 1


def test_leaks_are_reported_when_the_judge_learns(tmp_path):
    leak = (
        "3 of 10 evaluation sources (30%) are also in the training split. "
        "Compare only systems that were trained on this same split."
    )
    (tmp_path / "out.txt").write_text("Ada won .\n" * 10)
    assert leak in factbench.score("ledger", "out.txt", "mine")["warnings"]
    assert leak in factbench.run("reciter", "ledger")["warnings"]
    assert leak not in factbench.run("reciter", "ledger", judge="overlap")["warnings"]


def test_generate_takes_a_table(cli):
    factbench.run("reciter", "ledger")
    assert cli("generate", 1, '[["Bo", "points", 7.0]]').stdout == "Bo points 7 .\n"
    assert factbench.generate(1, [("Bo", "points", 7)])["source"] == "entity|points\nBo|7"
    assert "from a table, not from plain text" in cli("generate", 1, "Bo scored.", status=2).stderr
    assert "record 2" in cli("generate", 1, '[["Bo", "points", 7], ["Bo"]]', status=2).stderr
    assert "no records" in cli("generate", 1, "[]", status=2).stderr


def test_show_prints_a_table_line_by_line(cli):
    factbench.run("reciter", "ledger")
    assert "  source:\n    entity|points\n    Ada|0\n  reference: Ada points 0 .\n" in cli("show", 1).stdout
