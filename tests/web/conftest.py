import pytest

import jufa


@pytest.fixture(autouse=True, scope="module")
def web_extra():
    for name in "fastapi", "uvicorn":
        pytest.importorskip(name, reason='needs the extra: pip install ".[web,test-web]"')


@pytest.fixture
def connect(tmp_path):
    """A client that calls the application in this process, so nothing listens anywhere."""
    pytest.importorskip("httpx2", reason='needs the extra: pip install ".[test-web]"')
    from fastapi.testclient import TestClient

    from jufa.web.app import create_app
    from jufa.web.guard import Access

    def connect(host="127.0.0.1", names=(), *, url="http://127.0.0.1:8000", peer="127.0.0.1"):
        app = create_app(tmp_path, jufa.load(), Access(host, names))
        return TestClient(app, url, client=(peer, 50000), headers={"X-Jufa-Person": "Lin"})

    return connect
