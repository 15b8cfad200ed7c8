import os

import pytest
from hypothesis import HealthCheck, settings

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--monkey", type=int, help="how many events the monkey sends")


@pytest.fixture
def game(tmp_path, monkeypatch):
    """The real loop in a window of 1280 × 720, in an empty folder."""
    from player import Player

    monkeypatch.chdir(tmp_path)
    return Player()


@pytest.fixture(scope="session")
def flawed_file(tmp_path_factory):
    """A policy file of Minimax that ignores the bottom row."""
    from explain import as_policy

    path = tmp_path_factory.mktemp("policies") / "flawed.json"
    as_policy("mystery15").save(path)
    return path
