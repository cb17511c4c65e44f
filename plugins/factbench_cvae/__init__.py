"""FA-CVAE, its ablations and its baselines."""

import factbench
from factbench_cvae.systems import As2s, Cvae, CvaeGe, CvaeGr, FaCvae, FarAss, MtlCvae, MtlEraml


@factbench.hookimpl
def factbench_generators() -> list[type[factbench.Generator]]:
    return [FaCvae, CvaeGe, CvaeGr, Cvae, As2s, MtlCvae, MtlEraml, FarAss]
