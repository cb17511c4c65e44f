"""Nie et al.'s word-level rewards (their equations 1 and 2, with the constants of section 3.1)."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from factbench_tables.critic import Statement

Rewards = NDArray[np.float64]

_SCALE, _BALANCE = 1.5, 2 / 3
_LEAST, _MOST = -2.0, 1.0
_BELL = np.exp(-(np.arange(-2, 3) ** 2) / 2)


def word_rewards(statements: Sequence[Statement], verified: Sequence[bool], starts: Sequence[int]) -> Rewards:
    """+0.5 or -1 for the name and the number of each statement, summed and then bounded.

    `starts` holds the character at which each word of the text begins.
    """
    rewards = np.zeros(len(starts))
    for statement, holds in zip(statements, verified, strict=True):
        for phrase in (statement.name, statement.number):
            words = slice(bisect_right(starts, phrase.start) - 1, bisect_left(starts, phrase.end))
            rewards[words] += _SCALE * (holds - _BALANCE)
    return rewards.clip(_LEAST, _MOST)


def smoothed(rewards: Rewards) -> Rewards:
    """By a Gaussian of variance 1 over five words."""
    return np.convolve(rewards, _BELL / _BELL.sum())[2:-2]


def fidelity(statements: Sequence[Statement], in_table: Sequence[bool], starts: Sequence[int]) -> Rewards:
    return smoothed(word_rewards(statements, in_table, starts))


def content(statements: Sequence[Statement], in_reference: Sequence[bool], starts: Sequence[int]) -> Rewards:
    """With its mean as the baseline."""
    rewards = smoothed(word_rewards(statements, in_reference, starts))
    return rewards - rewards.mean()
