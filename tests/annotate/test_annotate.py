import bz2
import gzip
import json
import lzma
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import pytest

import jufa
from jufa.annotate import Analysis, annotate

LINES = ["我喜欢音乐。他們明天去北京。", "", 'He said "你好" \\ 👍🏽', "第一行\u2028第二行\x00"]
TEXT = "".join(line + "\n" for line in LINES)


@pytest.fixture
def words():
    return Analysis(jufa.load(), "words")


@pytest.fixture
def pq():
    return pytest.importorskip("pyarrow.parquet", reason='needs pip install ".[parquet]"')


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(folder, pattern="*.jsonl"):
    texts = (path.read_text("utf-8") for path in sorted(folder.glob(pattern)))
    return [json.loads(line) for text in texts for line in text.splitlines()]


def rejects(folder):
    return [(r["line"], r["reason"]) for r in written(folder, "_rejects.ndjson")]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", TEXT.encode()),
        ("a", TEXT[:-1].encode("utf-8-sig")),
        ("a.txt", TEXT.replace("\n", "\r\n").encode("utf-16")),
        ("a.txt", TEXT.replace("\n", "\r").encode()),
        ("a.txt.gz", gzip.compress(TEXT.encode(), mtime=0)),
        ("a.bz2", bz2.compress(TEXT.encode())),
        ("A.XZ", lzma.compress(TEXT.encode())),
    ],
    ids=range(7),
)
def test_each_line_of_text_is_a_record(tmp_path, words, name, data):
    (tmp_path / name).write_bytes(data)
    summary = annotate([name], "out", words, part_bytes=20)
    assert written(tmp_path / "out") == [
        {"file": name, "line": number, "text": line, "words": jufa.cut(line)}
        for number, line in enumerate(LINES, 1)
    ]
    assert (summary.records, summary.parts, summary.rejected) == (4, 3, 0)


def test_trees_count_through_the_record(tmp_path):
    (tmp_path / "a.txt").write_text(LINES[0], "gb18030")
    annotate("a.txt", "out", Analysis(jufa.load(), offsets=True), encoding="gb18030")
    [record], tokens = written(tmp_path / "out"), list(jufa.parse(LINES[0]))
    assert record["upos"] == [t.upos for t in tokens]
    assert record["deprels"] == [t.deprel for t in tokens]
    assert record["starts"] == [t.start for t in tokens]
    assert set(record["sentences"]) == {1, 2}
    for head, token in zip(record["heads"], tokens, strict=True):
        expected = token.sentence[token.head - 1].end if token.head else None
        assert (record["ends"][head - 1] if head else None) == expected


@pytest.mark.parametrize("text", [*LINES, " 2024年的加速度\x1c\u3000 \u0301New York\n"])
def test_coarse_words_with_offsets(text):
    words, starts, ends = Analysis(jufa.load(), "words", offsets=True, coarse=True)(text)
    assert words == jufa.cut(text, coarse=True)
    assert words == [text[start:end] for start, end in zip(starts, ends, strict=True)]


def test_json_keeps_its_other_fields_to_the_letter(tmp_path, words):
    opening = '{"id": 1.10, "big": 123456789012345678901234567890, "body": "\\u6211\\ud800"'
    (tmp_path / "dump").write_text(opening + "} \u3000\n\n", "utf-8")
    annotate(["dump"], "out", words, field="body", gzip=True)
    [part] = (tmp_path / "out").glob("*.jsonl.gz")
    assert (
        gzip.decompress(part.read_bytes()).decode() == opening + ', "words": ["我", "\\ud800"]}\n'
    )


def test_bad_records_are_rejected_one_by_one(tmp_path, words):
    good = '{"text": "我们已经讨论过这个问题。"}'.encode()
    bad = [b'{"text": "\xff"}', b'{"text": ', b"[]", b'{"body": ""}', b'{"text": null}']
    bad += [b'{"text": 5}', b'{"text": "", "words": 3}', b"[" * 100_000]
    (tmp_path / "a.jsonl").write_bytes(b"\n".join([good, *bad, good]))
    summary = annotate(["a.jsonl"], "out", words, part_bytes=50)
    assert (summary.records, summary.rejected, len(written(tmp_path / "out"))) == (2, 8, 2)
    assert summary.first_reject.startswith("a.jsonl:2: has bytes")
    clues = ["--encoding", "not JSON", "object", "['body']", "null", "5", "--prefix", "not JSON"]
    for number, (clue, (line, reason)) in enumerate(
        zip(clues, rejects(tmp_path / "out"), strict=True), 2
    ):
        assert line == number and clue in reason
    assert written(tmp_path / "out", "_rejects.ndjson")[1]["record"] == '{"text": '


