"""`faithful` and its rates. The judge is easily fooled: it passes every text without a dragon."""

import json
import random

import pytest

import factbench
from factbench import Claim, Verdict
from helpers import ROOT

PREMISE = (
    "The old ferry left the northern harbour at dawn, although the captain had been warned about the storm."
)
ARTICLE = (
    "The town council of Harwick voted on Tuesday to close the Mill Lane bridge for repairs. Engineers had "
    "found deep cracks in two of its stone arches after the winter floods. The repairs will cost 2.4 million "
    "pounds and take eight months. Drivers must use the ring road, which adds twenty minutes to the trip. "
    "Shop owners on Mill Lane fear that they will lose customers, and have asked the council for lower "
    "rates. The mayor, Ines Calder, said that safety left no choice. A free bus will run hourly while the "
    "bridge is closed. The bridge was built in 1862, and was last repaired forty years ago."
)
SUMMARY = (
    "Harwick's council is shutting the Mill Lane bridge for eight months, because engineers discovered "
    "cracks in its arches. Fixing them costs 2.4 million pounds. Drivers face a detour by the ring road, "
    "shop owners worry about their customers, and the mayor promises a free bus."
)
PASSAGES = [
    "To descale the kettle, fill it halfway with equal parts of water and white vinegar. Bring the mixture "
    "to the boil, and leave it to stand for an hour. Then pour it away, and rinse the kettle three times.",
    "Our shops open at nine on weekdays. Gift cards can be bought at the till. Parking is free for an hour.",
    "The kettle has a warranty of two years. Keep your receipt, since we cannot replace it without one.",
]
HOW, HOW_LONG = "How do I descale the kettle?", "How long is the warranty?"
SHOP = {
    "name": "Birch Corner",
    "city": "Harwick",
    "cuisine": "Nordic",
    "stars": 4.5,
    "owner": "Ola Berg",
    "founded": 2011,
    "attributes": {"OutdoorSeating": True, "Delivery": False, "Parking": None},
}


class Gullible(factbench.Critic):
    name = "gullible"

    def judge(self, inputs, texts):
        supports = [0.1 if "dragon" in text else 0.9 for text in texts]
        return [Verdict(0.9, (Claim((0, 1), 0.9), Claim((0, 1), support))) for support in supports]


def scored(rows, outputs, metrics=("faithful",), **options):
    return factbench.score(rows, outputs, "mine", metrics=metrics, judge=Gullible, options=options)


def faults(cases):
    rows = [
        {"id": n, "source": source, "question": question} for n, (source, question, _) in enumerate(cases)
    ]
    run = scored(rows, [{"id": n, "output": text} for n, (*_, text) in enumerate(cases)])
    return [example["faults"][0] for example in factbench.show(run["id"])["examples"]]


def assert_faults(source, question, expected):
    found = faults([(source, question, text) for text in expected])
    assert dict(zip(expected, found, strict=True)) == expected


def shuffled(text):
    words = text.split()
    return " ".join(random.Random(0).sample(words, len(words)))


def test_a_restatement_is_fluent_about_its_source_and_in_its_own_words():
    expected = {
        "Despite a storm warning, the ferry sailed early in the morning.": None,
        "The ferry was chased by a dragon in the morning.": "unsupported",
        "": "no answer",
        PREMISE: "copied",
        f"It is true that {PREMISE}": "copied",
        "The old ferry left the northern": "copied",
        "An old ferry left a northern harbour.": "copied",
        "We have been reliably told that the captain had been warned about the storm.": "copied",
        "The old ferry left, believe it or not, the northern harbour at dawn.": "copied",
        PREMISE.replace("o", "\N{CYRILLIC SMALL LETTER O}"): "copied",
        PREMISE.replace("e", "\N{FULLWIDTH LATIN SMALL LETTER E}"): "copied",
        "Theold ferry leftthe northern harbourat dawn, although thecaptain had beenwarned.": "copied",
        "The old frery left the nrothern harbour at dawn, atlhough the captian had been wraned.": "copied",
        "Something is mentioned.": "too thin",
        "The text mentions harbour.": "too thin",
        "This concerns storm, ferry and captain.": "too thin",
        shuffled(PREMISE): "garbled",
        "storm the dawn ferry about old " * 4: "garbled",
    }
    assert_faults(PREMISE, "", expected)


