import pytest


@pytest.fixture(scope="session")
def trained_cache(tmp_path_factory, worker_id):
    """Parallel workers' folders lie side by side, and they share this one."""
    own = tmp_path_factory.getbasetemp()
    return (own if worker_id == "master" else own.parent) / "extractors"


@pytest.fixture
def shared_cache(trained_cache, isolated, monkeypatch):
    """Each extractor is trained once for all tests."""
    monkeypatch.setenv("FACTBENCH_CACHE", str(trained_cache))
