import pytest

import labyrinth
from tests.browsing import tabs


@pytest.fixture(autouse=True)
def quick_locks(monkeypatch):
    """New locks derive keys in few rounds; the sample locks have the real number."""
    monkeypatch.setattr("labyrinth.hunt.lock.ITERATIONS", 10)


@pytest.fixture
def make(cli):
    def make(line):
        cli(f"{line} --seed page -o x.html")
        return labyrinth.load("x.json")

    return make


@pytest.fixture
def tab(browser):
    with tabs(browser) as open_tab:
        yield open_tab
