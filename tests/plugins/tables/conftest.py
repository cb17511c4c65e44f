import pytest

from factbench_tables.critic import Relations
from helpers import make_context


@pytest.fixture(scope="session")
def trained_cache(tmp_path_factory, worker_id):
    """Parallel workers' folders lie side by side, and they share this one."""
    own = tmp_path_factory.getbasetemp()
    return (own if worker_id == "master" else own.parent) / "extractors"


@pytest.fixture
def shared_cache(trained_cache, isolated, monkeypatch):
    """Each extractor is trained once for all tests."""
    monkeypatch.setenv("FACTBENCH_CACHE", str(trained_cache))


@pytest.fixture
def games(shared_cache):
    return make_context(Relations(), seed=0, dataset="demo_games")


@pytest.fixture
def judge(games):
    return games.critic("relations")
