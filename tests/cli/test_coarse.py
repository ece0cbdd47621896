import json

import pytest

import jufa

LINES = ["2031年3月去图书馆", "", "重力 加速度"]
TEXT = "\n".join(LINES)


def test_coarse_words_keep_the_lines(run):
    expected = [jufa.cut(line, coarse=True) for line in LINES]
    assert expected[0][0] == "2031年"
    assert [
        line.split() for line in run("cut", "--coarse", stdin=TEXT).out.splitlines()
    ] == expected
    out = run("cut", "--coarse", "--json", stdin=TEXT).out
    assert [json.loads(line)["words"] for line in out.splitlines()] == expected


def test_search_mode_gives_offsets_in_json(run):
    expected = [jufa.cut_for_search(line) for line in LINES]
    rows = map(json.loads, run("cut", "--search", "--json", stdin=TEXT).out.splitlines())
    assert [list(zip(r["words"], r["starts"], r["ends"], strict=True)) for r in rows] == expected
    plain = run("cut", "--search", stdin=TEXT).out.splitlines()
    assert plain == [" ".join(word for word, _, _ in spans) for spans in expected]


@pytest.mark.parametrize("other", [["--search"], ["--confidence"], ["-n", "2"]])
def test_options_that_cannot_apply_are_refused(run, other):
    result = run("cut", "--coarse", *other, stdin=TEXT)
    assert (result.status, result.out) == (2, "")