def test_a_bad_byte_in_another_encoding_spoils_only_its_line(tmp_path, words):
    (tmp_path / "a.txt").write_bytes("音乐\n".encode("gbk") + b"\x81\n" + "北京\n".encode("gbk"))
    annotate(["a.txt"], "out", words, encoding="gb18030")
    assert [record["text"] for record in written(tmp_path / "out")] == ["音乐", "北京"]
    assert [line for line, _ in rejects(tmp_path / "out")] == [2]


def test_a_damaged_archive_is_reported_and_finished_once_repaired(tmp_path, words):
    (tmp_path / "in").mkdir()
    whole = gzip.compress("".join(f"{n:1000}\n" for n in range(2000)).encode())
    (tmp_path / "in/a.txt.gz").write_bytes(whole[:-100])
    (tmp_path / "in/b.txt").write_text("好\n", "utf-8")
    (tmp_path / "in/_SUCCESS").write_text("no record\n")
    summary = annotate(["in", "in/b.txt"], "out", words, part_bytes=500_000)
    [(line, reason)] = rejects(tmp_path / "out")
    assert line == summary.records > 1000 and "from here on" in reason

    (tmp_path / "in/a.txt.gz").write_bytes(whole)
    summary = annotate(["in", "in/b.txt"], "out", words, part_bytes=500_000)
    assert [r["words"] for r in written(tmp_path / "out")] == [
        [str(n)] for n in [*range(2000), "好"]
    ]
    assert (summary.resumed, rejects(tmp_path / "out")) == (4, [])


def test_resuming_redoes_only_what_is_missing_or_changed(tmp_path, words):
    (tmp_path / "a.txt").write_text("a\nb\nc\nd\n")
    annotate(["a.txt"], "out", words, part_bytes=1)
    (tmp_path / "out/part-00000-000000.jsonl").unlink()
    (tmp_path / "a.txt").write_text("a\nb\nx\n")
    assert annotate(["a.txt"], "out", words, part_bytes=1).resumed == 1
    assert [record["text"] for record in written(tmp_path / "out")] == ["a", "b", "x"]


def test_a_folder_is_never_shared_with_other_work(tmp_path, words):
    (tmp_path / "a.jsonl").write_text('{"body": "a"}\n')
    assert annotate(["a.jsonl"], "out", words).rejected == 1
    assert annotate(["a.jsonl"], "out", words, field="body").records == 1
    with pytest.raises(jufa.UsageError, match=r"other settings \(user words\)"):
        annotate(["a.jsonl"], "out", Analysis(jufa.load(None, ["ab"]), "words"), field="body")
    with pytest.raises(jufa.UsageError, match="overlap"):
        annotate(["."], "more", words)
    with pytest.raises(jufa.UsageError, match="other files"):
        annotate(["a.jsonl"], "out/_receipts", words)
    with pytest.raises(jufa.DataError, match=r"b\.txt: cannot be read"):
        annotate(["a.jsonl", "b.txt"], "more", words)
    assert len(written(tmp_path / "out")) == 1


@pytest.mark.parametrize("name", ["a.parquet", "a.parquet.gz", "000000_0"])
def test_parquet_keeps_its_columns_and_their_types(tmp_path, pq, name):
    import pyarrow as pa

    table = pa.table(
        {
            "price": [Decimal("1.10")] * 500,
            "source": pa.array(["news", "web"] * 250).dictionary_encode(),
            "text": pa.array([*LINES, None] * 100, pa.large_string()),
        }
    )
    pq.write_table(table, tmp_path / name, row_group_size=150, compression="gzip")
    if name.endswith(".gz"):
        (tmp_path / name).write_bytes(gzip.compress((tmp_path / name).read_bytes()))
    analysis = Analysis(jufa.load(), "tags", prefix="zh_")
    summary = annotate([name], "out", analysis, part_bytes=1000)
    result = pq.read_table(tmp_path / "out")
    assert result.select(table.column_names).schema.types == table.schema.types
    assert result.select(table.column_names).to_pylist() == table.drop_null().to_pylist()
    assert result["zh_words"].to_pylist() == [jufa.cut(line) for line in LINES] * 100
    assert [line for line, _ in rejects(tmp_path / "out")] == list(range(5, 501, 5))
    assert annotate([name], "out", analysis, part_bytes=1000).resumed == summary.parts > 1


