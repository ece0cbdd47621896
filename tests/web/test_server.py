import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from live_server import Client, LiveServer
from simulated_editors import survive_a_kill

import jufa

PAGE = Path(jufa.__file__).with_name("web") / "page"


def test_no_acknowledged_edit_is_lost_when_the_server_is_killed(tmp_path):
    counts = survive_a_kill(tmp_path, 20, lambda edits, _: edits >= 30)
    assert counts.keys() == {"acknowledged", "conflicts", "unanswered"}


def test_many_connections_and_a_port_in_use(tmp_path):
    def parse(number):
        reply = Client(server).call("POST", "parse/batch", {"texts": [f"我有{number}本书。"] * 3})
        return [result["sentences"][0]["text"] for result in reply]

    with LiveServer(tmp_path / "projects") as server, ThreadPoolExecutor(64) as pool:
        assert list(pool.map(parse, range(64))) == [[f"我有{n}本书。"] * 3 for n in range(64)]
        second = subprocess.run([*server.command, "--port", str(server.port)], capture_output=True)
    assert (second.returncode, second.stderr.count(b"\n"), server.log) == (2, 1, "")
    assert not any(tmp_path.iterdir())


def test_every_phrase_of_the_page_is_translated_and_none_is_markup():
    string = r'"(?:[^"\\\n]|\\.)*"'
    scripts = "".join(p.read_text("utf-8") for p in PAGE.glob("*.js") if p.name != "chinese.js")
    phrases = set(map(json.loads, re.findall(rf"\bt\(\s*({string})", scripts)))
    pairs = re.findall(rf"({string}|\w+):\s+({string})", (PAGE / "chinese.js").read_text("utf-8"))
    chinese = {english.strip('"'): translation for english, translation in pairs}
    assert chinese.keys() == phrases
    for english, translation in chinese.items():
        assert set(re.findall(r"{\w+}", english)) == set(re.findall(r"{\w+}", translation))
    assert not re.search("innerHTML|outerHTML|insertAdjacentHTML", scripts)


def test_every_code_of_a_refusal_is_translated():
    sources = [*PAGE.parent.glob("*.py"), *(PAGE.parents[1] / "workbench").glob("*.py")]
    raised = r'(?:Error\(|refusal\(\d+, |_require\(.*, )"([a-z_]+)"'
    codes = set(re.findall(raised, "".join(path.read_text("utf-8") for path in sources)))
    translated = re.findall(r"(\w+): {[^}]*?zh: ", (PAGE / "refusals.js").read_text("utf-8"))
    assert {"conflict", "unknown_tag", "token"} <= codes <= set(translated)
