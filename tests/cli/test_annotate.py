import json
from pathlib import Path

import pytest

CALL = "annotate", "-", "-o", "out", "--level", "words", "-j", "1"
LINE = "音乐" * 200 + "\n"


def texts():
    parts = sorted(Path("out").glob("*.jsonl"))
    return [json.loads(line)["text"] for part in parts for line in part.read_bytes().splitlines()]


def test_a_stream_that_was_cut_short_is_resumed(run):
    call = *CALL, "--part-size", "0.001", "--json"
    assert run(*call, stdin=LINE + "北").status == 0
    assert json.loads(run(*call, stdin=LINE + "北京\n").out)["resumed"] == 1
    assert texts() == [LINE[:-1], "北京"]


@pytest.mark.parametrize("other", ["", "北京\n", LINE, LINE + "上海\n"], ids=range(4))
def test_a_stream_is_not_replaced_by_another_or_a_shorter_one(run, other):
    call = *CALL, "--part-size", "0.001"
    assert run(*call, stdin=LINE + "北京\n").status == 0
    status, _, err = run(*call, stdin=other)
    assert status == 2 and "another stream" in err
    assert texts() == [LINE[:-1], "北京"] and Path("out/_summary.json").exists()


def test_a_reject_is_in_the_summary_and_the_exit_status(run):
    status, _, err = run(*CALL, stdin='{"text": "音乐"}\n{"text": 3}\n')
    assert status == 1 and "records 1," in err and "rejected 1" in err
    assert "<stdin>:2: its 'text' is 3" in err
