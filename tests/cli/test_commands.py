import csv
import io
import json
import re

import pytest

import factbench
from factbench.support import progress
from helpers import make_rows, shell, write_rows

HOSTILE = "[/INST] factbench[nli] :smile: \x1b[2J"
VISIBLE = "[/INST] factbench[nli] :smile: \\x1b[2J"
TWELVE = "bleu,bleu1,bleu2,bleu3,chrf,rouge1,rouge2,rougeL,length,copy_rate,factual,factual_lift"


@pytest.fixture
def run(cli, data):
    return lambda system, *more, **check: cli(
        "run", "--system", system, "--dataset", data, "--judge", "overlap", *more, **check
    )


@pytest.fixture
def score(cli, data, tmp_path):
    (tmp_path / "out.txt").write_text("".join(row["reference"] + "\n" for row in make_rows(80)))
    return lambda name: cli(
        "score", "--dataset", data, "--outputs", "out.txt", "--name", name, "--metric", "bleu"
    )


def test_the_json_contract(run, cli):
    result = run("shuffler", "--format", "json")
    assert {"id", "system", "dataset", "status", "n", "scores", "warnings"} <= result.keys()
    assert {"value", "low", "high", "n", "signature"} <= result["scores"]["factual"].keys()
    assert {"source", "references", "outputs"} <= cli("show", 1, "--format", "json")["examples"][79].keys()
    [board] = cli("leaderboard", "--format", "json")
    assert {"dataset", "split", "n", "rows"} <= board.keys()
    assert {"system", "runs", "scores"} <= board["rows"][0].keys()
    same = cli("compare", 1, "last", "--format", "json")["scores"]["factual"]
    assert [same[name] for name in ("delta", "low", "high", "p")] == [0, 0, 0, 1]


def test_exit_statuses(run, cli):
    assert "Did you mean" in run("shufler", status=2).stderr
    assert "leaderboard" in cli("leaderbord", status=2).stderr
    assert "--limit" in run("copy", "--limt", 3, status=2).stderr
    assert "KEY=VALUE" in run("copy", "--set", "words", status=2).stderr
    failure = run("unruly", status=1)
    assert (failure.stdout, "Traceback" in failure.stderr) == ("", False)
    assert "no run 9" in cli("show", 9, status=2).stderr


def test_debug_shows_the_plugins_traceback(data):
    result = shell("run", "--system", "unruly", "--dataset", data, "--debug")
    assert (result.returncode, "toys.py" in result.stderr) == (1, True)


def test_a_partly_failed_run_still_prints_its_scores(cli, data):
    result = cli("run", "--system", "copy", "--dataset", data, "--judge", "absent", status=1)
    assert "copy_rate" in result.stdout
    assert "factbench rescore 1" in result.stderr


def test_inputs_feed_score(cli, data, tmp_path):
    items = [json.loads(line) for line in cli("inputs", "--dataset", data, "--limit", 9).stdout.splitlines()]
    assert [set(item) for item in items] == [{"id", "source"}] * 9
    lines = [json.dumps({"id": item["id"], "output": item["source"]}) for item in reversed(items)]
    (tmp_path / "out.jsonl").write_text("\n".join(lines))
    arguments = [
        "--dataset",
        data,
        "--limit",
        9,
        "--outputs",
        "out.jsonl",
        "--name",
        "x",
        "--metric",
        "copy_rate",
    ]
    assert cli("score", *arguments, "--format", "json")["scores"]["copy_rate"]["value"] == 100


def test_flags_map_columns(cli, tmp_path):
    (tmp_path / "own.csv").write_text("doc,summary\nA cat sat.,A cat.\n")
    assert "--source-column" in cli("inputs", "--dataset", "own.csv", status=1).stderr
    arguments = ["--source-column", "doc", "--reference-column", "summary", "--metric", "rouge1"]
    result = cli("run", "--system", "copy", "--dataset", "own.csv", *arguments, "--format", "json")
    assert result["scores"]["rouge1"]["value"] == pytest.approx(80)


def test_the_database_can_be_named_before_or_after_the_command(run, cli):
    run("copy", "--db", "other.db")
    assert cli("leaderboard", "--format", "json") == []
    assert "copy" in cli("--db", "other.db", "list", "runs").stdout


@pytest.mark.parametrize("columns", [None, "60"])
def test_a_wide_board_shows_every_digit(run, cli, monkeypatch, columns):
    scores = run("shuffler", "--metric", TWELVE, "--format", "json")["scores"]
    if columns:
        monkeypatch.setenv("COLUMNS", columns)
        monkeypatch.setenv("TTY_COMPATIBLE", "1")
    text = cli("leaderboard").stdout
    assert all(f"{score['value']:.2f} ±" in text for score in scores.values())
    assert max(map(len, re.sub(r"\x1b\[\d+m", "", text).splitlines())) <= int(columns or 80)


