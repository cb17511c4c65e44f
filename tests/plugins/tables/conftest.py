import pytest

from factbench_tables.critic import Relations
from helpers import make_context


@pytest.fixture
def games(shared_cache):
    return make_context(Relations(), seed=0, dataset="demo_games")


@pytest.fixture
def judge(games):
    return games.critic("relations")
