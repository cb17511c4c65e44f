"""The metrics and the table check against the original programs' figures on published tuple files."""

import json
from functools import cache

import pytest

from factbench import Prediction, Record, Verdict
from factbench_tables.basketball.rotowire import RotoWire
from factbench_tables.basketball.rules import BoxScoreRules
from factbench_tables.candidates import Phrase, Reader
from factbench_tables.critic import Relations, Statement
from factbench_tables.metrics import Co, CsPrecision, CsRecall, RgCount, RgPrecision
from factbench_tables.table import Table
from helpers import DATA, needs_data, value_of

pytestmark = needs_data
ORACLES = DATA / "rotowire/oracles" if DATA else None
CASES = json.loads((ORACLES / "expected.json").read_text())["cases"] if DATA else []


def cases(metric):
    return pytest.mark.parametrize("case", [c for c in CASES if c["metric"] == metric], ids=lambda c: c["id"])


@cache
def games(split):
    return RotoWire().load(split, DATA / "rotowire")


@cache
def checker():
    critic, rules = Relations(), BoxScoreRules()
    critic.reader = Reader(rules, rules.lexicon((Table(game.records) for game in games("train")), ()))
    return critic


@cache
def verdicts(name, split):
    """Each summary's tuples, checked against its table as the critic checks its own."""
    critic, blocks = checker(), []
    for line in (ORACLES / name).read_text().splitlines():
        blocks[-1].append(line.split("|")) if line else blocks.append([])
    found = {}
    for game, block in zip(games(split), blocks, strict=True):
        table, claims = Table(game.records), []
        for entity, value, kind in block:
            name = Phrase(entity, 0, 0, critic.reader.rules.kind(entity, critic.reader.lexicon))
            claims.append(critic.check(Statement(name, kind, Phrase(value, 0, 0)), table))
            assert claims[-1].relation == Record(entity, kind, value)
        found[game.id] = Verdict(0, tuple(claims))
    return found


class TupleFiles:
    """A context whose texts are the names of tuple files."""

    def __init__(self, case):
        self.split = {"valid": "validation"}.get(case["split"], case["split"])
        self.judge_options = {"protocol": case["protocol"]}
        texts = (case.get("gold", ""),), (case["pred"],)
        self.predictions = [Prediction(game.input, *texts) for game in games(self.split)]

    def judge(self, inputs, texts):
        return [verdicts(text, self.split)[item.id] for item, text in zip(inputs, texts, strict=True)]

    def warn(self, message):
        pass

    def score(self, metric):
        return value_of(metric, self.predictions, self)


def test_every_case_is_of_a_kind_that_is_tested():
    assert len(CASES) == 26 and {case["metric"] for case in CASES} == {"rg", "cs_co", "bleu"}


@cases("rg")
def test_relation_generation(case):
    files = TupleFiles(case)
    assert files.score(RgPrecision()) == pytest.approx(case["rg_precision"], abs=0.001)
    assert files.score(RgCount()) == pytest.approx(case["rg_count"], abs=0.001)


@cases("cs_co")
def test_content_selection_and_ordering(case):
    files = TupleFiles(case)
    assert files.score(CsPrecision()) == pytest.approx(case["cs_precision"], abs=0.001)
    assert files.score(CsRecall()) == pytest.approx(case["cs_recall"], abs=0.001)
    # The original reads the file's opening blank line as one more summary, which scores 100.
    n = len(files.predictions)
    assert (files.score(Co()) * n + 100) / (n + 1) == pytest.approx(case["co"], abs=0.001)