def test_text_stays_text_in_a_terminal(run, score, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    run("unruly", "--set", "does=markup")
    score(HOSTILE)
    for result in (
        cli("show", 1),
        cli("show", 2),
        cli("leaderboard"),
        cli("list", "runs"),
        cli("generate", 1, "x"),
    ):
        assert VISIBLE in result.stdout
        assert "\x1b" not in result.output
    assert VISIBLE in cli("show", HOSTILE + "!", status=2).stderr
    assert factbench.show(1)["examples"][0]["outputs"] == [HOSTILE + " \ufffd"]


def test_text_stays_text_in_exported_boards(score, cli):
    score("=1+1 | a_b & *c* \\input{x}")
    score("twin")
    row, _ = csv.DictReader(io.StringIO(cli("leaderboard", "--format", "csv").stdout))
    assert (row["system"][:5], float(row["bleu"])) == ("'=1+1", 100)
    assert (
        r"| =1+1 \| a_b \& \*c\* \\input{x} | **100.00** |"
        in cli("leaderboard", "--format", "markdown").stdout
    )
    latex = cli("leaderboard", "--format", "latex").stdout
    assert r"a\_b \& *c* \textbackslash{}input\{x\} & \textbf{100.00} \\" in latex
    assert latex.isascii()
    score("[/INST] 50% & _x_ <script> \x1b")
    for call in (["leaderboard"], ["compare", 3, 2]):
        assert r"\[/INST\] 50% \& \_x\_ \<script\> \\x1b" in cli(*call, "--format", "markdown").stdout
        escaped = r"{[}/INST{]} 50\% \& \_x\_ \textless{}script\textgreater{} \textbackslash{}x1b"
        assert escaped in cli(*call, "--format", "latex").stdout


def test_a_score_that_only_some_seeds_have_says_so_in_every_format(run, cli):
    for seed in (1, 2):
        run("shuffler", "--seed", seed, "--metric", "factual")
    run("first_words", "--metric", "factual,rouge1")
    cli("rescore", "shuffler", "--metric", "rouge1")
    for form in ("table", "markdown", "latex"):
        assert cli("leaderboard", "--format", form).stdout.count("(1 seed)") == 1
    _, row = csv.DictReader(io.StringIO(cli("leaderboard", "--format", "csv").stdout))
    assert (row["factual_seeds"], row["rouge1_seeds"]) == ("2", "1")
    assert "rouge1 is tested on 1 of the 2 seeds of shuffler" in cli("compare", "shuffler", 3).stderr


def test_the_margin_spans_a_lopsided_interval(cli, data, tmp_path):
    for seed, text in enumerate(["Item", "Item", "nothing"]):
        (tmp_path / "out.txt").write_text(f"{text}\n" * 80)
        factbench.score(data, "out.txt", "mine", judge="overlap", metrics=["factual"], seed=seed)
    assert "66.67 ±66.67" in cli("leaderboard").stdout


def test_boards_rows_and_scores_of_one_name_are_told_apart(cli, score, data, tmp_path):
    score("mine")
    (tmp_path / "out.txt").write_text("Other.\n" * 80)
    factbench.score(data, "out.txt", "mine", metrics=["bleu"])
    namesake = write_rows(tmp_path / "other" / "data.jsonl", make_rows(80, 5))
    factbench.run("copy", namesake, metrics=["rouge1"])
    text = cli("leaderboard", "--format", "markdown").stdout
    assert "mine (run 1)" in text and "mine (run 2)" in text and text.count("hash ") == 2
    assert len(factbench.leaderboard(namesake)) == 1
    text = cli("rescore", 3, "--set", "metric.rouge1.variant=recall").stdout
    assert re.search(r"rouge1: .*f1.*\nrouge1 \(variant=recall\): .*", text)
    for shown in (text, cli("leaderboard").stdout):
        assert "rouge1 (variant=recall) ↑" in shown
    assert cli("show", 3).stdout.count("rouge1 (variant=recall): rouge1|") == 1


def test_the_user_hears_of_scores_that_are_left_out_or_replaced(run, cli, tmp_path):
    run("copy", "--metric", "bleu,length")
    assert (
        "takes its place on the leaderboard, but lacks its bleu." in run("copy", "--metric", "length").stderr
    )
    assert "takes its place" not in run("copy", "--metric", "length").stderr
    (tmp_path / "own.csv").write_text("source,target\nA cat sat.,A cat.\n")
    told = cli("run", "--system", "copy", "--dataset", "own.csv", "--judge", "overlap").stderr
    assert "Leaving out" not in told
    assert "typo.db does not exist" in cli("leaderboard", "--db", "typo.db").stderr


def test_results_are_utf_8_whatever_the_locale(run):
    run("copy", "--metric", "bleu")
    assert "bleu ↑" in shell("leaderboard", PYTHONIOENCODING="cp1252").stdout


def test_list_shows_names_then_summaries_then_one_plugin_in_full(cli):
    text = cli("list").stdout
    assert "first_words" in text and "words=5" not in text and len(text.splitlines()) <= 24
    assert re.search(r"first_words +The opening words of the source\.", cli("list", "systems").stdout)
    assert "\n- It answers 401" in cli("list", "openai").stdout
    assert "Preset paper: words=7" in cli("list", "first_words").stdout
    listed = cli("list", "--format", "json")
    assert all(p["description"] for kind in listed.values() for p in kind if p["package"] == "factbench")


def test_compare_and_the_keeping_commands_print_their_outcome(run, cli):
    run("shuffler")
    run("first_words")
    assert re.search(r"factual ↑ .* 100\.00 +\+\d.*<0\.001", cli("compare", 1, 2).stdout)
    assert cli("export", 2, "--out", "x.db").stdout == "Exported 1 run: 2.\n"
    assert cli("delete", 2).stdout == "Deleted 1 run: 2.\n"
    assert cli("import", "x.db").stdout == "Imported 1 run: 3.\n"


def test_progress_is_plain_lines_in_a_pipe_and_a_bar_on_a_terminal(run, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    piped = run("copy", "--metric", "length").stderr
    assert re.search(r"Generating: 64/80, \d:\d\d:\d\d left\n", piped)
    assert "\x1b" not in piped
    for name, value in {"TTY_COMPATIBLE": "1", "TTY_INTERACTIVE": "1", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)
    assert "━" in run("copy", "--metric", "length").stderr