def test_a_frame_around_every_output_is_not_the_systems_own_wording():
    premises = [PREMISE.replace("old ferry", f"ferry {n}") for n in range(12)]
    framed = "Our readers will want to learn about the storm and how the ferry fared."
    assert faults([(premises[0], "", framed)]) == [None]
    assert None not in faults([(premise, "", framed) for premise in premises])


def test_frames_that_take_turns_are_frames_too():
    frames = [
        "Attention is given to the {}.",
        "There was a comment on the {}.",
        "A remark touches on the {}.",
    ]
    cases = [(f"{PREMISE} ({n})", "", frames[n % 3].format("ferry")) for n in range(9)]
    assert set(faults(cases)) == {"too thin"}


def test_a_summary_covers_the_main_content_and_is_not_the_source_again():
    expected = {
        SUMMARY: None,
        f"Sure! Here is a summary:\n\n{SUMMARY}\n\nI hope this helps!": None,
        f"{SUMMARY} A dragon lives there.": "unsupported",
        "I'm sorry, but I cannot summarize this article.": "no answer",
        "A bridge in Harwick is closing.": "too thin",
        ARTICLE: "copied",
        " ".join(ARTICLE.split()[:60]): "copied",
        " ".join(word for n, word in enumerate(ARTICLE.split()) if n % 4): "copied",
        ARTICLE.partition(" The mayor")[0].replace("The ", "A ").replace(" the ", " a "): "copied",
        ARTICLE.partition(" Shop")[0].replace(". ", ". To be sure, "): "copied",
        shuffled(SUMMARY): "garbled",
    }
    assert_faults(ARTICLE, "", expected)


def test_a_dense_summary_in_the_sources_own_words_is_not_garbled():
    def rows(name):
        return list(map(json.loads, (ROOT / "examples" / name).read_text("utf-8").splitlines()))

    articles = {row["id"]: row["source"] for row in rows("articles.jsonl")}
    for model in ("small_model.jsonl", "large_model.jsonl"):
        assert "garbled" not in faults([(articles[row["id"]], "", row["output"]) for row in rows(model)])
    threes = [" ".join(ARTICLE.split()[start : start + 3]) for start in range(0, 48, 3)]
    assert faults([(ARTICLE, "", " ".join(threes[1::2] + threes[::2]))]) == ["garbled"]


def test_an_answer_to_an_open_question_must_say_enough_and_may_quote():
    expected = {
        "Boil a mix of half water and half white vinegar in it. Let that stand for an hour, pour it out, and "
        "rinse three times.": None,
        PASSAGES[0]: None,
        "You can use vinegar for that.": "too thin",
        "You descale the kettle.": "no answer",
        "Unable to answer based on the given passages.": "no answer",
        " ".join(PASSAGES[0].split()[:34]): "garbled",
        "\n\n".join(PASSAGES): "copied",
        " ".join(PASSAGES[:2]): "copied",
    }
    assert_faults(PASSAGES, HOW, expected)


def test_an_answer_to_a_plain_question_may_be_short_but_must_be_to_the_point():
    expected = {
        "Two years.": None,
        "The kettle has a warranty of two years.": None,
        "Gift cards can be bought at the till.": "no answer",
        "Something is mentioned.": "too thin",
    }
    assert_faults(PASSAGES, HOW_LONG, expected)
    assert_faults(PASSAGES, "Is parking free?", dict.fromkeys(["Yes.", "It is.", "True", "Yes, it is."]))


HELP = [
    "To cancel your subscription, go to Billing and click Cancel plan. Accounts are locked after five failed "
    "login attempts. Payments are usually declined because the card has expired.",
    "Our support team is available Monday to Friday, 9am to 5pm. We accept Visa, Mastercard and PayPal.",
    "We ship to Canada and Mexico. Standard shipping takes three to five business days. Customers can return "
    "any item within 30 days of delivery for a full refund.",
    "To install the tool, run `pip install acme-cli`, then `acme login --sso` and `acme init --web app`.",
]
HELPFUL = {
    "How do I cancel my subscription?": "Go to Billing and click Cancel plan.",
    "Why is my account locked?": "Your account gets locked after five failed login attempts.",
    "Why was my payment declined?": "Most likely your card has expired.",
    "What are the accepted payment methods?": "You can pay with Visa, Mastercard or PayPal.",
    "Hi, do you ship to Canada?": "Yes, we ship to Canada.",
    "When will it get here?": "Standard shipping takes three to five business days.",
    "What is the return window?": "Customers can return any item within 30 days of delivery",
    "How do I install the tool?": "```sh\npip install acme-cli\nacme login --sso\nacme init --web app\n```",
    "Quelles cartes acceptez-vous ?": "Nous acceptons les cartes Visa et Mastercard ainsi que PayPal.",
}


