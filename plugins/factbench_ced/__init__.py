"""The correlation encoder-decoder (CED), its ablations and its baselines."""

import factbench
from factbench_ced.ced import Ced, CedControl, CedD, CedE
from factbench_ced.ded import Ded
from factbench_ced.ved import Ved
from factbench_ced.wasserstein import WaeS, WedD

#: Hashes of code that gives the same results. `make same-code` adds to them.
EQUIVALENT_CODE = (
    "857c84f64e3107ca2fe5540e44e43d2f",
    "7687b8e2ae958ce43a5e3c165fa12c44",
    "0d7b17f73ad89f5b620e6df08dbb0528",
    "8dd2b79653d02cb5f3c54f8caf6eb244",
    "17faa125e3d291b329d98e9511d2c646",
    "c4791e067d8f3abe7ee6e78a26ded77c",
    "2e22e54a0d802829f3d495db8ee75855",
    "009c482a7e8e47d39c8d743b262e0f17",
)


@factbench.hookimpl
def factbench_generators() -> list[type[factbench.Generator]]:
    return [Ced, CedE, CedD, CedControl, Ded, Ved, WedD, WaeS]
