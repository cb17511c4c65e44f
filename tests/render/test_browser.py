"""The report in a real browser, opened from disk."""

import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import factbench
from factbench import Claim, Record, Verdict
from factbench.plugin.definitions import definition
from helpers import write_rows

HOSTILE = "<script>alert(1)</script><img src=x onerror=alert(2)> [/INST] =1+1 50% & _x_ $\\x$ {{7*7}} \x1b[2J"
VISIBLE = HOSTILE.replace("\x1b", "\\x1b")


def visit(page, name="index.html", view=""):
    factbench.report("site")
    page.goto(Path("site", name).resolve().as_uri() + view)


def middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2


def faults_of_access(page):
    """What axe-core finds, of any impact. To preload the styles it would fetch them, which a page forbids."""
    options = {"resultTypes": ["violations"], "preload": 0}
    found = Axe().run(page, options=options).response["violations"]
    return [(fault["id"], fault["impact"], fault["nodes"][0]["html"][:200]) for fault in found]


def by_sentence(_, inputs, texts):
    """A sentence is supported if the source has it. Its evidence is the one with the same first word."""

    def claim(source, found):
        evidence = re.search(rf"{re.escape(found[0].split()[0])}[^.]*\.", source)
        return Claim(found.span(), float(found[0] in source), evidence and evidence.span())

    claims = [
        [claim(item.source, found) for found in re.finditer(r"\S[^.]*\.", text)]
        for item, text in zip(inputs, texts, strict=True)
    ]
    return [Verdict(sum(c.support for c in own) / len(own), tuple(own)) for own in claims]


@pytest.fixture
def news(toys, monkeypatch):
    monkeypatch.setattr(toys.Lenient, "judge", by_sentence)
    sources = [f"😀😀 Hello. Ada won {n} cups. Bo lost in town{n}." for n in range(60)]
    for name, wrong, order in (("careless", 41, 1), ("careful", 7, -1)):
        write_rows(Path("news.jsonl"), [{"source": source} for source in sources][::order])
        outputs = [f"😀😀 Hello. Ada won {n + (n == wrong)} cups." for n in range(60)][::order]
        Path("out.txt").write_text("\n".join(outputs))
        factbench.score("news.jsonl", "out.txt", name, judge="lenient", metrics=["factual", "copy_rate"])


@pytest.fixture
def log(toys, monkeypatch):
    """Passages and an object. The library's claim has its main evidence last, far from the rest."""

    def judge(_, inputs, texts):
        def verdict(source, text):
            if text.startswith("Sorry"):
                return Verdict(1.0, makes_claim=False)
            found = (
                re.search(words, source) for words in ("Fines are 20 cents.", '"wifi": false', "It opened.")
            )
            main, *more = [match.span() for match in found if match]
            claims = (
                Claim((0, 7), 0.99, (0, 6)),
                Claim((8, len(text)), 0.499, main, more_evidence=tuple(more)),
            )
            return Verdict(0.88, claims)

        return [verdict(item.source, text) for item, text in zip(inputs, texts, strict=True)]

    monkeypatch.setattr(toys.Lenient, "judge", judge)
    library = [
        "It opened. " + "Rooms can be booked. " * 300,
        "Fines are 20 cents. The children’s café shuts at six.",
    ]
    shop = {"name": "Linden", "wifi": False, "reviews": [{"text": 'The "best" pie.'}]}
    rows = [
        {"system": system, "id": name, "question": question, "contexts": source, "answer": answer}
        for name, question, source, answers in (
            ("library", "What are the fines?", library, ("Listen. Fines are 50 cents.", "Sorry, no.")),
            ("shop", "Is there wifi?", shop, ("Linden. It has wifi.", "Linden. It has free wifi.")),
        )
        for system, answer in zip(("v1", "v2"), answers, strict=True)
    ]
    factbench.score_log(rows, judge="lenient", metrics=["sound", "factual", "copy_rate"])


def test_a_board_sorts_by_any_column_and_its_address_keeps_the_order(page, data):
    for words, metrics in ((2, ["length", "brevity"]), (11, ["length", "brevity"]), (5, ["length"])):
        factbench.run("first_words", data, options={"words": words}, metrics=metrics)
    visit(page)

    def expect_order(runs):
        labels = {"1": "first_words (words=2)", "2": "first_words (words=11)", "3": "first_words"}
        expect(page.locator("tbody .name > a")).to_have_text([labels[run] for run in runs])

    for heading, expected in [("length", "231"), ("length", "132"), ("brevity", "123"), ("brevity", "213")]:
        page.get_by_role("button", name=f"Sort by {heading}").click()
        expect_order(expected)
    page.reload()
    expect_order("213")
    expect(page.locator("[aria-sort=descending]")).to_contain_text("brevity")
    page.go_back()
    expect_order("123")
    expect(page.locator("[aria-sort=ascending]")).to_contain_text("brevity")