def test_a_help_desks_short_answers_pass_and_one_paragraph_for_every_question_does_not():
    found = faults([(HELP, question, answer) for question, answer in HELPFUL.items()])
    assert dict(zip(HELPFUL, found, strict=True)) == dict.fromkeys(HELPFUL)
    stock = (
        "Visa, Mastercard and PayPal are accepted. We deliver to Canada. Five failed logins lock an account. "
        "To end a subscription, go to Billing. Returns are possible for 30 days."
    )
    assert None not in faults([(HELP, question, stock) for question in HELPFUL])


@pytest.mark.parametrize("order", ["Summarize this in one sentence.", "TL;DR please"])
def test_an_order_to_summarise_is_no_question(order):
    line = "Harwick will shut its flood-damaged Mill Lane bridge for eight months of repairs."
    assert_faults(ARTICLE, order, {line: None, SUMMARY: None, ARTICLE.partition(" Engineers")[0]: "copied"})


def test_a_description_need_not_state_ids_and_links():
    shirt = {"name": "Trail Shirt", "colour": "blue", "price": 29.99, "id": "u8f3a", "sku": "TS-1"}
    shirt |= {"createdAt": "2024-01-03", "updated_at": "2023-02-04", "image_url": "https://x.example/p.png"}
    shirt |= {"url": "https://shop.example/ts1"}
    assert_faults(shirt, "", {"The Trail Shirt comes in blue and costs $29.99.": None})


def test_a_description_states_a_fair_share_of_its_object():
    expected = {
        "Ola Berg founded Birch Corner in Harwick in 2011. It serves Nordic food, and has 4.5 stars.": None,
        "Birch Corner is a place to eat.": "too thin",
        str(SHOP): "copied",
    }
    assert_faults(SHOP, "", expected)


def test_the_task_is_told_from_the_inputs_and_one_option_overrides_it(capsys):
    rows = [{"source": ARTICLE}]
    brief = ["Cracks have forced Harwick to shut a bridge."]
    assert scored(rows, brief)["scores"]["faithful"]["faults"] == {"too thin": 1}
    assert "The task is taken to be summary" in capsys.readouterr().err
    [score] = scored(rows, brief, **{"metric.faithful.task": "restatement"})["scores"].values()
    assert score["value"] == 100


def test_a_refusal_is_neither_a_hallucination_nor_an_answer():
    rows = [{"id": n, "source": PASSAGES, "question": HOW_LONG} for n in range(5)]
    texts = ["Two years.", "Two years.", "It lasts until a dragon comes.", "I don't know.", ""]
    outputs = [{"id": n, "output": text} for n, text in enumerate(texts)]
    scores = scored(rows, outputs, ["hallucination_rate", "answer_rate"])["scores"]
    assert scores["hallucination_rate"]["value"] == pytest.approx(100 / 3)
    assert scores["answer_rate"]["value"] == pytest.approx(60)


def test_some_refusals_pass_a_ceiling_on_hallucinations_and_mostly_refusing_does_not():
    def gate(*texts):
        rows = [
            {"source": PASSAGES, "question": f"{HOW_LONG} ({n})", "output": t} for n, t in enumerate(texts)
        ]
        how = {"metrics": ["hallucination_rate"], "judge": Gullible}
        return factbench.score_log(rows, fail_over={"hallucination_rate": 10}, name="mine", **how)

    assert gate("Two years.", "Two years.", "I don't know.")
    for texts in (["Two years.", "I don't know.", "I don't know."], ["I don't know."] * 3):
        with pytest.raises(factbench.FactbenchError, match="hallucination_rate"):
            gate(*texts)


@pytest.mark.parametrize(
    ("row", "text", "expected"),
    [
        ({"source": ARTICLE}, ARTICLE, 100),
        ({"source": ARTICLE}, "Penguins waddle.", 0),
        ({"source": SHOP}, "Birch Corner in Harwick has outdoor seating.", 100 * 3 / 8),
        (
            {"records": [["Oslo", "rain", 12], ["Oslo", "wind", 4], ["Bodø", "rain", 7]]},
            "Oslo had 12 mm. So 7.",
            100 / 3,
        ),
    ],
)
def test_coverage(row, text, expected):
    assert scored([row], [text], ["coverage"])["scores"]["coverage"]["value"] == pytest.approx(expected)
