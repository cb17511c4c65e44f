"""The critic for language models' answers and summaries, of texts, passages and objects."""

import factbench
from factbench_grounded.critic import Grounded

#: Hashes of code that gives the same results. `make same-code` adds to them.
EQUIVALENT_CODE = (
    "36669aa950f438bbb4c73b57fa636395",
    "4d016c5540ecb552dffa63d16e2fc8d4",
    "01b5cecebe09d42c2f3b705dfa8b4f05",
    "33bd6be258739aec9160437bfe09d660",
)


@factbench.hookimpl
def factbench_critics() -> list[type[factbench.Critic]]:
    return [Grounded]
