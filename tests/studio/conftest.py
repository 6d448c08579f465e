import json
from pathlib import Path

import pytest

from tests.studio.driving import afresh, visit
from tests.studio.running import running


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    with running(tmp_path_factory.mktemp("studio")) as server:
        yield server


@pytest.fixture(scope="session")
def tab(browser, studio):
    with visit(browser, studio.address) as page:
        yield page


@pytest.fixture
def page(tab, cli):
    """The first screen, with no work. The working folder is empty."""
    afresh(tab)
    return tab


@pytest.fixture
def plot(cli):
    """An outline of 42 m from west to east, by 33 m."""
    corners = [[0, 51], [0.0006, 51], [0.0006, 51.0003], [0, 51.0003], [0, 51]]
    Path("plot.geojson").write_text(json.dumps({"type": "Polygon", "coordinates": [corners]}))
    return Path("plot.geojson")