def test_zstandard_and_damaged_files(tmp_path, words, pq):
    import pyarrow as pa

    packed = pa.compress(TEXT.encode(), "zstd", asbytes=True)
    (tmp_path / "a.txt.zst").write_bytes(packed)
    (tmp_path / "b.txt.zst").write_bytes(packed[:-5])
    (tmp_path / "c.parquet").write_bytes(b"PAR1 and no more")
    summary = annotate(["a.txt.zst", "b.txt.zst", "c.parquet"], "out", words)
    assert (summary.records, summary.rejected) == (4, 2)


def test_parquet_keeps_nested_columns_nulls_and_far_dates(tmp_path, words, pq):
    import pyarrow as pa

    table = pa.table(
        {
            "text": [None, "音乐", "北京", None, None, "好"],
            "meta": [{"tags": ["a", None], "score": None}, None, {"tags": None, "score": 1.5}] * 2,
            "title": pa.array(["a", None, "c"] * 2, pa.string_view()),
            "until": [datetime(9999, 12, 31)] * 6,
        }
    )
    pq.write_table(table, "a.parquet", use_deprecated_int96_timestamps=True)
    assert annotate("a.parquet", "out", words).rejected == 3
    expected = [row | {"words": [row["text"]]} for row in table.to_pylist() if row["text"]]
    assert pq.read_table("out").to_pylist() == expected


def test_parquet_keeps_the_columns_that_it_was_partitioned_by(words, pq):
    import pyarrow as pa

    table = pa.table({"text": ["音乐", "北京"], "来源": ["新闻/a=b", None]})
    pq.write_to_dataset(table, "in", ["来源"])
    annotate("in", "out", words)
    result = pq.read_table("out").select(table.column_names)
    assert result.sort_by("text") == table.sort_by("text")


def test_the_same_name_in_another_folder_is_another_input(tmp_path, words, monkeypatch):
    for year in ("2023", "2024"):
        Path(year).mkdir()
        Path(year, "a.txt").write_text(year)
    annotate(["2023/a.txt", "2024/a.txt"], "both", words)
    assert [record["text"] for record in written(tmp_path / "both")] == ["2023", "2024"]

    monkeypatch.chdir(tmp_path / "2023")
    annotate("a.txt", "../out", words)
    monkeypatch.chdir(tmp_path / "2024")
    with pytest.raises(jufa.UsageError, match=r"other settings \(inputs\)"):
        annotate("a.txt", "../out", words)
    assert [record["text"] for record in written(tmp_path / "out")] == ["2023"]


def test_the_encoding_and_the_format_can_be_corrected(tmp_path, words):
    Path("a.txt").write_bytes(b'{"text": "a"}\n' + '{"text": "音乐"}\n'.encode("gbk"))
    assert annotate("a.txt", "out", words, encoding="utf-8", part_bytes=1).rejected == 1
    summary = annotate("a.txt", "out", words, encoding="gbk", part_bytes=1)
    assert (summary.rejected, summary.resumed) == (0, 1)
    annotate("a.txt", "out", words, encoding="gbk", format="jsonl", part_bytes=1)
    assert [record["text"] for record in written(tmp_path / "out")] == ["a", "音乐"]


def test_files_made_from_the_parts_are_left_alone(words):
    Path("a.txt").write_text("a\n")
    annotate("a.txt", "out", words)
    (own := Path("out/part-00000-000000.csv")).write_text("mine")
    annotate("a.txt", "out", words)
    assert own.read_text() == "mine"


def test_tables_and_documents_are_not_taken_for_lines_of_text(tmp_path, words):
    Path("a.csv").write_text("id,text\n1,a\n")
    Path("b.docx").write_bytes(b"PK\x03\x04word/\n")
    assert annotate(["a.csv", "b.docx"], "out", words).records == 0
    [(_, table), (_, document)] = rejects(tmp_path / "out")
    assert table.startswith("is a table") and document.startswith("is a .docx file")
    assert annotate("a.csv", "out", words, format="text").records == 2
