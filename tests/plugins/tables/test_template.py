import re
from dataclasses import replace

import pytest

import factbench
from factbench import FactbenchError, Input, Record
from factbench_tables.basketball.demo_games import DemoGames
from factbench_tables.basketball.rotowire import RotoWire
from factbench_tables.basketball.template import Template
from helpers import DATA, make_context, needs_data


@pytest.fixture(scope="module")
def games():
    return [example.input for example in DemoGames(test_size=20).load("test", None)]


def write(*inputs):
    return [text for [text] in Template().generate(inputs, make_context(Template()))]


def scorers(game):
    return sorted((r for r in game.records if r.type == "PLAYER-PTS"), key=lambda r: -int(r.value))


def with_points(game, player, points):
    records = (r._replace(value=points) if r[:2] == (player, "PLAYER-PTS") else r for r in game.records)
    return replace(game, records=tuple(records))


def test_all_54_numbers_come_from_the_rows_that_their_sentence_names(games):
    for game, text in zip(games, write(*games), strict=True):
        assert len(re.findall(r"\b\d+\b", text)) == 54
        for sentence in text.split(" . "):
            values = {record.value for record in game.records if record.entity in sentence}
            assert set(re.findall(r"\b\d+\b", sentence)) <= values


def test_the_winner_comes_first(games):
    for game, text in zip(games, write(*games), strict=True):
        (low, loser), (high, winner) = sorted(
            (int(v), e) for e, kind, v in game.records if kind == "TEAM-PTS"
        )
        assert re.match(rf"The {winner} \(.*?\) defeated the {loser} \(.*?\) {high} - {low} \. ", text)


def test_raising_the_seventh_players_points_brings_him_in(games):
    sixth, seventh = (record.entity for record in scorers(games[0])[5:7])
    before, after = write(games[0], with_points(games[0], seventh, "70"))
    assert sixth in before and seventh not in before
    assert sixth not in after and after.split(" . ")[1].startswith(f"{seventh} scored 70 points")


def test_ties_keep_the_order_of_the_rows(games):
    game = games[0]
    players = [record.entity for record in game.records if record.type == "PLAYER-PTS"]
    for player in players:
        game = with_points(game, player, "10")
    assert re.findall(r"\. (\w+ \w+) scored", write(game)[0]) == players[:6]


def test_every_sample_is_the_same_text(games):
    assert Template().generate(games[:1], make_context(Template(), samples=3)) == [write(games[0]) * 3]


def test_tables_that_are_no_box_score_are_refused_with_the_cause(games):
    game = games[0]
    unfinished = replace(game, records=tuple(r for r in game.records if r.type != "PLAYER-FTA"))
    for table, cause in [
        (Input("7", "", (Record("Oslo", "rain", "12"),)), "table 7 is not one: it needs one team"),
        (unfinished, "has no PLAYER-FTA"),
        (with_points(game, scorers(game)[0].entity, "many"), "'many', not a whole number"),
    ]:
        with pytest.raises(FactbenchError, match=f"{cause}.*demo_games"):
            write(table)


@needs_data
@pytest.mark.parametrize(("split", "stem"), [("validation", "valid"), ("test", "test")])
def test_the_text_is_the_originals_wherever_no_tie_decides(split, stem):
    original = (DATA / f"rotowire/oracles/template.{stem}.txt").read_text("utf-8").splitlines()
    games = [example.input for example in RotoWire(url="").load(split, DATA / "rotowire")]
    untied = [n for n, game in enumerate(games) if len({r.value for r in scorers(game)[:7]}) == 7]
    assert len(untied) > 50
    assert write(*(games[n] for n in untied)) == [original[n] for n in untied]


@needs_data
@pytest.mark.parametrize(("split", "published"), [("validation", 8.97), ("test", 8.93)])
def test_bleu_is_the_published_one(split, published):
    options = {"dataset.url": ""}
    run = factbench.run(
        "template", "rotowire", split=split, metrics=["bleu"], judge="overlap", data_dir=DATA, options=options
    )
    assert run["scores"]["bleu"]["value"] == pytest.approx(published, abs=0.05)
