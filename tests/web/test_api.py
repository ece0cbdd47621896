import base64
import csv
import tempfile
from xml.etree import ElementTree

import pytest

import jufa

TEXTS = ["我喜欢音乐。𠮷田明天去 New York。", "", " \n", "<script>alert(1)</script>很好"]


@pytest.fixture
def client(connect):
    with connect() as client:
        yield client


def imported(client, name, content, **options):
    assert client.post(f"/api/projects/{name}/import", content=content, params=options).is_success
    client.app.state.folder.jobs[name].wait()
    return client.get(f"/api/projects/{name}/job").json()


def test_each_endpoint_gives_the_library_s_results_singly_and_in_batches(client):
    replies = {}
    for task in "cut", "tag", "parse":
        replies[task] = client.post(f"/api/{task}/batch", json={"texts": TEXTS}).json()
        assert replies[task] == [
            client.post(f"/api/{task}", json={"text": t}).json() for t in TEXTS
        ]
    for text, cut, tag, parse in zip(TEXTS, *replies.values(), strict=True):
        assert cut["words"] == jufa.cut(text)
        assert list(zip(tag["words"], tag["tags"], strict=True)) == jufa.tag(text)
        tokens = [token for sentence in parse["sentences"] for token in sentence["tokens"]]
        names = "text", "start", "end", "upos", "xpos", "head", "deprel"
        assert tokens == [{name: getattr(t, name) for name in names} for t in jufa.parse(text)]


def test_confidence_conllu_and_svg(client):
    body = {"text": TEXTS[3]}
    (sentence,) = client.post("/api/parse", json=body | {"confidence": True}).json()["sentences"]
    assert all(t["confidence"].keys() >= {"word", "upos", "head"} for t in sentence["tokens"])
    assert client.post("/api/parse/conllu", json=body).text == jufa.parse(TEXTS[3]).to_conllu()
    picture = ElementTree.fromstring(client.post("/api/parse/svg", json=body).text)
    assert "".join(n.text for n in picture.iter() if n.get("class") == "word") == TEXTS[3]


def test_openapi_describes_the_endpoints_and_no_page_needs_the_network(client):
    described = client.get("/openapi.json").json()
    assert {"/api/cut", "/api/tag/batch", "/api/projects/{project}/next"} <= set(described["paths"])
    assert "deprel" in described["components"]["schemas"]["Token"]["properties"]
    assert client.get("/docs").status_code == 404
    assert "/openapi.json" in client.get("/api/cut").json()["message"]
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("cut", b'{"text": "a\nb"}', "not JSON at character 11 (Invalid control"),
        ("cut", b'{"text": "\xff"}', "UTF-8"),
        ("cut", b'{"txt": "a"}', "text"),
        ("cut", b'{"text": 5}', "string"),
        ("cut", b'{"text": "\\ud800"}', "unicode"),
        ("cut", b'{"text": "", "\\ud800": 1}', "body"),
        ("cut/batch", b'{"texts": [' + b'"",' * 10_000 + b'""]}', "10000"),
        ("parse", b'{"confidence": true, "text": "' + b"a" * 10_001 + b'"}', "10000"),
        ("projects", b'{"name": "../up"}', "letters"),
        ("projects", b'{"name": "a", "scheme": "/etc/hostname"}', "ud, pmt"),
        ("projects", b'{"name": "a", "scheme": "s.toml", "scheme_file": "eA=="}', "s.toml: not a"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_bad_request_gets_one_line(client, path, content, message):
    reply = client.post(
        f"/api/{path}", content=content, headers={"Content-Type": "application/json"}
    )
    assert reply.status_code in (400, 422)
    assert message in reply.json()["message"]


def test_json_sent_as_a_form_is_told_the_header(client):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    reply = client.post("/api/cut", content='{"text": "a"}', headers=headers)
    assert "Content-Type" in reply.json()["message"]


def test_an_upload_is_never_in_a_temporary_file(client, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    client.post("/api/projects", json={"name": "p"})
    assert client.post("/api/projects/p/import", content="机密。").json()["state"] == "running"
    assert not any(scratch.iterdir())


def test_a_project_s_refusals_and_its_table_of_corrections(client, tmp_path):
    scheme = base64.b64encode('tags = ["=1+1", "名"]'.encode("gb18030")).decode()
    body = {"name": "p", "scheme": "我的.toml", "scheme_file": scheme}
    assert client.post("/api/projects", json=body).json()["scheme"] == "我的"
    assert client.post("/api/projects", json=body).status_code == 409
    failed = imported(client, "p", b"1\tx\t_\t_\t_\t_\tnone\t_\t_\t_\n", file="mine.conllu")
    assert failed["error"]["message"].startswith("mine.conllu:1: HEAD")
    assert (failed["error"]["code"], failed["error"]["place"]) == ("data", "mine.conllu:1")
    assert imported(client, "p", "好")["result"] == {"added": 1, "repeats": 0}

    path = "/api/projects/p/sentences/1"
    seen = {"revision": client.post(f"{path}/open").json()["revision"]}
    assert client.post(f"{path}/move", json=seen | {"move": "finish"}).json()["code"] == "invalid"
    edit = seen | {"kind": "tag", "word": 1, "value": "=1+1"}
    assert client.post(f"{path}/edit", json=edit, headers={"X-Jufa-Person": ""}).status_code == 422
    assert not client.post(f"{path}/edit", json=edit | {"kind": "head", "value": False}).is_success
    seen = {"revision": client.post(f"{path}/edit", json=edit).json()["revision"]}
    assert client.post(f"{path}/edit", json=edit).status_code == 409
    assert client.post(f"{path}/move", json=seen | {"move": "finish"}).is_success
    assert client.post("/api/projects/p/retrain").json()["code"] == "too_few"
    assert client.get(f"{path}9").status_code == client.get("/api/projects/q").status_code == 404
    assert client.get(path + "9" * 30).status_code == 422

    as_wu = {"X-Jufa-Person": "%E5%90%B4"}
    for step, body in ("edit", edit | {"value": "名"}), ("move", {"move": "finish"}):
        seen = {"revision": client.get(path).json()["revision"]}
        view = client.post(f"{path}/{step}", json=body | seen, headers=as_wu).json()
    assert view["second_by"] == "吴"
    rows = list(csv.reader(client.get("/api/projects/p/corrections.csv").text.splitlines()))
    assert rows[-1] == ["second", "tag", "'=1+1", "名", "1"]

    (tmp_path / "torn.sqlite").write_bytes(b"not a database" * 100)
    listed = client.get("/api/projects").json()
    assert listed[0]["counts"]["done"] == 1
    assert listed[1]["error"]["message"].startswith("torn.sqlite: cannot be used")
