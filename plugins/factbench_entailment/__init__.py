"""The entailment critic, and the metrics that rest on a judge's verdicts."""

import factbench
from factbench_entailment.critic import Nli
from factbench_entailment.metrics import Contradiction, Factual, FactualLift


@factbench.hookimpl
def factbench_critics() -> list[type[factbench.Critic]]:
    return [Nli]


@factbench.hookimpl
def factbench_metrics() -> list[type[factbench.Metric]]:
    return [Factual, FactualLift, Contradiction]
