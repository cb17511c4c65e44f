"""The ranking that no trick wins, and the rates that a team ships by."""

import factbench
from factbench_faithful.metrics import AnswerRate, Coverage, Faithful, HallucinationRate

#: Hashes of code that gives the same results. `make same-code` adds to them.
EQUIVALENT_CODE = (
    "e55c0d53cf5d1fc3b7edfa232d4f4d3a",
    "2e282dbe79bcdb829c7eac19978d24d5",
    "2fbe1e1fc71a92b100538236622c23aa",
    "de713a9b97139c858e5b1428b775a2eb",
    "3916aabc66be9bccf49c9c17176db108",
    "dce4d2249204857f0fdcd801a2e612fc",
)


@factbench.hookimpl
def factbench_metrics() -> list[type[factbench.Metric]]:
    return [Faithful, HallucinationRate, AnswerRate, Coverage]
