"""The other addresses here are only names in requests made in this process."""

import pytest
from typer.testing import CliRunner

from jufa import UsageError
from jufa.cli import app
from jufa.workbench.people import People

BODY = {"text": "好"}
ELSEWHERE = "192.0.2.7"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "other.example:8000", "Origin": "http://other.example:8000"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
    ids=str,
)
def test_only_the_server_s_own_page_may_call_it(connect, headers, status):
    reply = connect().post("/api/cut", json=BODY, headers=headers)
    assert reply.status_code == status
    assert "access-control-allow-origin" not in reply.headers


def test_a_link_from_another_site_opens_the_page(connect):
    assert connect().get("/", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200


@pytest.mark.parametrize(
    "server",
    [
        {"host": "0.0.0.0", "url": "http://192.0.2.1:8000", "peer": ELSEWHERE},
        {"host": "0.0.0.0"},
        {"names": ["Trees.example"], "url": "https://trees.example"},
        {"peer": ELSEWHERE},
    ],
    ids=["every address", "from its own machine", "behind a proxy", "behind an unnamed proxy"],
)
def test_beyond_loopback_every_endpoint_needs_a_token_which_names_the_person(
    connect, tmp_path, server
):
    client, people = connect(**server), People(tmp_path)
    token = {"Authorization": f"Bearer {people.add('吴')}"}
    assert client.get("/").status_code == 200
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        for method in methods:
            assert client.request(method, path).status_code == 401
    assert client.get("/api/session", headers={"Authorization": "Bearer x"}).status_code == 401
    assert client.get("/api/session", headers=token).json()["person"] == "吴"
    assert client.get("/api/session", headers=token | {"Host": "other.example"}).status_code == 403
    people.remove("吴")
    assert client.get("/api/session", headers=token).status_code == 401


def test_a_shared_server_does_not_start_without_people(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr("jufa.web.server.serve", lambda app, host, *_: started.append(host))

    def serve(*options):
        return CliRunner().invoke(app, ["serve", str(tmp_path), *options])

    assert isinstance(serve("--host", "0.0.0.0").exception, UsageError)
    assert People(tmp_path).owner(serve("--add-person", "林").stdout.strip()) == "林"
    assert serve().exit_code == serve("--host", "0.0.0.0").exit_code == 0
    assert started == ["127.0.0.1", "0.0.0.0"]


def test_a_body_past_the_limit_is_refused_whether_or_not_it_says_its_size(connect):
    client, json = connect(), {"Content-Type": "application/json"}
    client.post("/api/projects", json={"name": "p"})
    for path, limit in ("cut", 2**20), ("projects/p/import", 32 * 2**20):
        said = client.post(f"/api/{path}", headers=json | {"Content-Length": str(limit + 1)})
        unsaid = client.post(f"/api/{path}", content=iter([b" " * limit, b" "]), headers=json)
        assert said.json()["code"] == unsaid.json()["code"] == "too_large"
        assert said.status_code == unsaid.status_code == 413
