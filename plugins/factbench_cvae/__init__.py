"""FA-CVAE, its ablations and its baselines."""

import factbench
from factbench_cvae.as2s import As2s
from factbench_cvae.fa_cvae import Cvae, CvaeGe, CvaeGr, FaCvae
from factbench_cvae.far_ass import FarAss
from factbench_cvae.mtl_cvae import MtlCvae
from factbench_cvae.mtl_eraml import MtlEraml

#: Hashes of code that gives the same results. `make same-code` adds to them.
EQUIVALENT_CODE = (
    "ec63b559649caaf0940897339cb88395",
    "48a3b420fafb59b7171b8a0286ac475b",
    "9f4e0297bf1fabd29f6e8053bdba5527",
    "10a9a4291da563d1089e4e83ad38a4f5",
    "4062025dbb4ac26335cd14e38b83614e",
    "d5051091cf8ef49b0fc044b22d7bb3fb",
)


@factbench.hookimpl
def factbench_generators() -> list[type[factbench.Generator]]:
    return [FaCvae, CvaeGe, CvaeGr, Cvae, As2s, MtlCvae, MtlEraml, FarAss]
