"""Sentence-level datasets: MultiNLI, SNLI, CommonGen, and a synthetic one."""

import factbench
from factbench_corpora.commongen import CommonGen
from factbench_corpora.demo import Demo
from factbench_corpora.nli import Mnli, Snli


@factbench.hookimpl
def factbench_datasets() -> list[type[factbench.Dataset]]:
    return [Mnli, Snli, CommonGen, Demo]