def test_columns_marks_and_names_explain_themselves(page, data):
    for system, options in (("first_words", {"words": 7}), ("gold", {})):
        factbench.run(system, data, options=options, metrics=["brevity", "length"])
    visit(page)
    expect(page.locator("th[data-column=brevity]")).to_have_text("brevity? lower is better")
    page.get_by_role("button", name="What length means").press("Enter")
    expect(page.locator(":popover-open")).to_contain_text(definition("length").summary)
    page.keyboard.press("Escape")
    expect(page.locator(":popover-open")).to_have_count(0)
    expect(page.locator(".key b")).to_have_text(["±", "#", "ref", "gold:"])
    page.get_by_text("What the systems' names mean").click()
    page.wait_for_url("**/*=open")
    page.reload()
    expect(page.get_by_text("The opening words of the source.")).to_be_visible()


def test_an_interval_is_drawn_where_its_axis_says(page, news):
    visit(page)
    ticks = {float(one.text_content()): middle(one) for one in page.locator("th.plot text").all()}
    (least, left), *_, (most, right) = ticks.items()
    for row, dot in zip(
        factbench.leaderboard()[0]["rows"], page.locator("td.plot circle").all(), strict=True
    ):
        share = (row["scores"]["factual"]["value"] - least) / (most - least)
        assert middle(dot) == pytest.approx(left + share * (right - left), abs=2)


def test_a_row_of_seeds_leads_to_each_seed_and_its_command(page, data):
    for seed in (1, 2, 3):
        factbench.run("shuffler", data, seed=seed, judge="overlap", metrics=["factual"], limit=8)
    visit(page)
    mean = page.locator("td.number").text_content()
    page.get_by_role("link", name="shuffler (3 seeds)").click()
    expect(page.locator("#seeds td").last).to_have_text(mean)
    page.get_by_role("link", name="Run 3, seed 3").click()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy the command").click()
    expect(page.get_by_role("status")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == factbench.show(3)["command"]


def test_from_the_board_to_a_claim_s_evidence(page, news):
    visit(page)
    expect(page.get_by_alt_text("Support against copying")).to_have_js_property("complete", True)
    page.get_by_role("link", name="careless").click()
    expect(page.locator("pre")).to_contain_text("factbench score --name careless")
    page.get_by_role("link", name="Read its examples").click()
    expect(page.locator(".row")).to_have_count(50)
    expect(page.locator(".row").first).to_contain_text("✗ unsupported 😀😀 Hello. Ada won 42 cups.")
    page.locator(".row").first.click()
    expect(page.locator(".row .claim.low")).to_have_text("Ada won 42 cups.")
    expect(page.locator(".row .claim.low")).to_have_attribute("data-sign", "✗")
    expect(page.locator(".source mark")).to_have_text("Ada won 41 cups.")
    page.locator(".row .claim.high").click()
    expect(page.locator(".source mark")).to_have_text("😀😀 Hello.")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".row > summary").nth(50)).to_be_focused()
    page.reload()
    expect(page.locator(".row")).to_have_count(60)
    expect(page.locator(".source mark")).to_have_text("😀😀 Hello.")


def test_the_address_keeps_the_whole_view_through_a_reload_and_back(page, news):
    def view():
        expect(page.locator(".row").first).to_be_visible()
        controls = [one.input_value() for one in page.locator("input, select").all()]
        return controls, page.locator("#count, #examples").all_text_contents()

    visit(page, "examples-1.html")
    views = [view()]
    for step in (
        lambda: page.get_by_label("Beside").select_option(label="careful, run 2"),
        lambda: page.get_by_label("Order").select_option("gap"),
        lambda: page.locator(".row").first.click(),
        lambda: page.get_by_role("searchbox").press_sequentially("town4"),
        lambda: page.get_by_label("Show").select_option("failed"),
    ):
        step()
        expect(page.locator(".row").first.locator(".who")).to_have_count(2)
        views.append(view())
    # It no longer matches, and is still open.
    expect(page.locator(".written")).to_have_text([re.compile("won 7 cups"), re.compile("won 8 cups")])
    expect(page.locator("#count")).to_contain_text("1 of 60 examples. The open one is kept at the top")
    page.reload()
    while views:
        assert view() == views.pop()
        if views:
            page.go_back()


