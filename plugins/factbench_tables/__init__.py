"""Data-to-text: the relation extractor and its metrics, verification-RL and its baselines, and RotoWire."""

import factbench
from factbench_tables.basketball.demo_games import DemoGames
from factbench_tables.basketball.rotowire import RotoWire
from factbench_tables.basketball.template import Template
from factbench_tables.critic import Relations
from factbench_tables.metrics import Co, CsF1, CsPrecision, CsRecall, RgCount, RgPrecision
from factbench_tables.verify_rl import Seq2seqCopy, VerifyRl
from factbench_tables.wiseman import Wiseman

#: Hashes of code that gives the same results. `make same-code` adds to them.
EQUIVALENT_CODE = (
    "unrecorded",
    "eebb31890baf575fb81112ba2048a166",
    "b29f842b30ed394c0029eb82fa5d3ee1",
    "9550e59907fdcf4ca5f8191098f1e0fb",
    "dd1a7acf66a09acd63e23edc36871348",
    "ab527468bc8d5c2e971c053b893fb8a2",
    "f18ec6ff76e79ab9c7424e1280a5b906",
)


@factbench.hookimpl
def factbench_datasets() -> list[type[factbench.Dataset]]:
    return [RotoWire, DemoGames]


@factbench.hookimpl
def factbench_generators() -> list[type[factbench.Generator]]:
    return [Template, Wiseman, Seq2seqCopy, VerifyRl]


@factbench.hookimpl
def factbench_critics() -> list[type[factbench.Critic]]:
    return [Relations]


@factbench.hookimpl
def factbench_metrics() -> list[type[factbench.Metric]]:
    return [RgPrecision, RgCount, CsPrecision, CsRecall, CsF1, Co]
