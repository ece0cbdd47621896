import json
from pathlib import Path

CALL = "annotate", "-", "-o", "out", "--level", "words", "-j", "1"


def test_a_stream_is_resumed_but_not_replaced_by_another(run):
    assert run(*CALL, stdin="音乐\n").status == 0
    assert json.loads(run(*CALL, "--json", stdin="音乐\n").out)["resumed"] == 1
    status, _, err = run(*CALL, stdin="北京\n")
    assert status == 2 and "another stream" in err
    assert json.loads(Path("out/part-00000-000000.jsonl").read_bytes())["words"] == ["音乐"]


def test_a_reject_is_in_the_summary_and_the_exit_status(run):
    status, _, err = run(*CALL, stdin='{"text": "音乐"}\n{"text": 3}\n')
    assert status == 1 and "records 1," in err and "rejected 1" in err
    assert "<stdin>:2: its 'text' is 3" in err
