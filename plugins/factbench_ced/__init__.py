"""The correlation encoder-decoder (CED), its ablations and its baselines."""

import factbench
from factbench_ced.systems import Ced, CedControl, CedD, CedE, Ded, Ved, WaeS, WedD


@factbench.hookimpl
def factbench_generators() -> list[type[factbench.Generator]]:
    return [Ced, CedE, CedD, CedControl, Ded, Ved, WedD, WaeS]