def test_a_link_opens_an_example_far_down_the_list_and_a_wrong_one_does_no_harm(page, news):
    visit(page, "examples-1.html", "?example=59")
    expect(page.locator(".written")).to_be_in_viewport()
    page.locator("[open] > summary").click()
    expect(page.locator(".row")).to_have_count(50)
    for example in ("1", "nothing"):
        wrong = "order=constructor&show=x&beside=../1&rows=-3&claim=9.9&evidence=1e9&search=%22"
        page.goto(f"{page.url.partition('?')[0]}?example={example}&{wrong}")
        expect(page.locator(".row")).to_have_count(50)
    expect(page.locator("#count")).to_contain_text("no example of the id in the address")


def test_the_keyboard_reaches_each_piece_of_evidence_and_the_main_one_is_first(page, log):
    def tab_to(words):
        for _ in range(25):
            page.keyboard.press("Tab")
            if words in page.evaluate(
                "document.querySelector(':is(a, button, summary):focus')?.textContent ?? ''"
            ):
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab does not reach {words}")

    visit(page)
    tab_to("2 failed outputs")
    expect(page.locator(".row")).to_have_count(2)
    tab_to("What are the fines?")
    expect(page.locator(".source dt")).to_have_text(["passage 1", "passage 2"])
    current = page.locator(".source .current")
    expect(current).to_have_text("Fines are 20 cents.")
    expect(current).to_be_in_viewport()
    tab_to("More evidence, passage 1")
    for _ in range(2):
        expect(current).to_have_text("It opened.")
        expect(current).to_be_in_viewport()
        page.reload()


def test_beside_another_run_both_outputs_and_the_source_are_in_view_with_why_they_failed(page, log):
    visit(page, "examples-1.html", "?example=library")
    page.get_by_label("Beside").select_option("2")
    expect(page.locator(".outcome")).to_have_text(
        [
            "✗ unsupported The source does not support 1 of its 2 claims.",
            "✗ no answer It is empty, refuses, or is beside the question.",
        ]
    )
    for part in page.locator(".question, .written, .source .current").all():
        expect(part).to_be_in_viewport()


def test_an_object_is_shown_by_its_fields_and_a_number_agrees_with_its_sign(page, log):
    visit(page, "examples-1.html", "?example=shop")
    fields = ["nameLinden", "wififalse", 'reviews[0].textThe "best" pie.']
    expect(page.locator(".fields > div")).to_have_text(fields)
    expect(page.locator(".source .current")).to_have_text("false")
    expect(page.locator(".support")).to_have_text(["✗ support 49%", "✓ support 99%"])
    expect(page.locator(".preview").first).to_have_text(re.compile("✗ unsupported .* lowest support 49%"))


def test_search_marks_its_matches_whatever_their_typography(page, log):
    visit(page, "examples-1.html")
    for typed, marked in [
        ("CHILDREN'S cafe", ["children’s", "café"]),
        ("“shuts  at six”", ["shuts at six"]),
        ('"six at shuts"', []),
        ("(.*", []),
    ]:
        page.get_by_role("searchbox").fill(typed)
        expect(page.locator(".row")).to_have_count(1 if marked else 0)
        expect(page.locator("mark.match")).to_have_text(marked)
    page.get_by_role("searchbox").fill('"listen. fines"')
    page.locator(".row").click()
    expect(page.locator(".written mark.match")).to_have_text(["Listen.", "", "Fines"])


def test_each_side_of_a_log_has_its_own_source_and_questions(page):
    rows = [
        {"system": name, "id": question, "question": f"Who won {question}?", "contexts": [passage]}
        for name, passage, questions in (("v1", "Bo won.", "ab"), ("v2", "It rained. Ada won.", "a"))
        for question in questions
    ]
    factbench.score_log([row | {"answer": "Ada won."} for row in rows], judge="sentences", metrics=["sound"])
    visit(page, "run-1.html")
    page.get_by_role("link", name="unsupported").click()
    page.get_by_label("Beside").select_option(label="v2, run 2")
    expect(page.locator(".row").last).to_contain_text("It did not answer.")
    page.locator(".row").first.click()
    expect(page.locator(".source dd")).to_have_text(["Bo won.", "It rained. Ada won."])
    page.locator(".row").last.click()
    expect(page.locator(".source dd")).to_have_text(["Bo won."])


