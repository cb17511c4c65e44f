"""The entailment critic, and the metrics that rest on a judge's verdicts."""

import factbench
from factbench_entailment.checkers import FactCg, MiniCheck
from factbench_entailment.critic import Nli
from factbench_entailment.metrics import Contradiction, Factual, FactualLift

#: Hashes of code that gives the same results. `make same-code` adds to them.
EQUIVALENT_CODE = (
    "unrecorded",
    "a8cb1af12a07573b943cb59380ea02ac",
    "7a43248e810658efd97755ddff096740",
    "081a246fc54aae185c8c3e538b836241",
    "cc6d4ad205be7fb6dad3fbd2fffdce56",
    "c0665c8ddc27a0f12dc786cfbcc4378e",
    "a6bb12b174d72f8b18533b62bff20fac",
    "3aa6665ab0993c0202fdaa1dff122d92",
    "44fd70eb8018ad17c597db25a7c64971",
)


@factbench.hookimpl
def factbench_critics() -> list[type[factbench.Critic]]:
    return [Nli, MiniCheck, FactCg]


@factbench.hookimpl
def factbench_metrics() -> list[type[factbench.Metric]]:
    return [Factual, FactualLift, Contradiction]
