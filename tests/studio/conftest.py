import pytest

from tests.studio.running import running


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    with running(tmp_path_factory.mktemp("studio")) as server:
        yield server
