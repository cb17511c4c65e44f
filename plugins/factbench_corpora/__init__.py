"""Sentence-level datasets: MultiNLI, SNLI, CommonGen, SQuAD questions, DailyDialog, and a synthetic one."""

import factbench
from factbench_corpora.commongen import CommonGen
from factbench_corpora.dailydialog import DailyDialog
from factbench_corpora.demo import Demo
from factbench_corpora.nli import Mnli, Snli
from factbench_corpora.squad import SquadQg


@factbench.hookimpl
def factbench_datasets() -> list[type[factbench.Dataset]]:
    return [Mnli, Snli, CommonGen, SquadQg, DailyDialog, Demo]
