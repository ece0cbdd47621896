import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import jufa

TEXT = "我们已经讨论过这个问题，大家都觉得这个办法很好。\n\n他们明天早上一起去北京。\n"


def test_cut_writes_a_line_for_each_line(run):
    Path("words.txt").write_text("Red Fox\n", "utf-8")
    result = run("cut", "-u", "words.txt", stdin="我们喜欢Red Fox。\r\n \r\n  再见")
    assert result == (0, "我们 喜欢 Red\u00a0Fox 。\n\n再见\n", "")


def test_tag_writes_a_line_for_each_line(run):
    assert run("tag", stdin="我喜欢音乐\n\n").out == "我/PRON 喜欢/VERB 音乐/NOUN\n\n"


def test_parse_writes_what_the_api_gives(run):
    text = TEXT.replace("\n\n", "\n")
    assert run("parse", stdin=text).out == jufa.parse(text).to_conllu()
    first = json.loads(run("parse", "--format", "jsonl", stdin=TEXT).out.splitlines()[0])
    assert first["text"] == TEXT.split()[0]
    assert "nsubj" in run("parse", "--tree", stdin=TEXT).out


@pytest.mark.parametrize("command", ["cut", "tag", "parse"])
def test_workers_change_nothing(run, command):
    text = "".join(f"第{n}个句子。\n" for n in range(2000 if command == "parse" else 80_000))
    assert run(command, "-j", 2, stdin=text) == run(command, stdin=text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_encodings_are_detected(run, encoding):
    assert run("cut", stdin=TEXT.encode(encoding)) == run("cut", stdin=TEXT)


@pytest.mark.parametrize(
    ("keep", "tag_kept", "arc_kept"),
    [("words", False, False), ("tags", True, False), ("arcs", True, True)],
)
def test_parse_keeps_what_it_is_told_to(run, keep, tag_kept, arc_kept):
    given = (
        "# sent_id = mine\n"
        "1\t我们已经\t_\t_\t_\t_\t3\tvocative\t_\t_\n"
        "2\t喜欢\tlike\tVERB\t_\t_\t_\t_\t_\t_\n"
        "3\t书\t_\tSYM\t_\t_\t_\t_\t_\t_\n\n"
    )
    comment, *lines = run("parse", "--keep", keep, stdin=given).out.strip().split("\n")
    rows = [line.split("\t") for line in lines]
    assert (comment, rows[0][1], rows[1][2]) == ("# sent_id = mine", "我们已经", "like")
    assert (rows[2][3] == "SYM", rows[0][6:8] == ["3", "vocative"]) == (tag_kept, arc_kept)
    assert [row[6] for row in rows].count("0") == 1


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["cut", "good.txt", "absent.txt"], 1, "absent.txt: cannot be read"),
        (["cut", "good.txt", "-m", "good.txt"], 1, "good.txt: is not a jufa model"),
        (["cut", "good.txt", "--encoding", "ascii"], 1, "good.txt:1"),
        (["cut", "good.txt", "--encoding", "nonesuch"], 2, "unknown encoding"),
        (["parse", "bad.conllu"], 1, "bad.conllu:2"),
    ],
)
def test_a_failure_is_one_line_and_leaves_the_output_alone(run, arguments, status, message):
    Path("good.txt").write_text(TEXT, "utf-8")
    Path("bad.conllu").write_text("1\t书\t_\t_\t_\t_\t_\t_\t_\t_\n2\t多\n", "utf-8")
    Path("out.txt").write_text("old")
    result = run(*arguments, "-o", "out.txt")
    assert (result.status, result.err.count("\n")) == (status, 1)
    assert message in result.err
    assert Path("out.txt").read_text() == "old"
    assert len(list(Path().iterdir())) == 3


def test_output_never_replaces_the_dictionary(run):
    Path("words.txt").write_text("云杉\n", "utf-8")
    assert run("cut", "-u", "words.txt", "-o", "words.txt", stdin=TEXT).status == 2


def test_a_numbered_table_is_parsed_as_text(run):
    assert "很好" in run("parse", stdin="1\t张三\t男\t25\t北京\t汉\t3\t本科\t已婚\t很好\n").out


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM to catch")
def test_a_terminated_command_leaves_the_output_alone(tmp_path):
    (output := tmp_path / "out.txt").write_text("old")
    command = [sys.executable, "-m", "jufa", "cut", "-o", output]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        process.stdin.write(TEXT.encode() * 20_000)  # more than a pipe holds, so it has started
        process.terminate()
        assert process.wait(60) == 143
    assert (list(tmp_path.iterdir()), output.read_text()) == ([output], "old")


def test_a_pipe_is_answered_line_by_line_in_any_locale():
    command, environment = [sys.executable, "-m", "jufa", "cut"], os.environ | {"LC_ALL": "C"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, env=environment, **pipes) as process:
        process.stdin.write("我喜欢音乐\n".encode())
        assert process.stdout.readline().decode() == "我 喜欢 音乐\n"