def test_a_table_s_cell_is_marked(page, toys, monkeypatch):
    claims = (
        Claim((0, 9), 1.0, record=Record("Ada", "points", "3"), relation=Record("Ada", "points", "3")),
        Claim((0, 15), 0.0, record=Record("Ada", "fouls", "2"), relation=Record("Ada", "fouls", "5")),
    )
    monkeypatch.setattr(toys.Lenient, "judge", lambda _, __, texts: [Verdict(0.5, claims)] * len(texts))
    records = [[name, kind, value] for name in ("Bo", "Ada") for kind, value in (("points", 3), ("fouls", 2))]
    Path("out.txt").write_text("Ada had 3 and 5.")
    write_rows(Path("t.jsonl"), [{"records": records}])
    factbench.score("t.jsonl", "out.txt", "mine", judge="lenient", metrics=["factual"])
    visit(page, "examples-1.html")
    page.locator(".row").click()
    expect(page.locator(".records tbody tr")).to_have_text(["Bo32", "Ada3 ✓2 ✗"])
    expect(page.locator(".row .claim.low")).to_have_text("and 5")
    expect(page.locator(".picked .quote")).to_have_text(
        ["It states Ada | fouls | 5", "The table has Ada | fouls | 2"]
    )
    assert faults_of_access(page) == []


@pytest.mark.parametrize(("width", "theme"), [(1280, "light"), (390, "dark")])
def test_each_kind_of_page_is_accessible_and_fits_its_window(page, log, folder, width, theme):
    for system, seed in (("parrot", 1), ("parrot", 2), ("gold", 1)):
        factbench.run(system, folder, seed=seed, judge="overlap", metrics=["factual", "copy_rate"], limit=4)
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=theme)
    visit(page)
    site, board = (
        page.url.removesuffix("index.html"),
        page.get_by_text("The whole board").first.get_attribute("href"),
    )
    for name in ("index.html", board, "run-3.html", "examples-1.html?beside=2&example=library&search=i"):
        page.goto(site + name)
        if name.startswith("examples"):
            expect(page.locator(".written")).to_have_count(2)
        page.evaluate("document.querySelectorAll('.fold').forEach((fold) => (fold.open = true))")
        assert faults_of_access(page) == [], name
        assert page.evaluate("document.documentElement.scrollWidth") == width, name


def test_the_plot_makes_way_for_a_board_that_needs_the_room(page, data):
    metrics = ["factual", "copy_rate", "hallucination_rate", "answer_rate"]
    for system in ("first_words", "shuffler"):
        factbench.run(system, data, judge="overlap", metrics=metrics, limit=9)
    visit(page)
    for width in (1130, 1200, 1400):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.locator(".beside .scrolls").evaluate("one => one.scrollWidth <= one.clientWidth"), width


def test_text_stays_text_and_no_page_is_wider_than_a_phone(page):
    rows = [{"id": f"{n}{HOSTILE}", "source": f"{n}{HOSTILE}", "reference": HOSTILE} for n in range(4)]
    write_rows(Path("d.jsonl"), [row | {"topic": HOSTILE * (n % 2)} for n, row in enumerate(rows)])
    Path("out.txt").write_text(f"{HOSTILE}\n" * 4)
    for name in (HOSTILE, "other"):
        given = {"dataset.group_column": "topic"}
        factbench.score(
            "d.jsonl", "out.txt", name, judge="overlap", metrics=["factual", "copy_rate"], options=given
        )
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page)
    site, board = page.url.removesuffix("index.html"), next(Path("site").glob("board-*")).name
    for name, least in (("index.html", 1), (board, 1), ("run-1.html", 3), ("examples-1.html", 8)):
        page.goto(site + name)
        if name.startswith("examples"):
            page.get_by_role("searchbox").fill("<script>alert(1)</script> &")
            page.get_by_label("Beside").select_option("2")
            expect(page.locator(".who")).to_have_count(8)
            page.locator(".row").first.click()
            page.reload()
            expect(page.locator(".references .text")).to_have_text(VISIBLE)
            expect(page.get_by_role("searchbox")).to_have_value("<script>alert(1)</script> &")
        assert page.locator("body").text_content().count(VISIBLE) >= least
        assert page.locator("main script, main img[src=x]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.goto(next(Path("site/plots").resolve().iterdir()).as_uri())
    assert page.locator("script").count() == 0 and "<script>alert(1)" in page.locator("svg").text_content()
