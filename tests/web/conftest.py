import pytest

from tests.web.servers import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("served"))
    yield running
    assert "Traceback" not in running.stop()
