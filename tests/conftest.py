import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["OMP_NUM_THREADS"] = "1"  # the tests run side by side


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """No test touches the user's cache."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("GYM_GRIDPLAN_DATA", str(folder))
    return folder


@pytest.fixture(scope="session")
def public():
    """The folder of other people's level files, which are not part of this repository."""
    folder = Path(os.environ.get("GYM_GRIDPLAN_TEST_DATA", "missing"))
    if not folder.is_dir():
        pytest.skip("GYM_GRIDPLAN_TEST_DATA does not name a folder of public level files")
    return folder
