import json
from pathlib import Path

import pytest

DOCUMENTS = """\
{"id": "music", "text": "我喜欢音乐。\\u001b[31m{0}"}
{"id": 7, "text": "他們明天去北京。"}
{"text": "北京的音乐很好。"}
"""


@pytest.fixture
def indexed(run):
    Path("a.jsonl").write_text(DOCUMENTS, "utf-8")
    assert run("search", "index", "a.jsonl", "-o", "index", "--terms", "bigrams").status == 0
    Path("queries").write_text('# topics\n"q1"\t喜欢 音乐\t\nq2 北京的\n', "utf-8")
    return run


def test_a_query_marks_its_matches(indexed):
    out = indexed("search", "query", "index", "喜歡", "音樂").out
    assert "1. music" in out and "我【喜欢音乐】。 [31m{0}" in out and "2. a.jsonl:3" in out
    [hit] = json.loads(indexed("search", "query", "index", "他们", "--json").out)
    assert (hit["id"], hit["highlights"]) == ("7", [[0, 2]])
    assert indexed("search", "query", "index", "*") == (0, "", "jufa: no document matches\n")


@pytest.mark.parametrize(
    "qrels",
    [
        "q1 0 music 1\nq2  0  7  2\n\n",
        "query-id\tcorpus-id\tscore\nq1\tmusic\t1\nq2\t7\t2\n",
        '"q1", 0, music, 1.0\r\n"q2", 0, 7, 2.0',
    ],
)
def test_eval(indexed, qrels):
    Path("qrels").write_text(qrels)
    report = json.loads(indexed("search", "eval", "index", "queries", "qrels", "-k1", "--json").out)
    halves = dict.fromkeys(["precision", "recall", "ndcg"], 0.5)
    assert report == {"queries": 2, "top": 1, "mrr": 0.75, **halves}


@pytest.mark.parametrize(
    ("qrels", "message"),
    [
        ("q1 0 music 1\nq2 0 7\tyes\n", "qrels:2: expected"),
        ("q1 0 music 1\nq1 0 music 0\n", "qrels:2: judges"),
        ("q1 0 music 1\nq2 0 7\n", "qrels:2: has 3 cells, not 4"),
        ("q1 0 music\nq2 0 7 1\n", "qrels:1: expected"),
        ("q3 0 music 1\n", "'q3' is judged but not given"),
        ("", "holds no judgements"),
    ],
)
def test_bad_judgements(indexed, qrels, message):
    Path("qrels").write_text(qrels)
    status, _, err = indexed("search", "eval", "index", "queries", "qrels")
    assert status == 1 and message in err and err.count("\n") == 1


@pytest.mark.parametrize(
    ("queries", "message"),
    [("q1\t音乐\tchecked\n", "expected an id"), ('q1\t"音乐\n北京 上海"\n', "a quoted query")],
)
def test_a_third_column_or_a_second_line_is_not_misread(indexed, queries, message):
    Path("queries").write_text(queries, "utf-8")
    assert f"queries:1: {message}" in indexed("search", "eval", "index", "queries", "none").err


def test_bad_records_are_rejected_and_the_rest_indexed(indexed):
    Path("b.jsonl").write_text('{"id": 7.0, "text": "again"}\n{"text"\n')
    status, out, _ = indexed("search", "index", "a.jsonl", "b.jsonl", "-o", "index", "--json")
    assert (status, json.loads(out)["documents"], json.loads(out)["rejected"]) == (1, 3, 2)
    assert "repeats the id '7'" in Path("index.rejects.ndjson").read_text("utf-8")


def test_a_file_that_cannot_be_read_is_one_reject(indexed):
    Path("b.txt.gz").write_text("not packed")
    Path("c.tsv").write_text("7\tagain\n")
    call = "search", "index", "b.txt.gz", "c.tsv", "a.jsonl", "-o", "index", "--json"
    status, out, err = indexed(*call, "--terms", "bigrams")
    assert (status, json.loads(out)["documents"], json.loads(out)["rejected"]) == (1, 3, 2)
    assert "b.txt.gz:1: cannot be read" in err


def test_queries_can_be_in_a_table(indexed):
    Path("queries.csv").write_text("id,query\nq1,喜欢音乐\n", "gbk")
    Path("qrels").write_text("q1 0 music 1\n")
    report = indexed("search", "eval", "index", "queries.csv", "qrels", "--json").out
    assert json.loads(report)["mrr"] == 1


def test_nothing_is_lost_to_a_bad_call(indexed):
    before = Path("index").read_bytes()
    status, _, err = indexed("search", "index", "a.jsonl", "-o", "index", "--field", "body")
    assert status == 1 and "a.jsonl:1: has no 'body'" in err
    assert Path("index").read_bytes() == before
    assert indexed("search", "index", "a.jsonl", "-o", "a.jsonl").status == 2
    assert "not a search index" in indexed("search", "query", "a.jsonl", "好").err
