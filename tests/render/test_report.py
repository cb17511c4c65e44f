import re
import shutil
from pathlib import Path

import pytest

import factbench
from factbench import FactbenchError
from factbench.render.board_wording import Labels
from helpers import ROOT, WORDS


def content(pattern="*"):
    return "".join(path.read_text() for path in Path("site").rglob(pattern) if path.is_file())


def test_a_report_without_text_replaces_one_with_it_and_keeps_other_files(cli, folder):
    factbench.run(
        "shuffler", folder, judge="overlap", options={"judge.chokes_on": "Item 1"}, metrics=["factual"]
    )
    factbench.run("parrot", folder, metrics=["length"])
    assert "holds source text" in cli("report", "--out", "site").stderr
    assert WORDS[0] in content() and "choked" in content()
    shutil.copytree("site/text", "site/.factbench-draft-killed")
    Path("site/CNAME").write_text("mine")
    assert "holds source text" not in cli("report", "--out", "site", "--without-text").stderr
    assert not any(word in content() for word in [*WORDS, "choked"])
    assert "written with --without-text" in content("run-1.html") and content("CNAME") == "mine"
    assert "loss (NaN or infinite at 1 of its steps)" in content("run-2.html")
    assert factbench.report("site", runs=2)["runs"] == [2] and not content("*-1.*")


def test_a_report_overwrites_nothing_else(cli, data):
    with pytest.raises(FactbenchError, match="no such finished runs"):
        factbench.report("site")
    factbench.run("copy", data, metrics=["length"])
    Path("site").mkdir()
    Path("site/index.html").write_text("mine")
    assert "not part of a report" in cli("report", "--out", "site", status=2).stderr
    assert "is a file" in cli("report", "--out", "site/index.html", status=2).stderr
    assert content() == "mine"


def test_the_committed_results_have_plots_and_say_why_they_have_no_examples():
    result = factbench.report("site", runs=["cvae", "mtl_cvae"], dataset="mnli", db=ROOT / "results.db")
    assert not result["has_text"] and "exported without its text" in content("run-*.html")
    assert "Support against copying" in content("index.html")
    for title in ("Support against variety", "pre-training/kl, for each row"):
        assert title in content("board-*.html")
    assert content("*.svg").count(">cvae (3 seeds)<") >= 3
    assert "<b>Loss in predicting held-out texts</b> <span>held_out_nll" in content("run-*.html")


def test_the_first_page_has_the_leaderboard_s_boards_and_links_to_the_rest(cli):
    arguments = "--dataset", "ragtruth_data2txt", "--db", ROOT / "results.db"
    cli("report", "--out", "site", *arguments)
    [title] = re.findall("<h2>(.*)</h2>", content("index.html"))
    assert title in cli("leaderboard", *arguments).stdout
    pages = set(re.findall(r'href="(board-\w+.html)"', content("index.html")))
    assert len(pages) == 2 and pages == {path.name for path in Path("site").glob("board-*")}


def answers(system, questions, wrong=()):
    return [
        {
            "system": system,
            "question": f"When does hall {n} shut?",
            "contexts": [f"Hall {n} shuts at six. Go."],
        }
        | {"answer": f"Hall {n} shuts at {'ten' if n in wrong else 'six'}."}
        for n in questions
    ]


@pytest.mark.parametrize(
    ("size", "wrong", "metric", "said"),
    [
        (
            40,
            (0, 20),
            "sound",
            ["v0 is first by sound.", "A clear lead", "The gap is 50.00, with a 95% interval"],
        ),
        (
            40,
            (20, 0),
            "slips",
            ["v1 is first by slips.", "It scores 0.00, against 50.00", "The gap is 50.00"],
        ),
        (40, (12, 20), "sound", ["A clear lead", "Their own intervals overlap"]),
        (20, (0, 10), "sound", ["A lead, on few examples", "fewer than 30 sources"]),
        (
            40,
            (3, 4),
            "sound",
            ["v0 and v1 tie for first by sound.", "Too close to call", "That could be chance."],
        ),
        (40, (1, 1, 1, 1), "sound", ["v0, v1 and 2 others tie", "Each scores 97.50."]),
        (1, (0, 1), "sound", ["Too few examples", "The gap is 100.00."]),
        (5, (1, 4), "sound", ["too few examples to tell which of v0 and v1 is first", "to 100.00."]),
        (40, (4,), "sound", ["v0 scores 90.00 on sound.", "No rival"]),
        (40, (0, 4), "length", ["No system is ranked here.", "No judge checked these outputs"]),
    ],
)
def test_the_first_page_says_who_leads_and_how_sure_that_is(size, wrong, metric, said):
    rows = [row for n, count in enumerate(wrong) for row in answers(f"v{n}", range(size), range(count))]
    factbench.score_log(rows, judge="sentences", metrics=[metric])
    factbench.report("site")
    assert [words for words in said if words not in content("index.html")] == []


def test_every_link_leads_to_a_page_though_a_run_of_a_shared_board_was_replaced():
    def score(rows):
        factbench.score_log(rows, judge="sentences", metrics=["sound"])

    for first, second in ("ab", "cd"):
        score([*answers(first, range(8)), *answers(second, range(1, 9))])
    score(answers("a", range(8), wrong=[3]))
    assert factbench.report("site")["runs"] == [1, 2, 3, 4, 5]
    assert len(set(re.findall('<section id="(.*)"', content("index.html")))) == content("index.html").count(
        "<section"
    )
    links = set(re.findall(r'(?:href|src)="([\w/-]+\.\w+)', content("*.html")))
    assert "run-1.html" in links and [link for link in links if not Path("site", link).exists()] == []


def test_a_run_s_pages_do_not_grow_with_its_board(data):
    def sizes_with(seeds):
        for seed in seeds:
            factbench.run("shuffler", data, seed=seed, limit=4, samples=1, metrics=["length"])
        factbench.report("site")
        return [len(content(name).splitlines()) for name in ("run-1.html", "examples-1.html")]

    assert sizes_with(range(11)) == sizes_with(range(11, 14))


def test_labels_tell_all_rows_apart(data):
    for words, samples in ((2, 1), (2, 2), (3, 1)):
        factbench.run(
            "first_words", data, options={"words": words}, samples=samples, limit=4, metrics=["length"]
        )
    [board] = factbench.leaderboard()
    board["rows"] += [row | {"runs": [9]} for row in board["rows"] if row["runs"] == [3]]
    assert set(map(Labels(board).of, board["rows"])) == {
        "first_words (words=2, 1 sample)",
        "first_words (words=2, 2 samples)",
        "first_words (words=3, 1 sample, run 3)",
        "first_words (words=3, 1 sample, run 9)",
    }
