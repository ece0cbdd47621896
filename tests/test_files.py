import gzip
import os
import stat
import subprocess
import sys
import threading

import pytest

from jufa.errors import DataError, UsageError
from jufa.files import atomic_write, open_text, read_blocks, read_lines, reading

SIMPLIFIED = "今天天气很好。\n我们去公园散步。\n"
TRADITIONAL = "今天天氣很好。\n我們去公園散步。\n"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")
unprivileged = pytest.mark.skipif(
    os.name != "posix" or not os.geteuid(), reason="needs permissions"
)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="in.txt"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((SIMPLIFIED, name) for name in ("utf-8", "utf-8-sig", "utf-16", "gb18030")),
        (TRADITIONAL, "big5"),
        (TRADITIONAL, "gbk"),
        ("你好\n", "gbk"),
        ("联通\n", "gbk"),
        ("你好\n", "big5"),
        ("é\n", "utf-8"),
        ("a\0中\n", "utf-8"),
        ("", "utf-8"),
        ("", "utf-8-sig"),
    ],
)
def test_the_encoding_is_detected(saved, text, encoding):
    path = saved(text.encode(encoding))
    assert "".join(read_blocks(path)) == text
    with open_text(path) as reader:
        assert list(reader) == text.splitlines(keepends=True)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "big5"])
@pytest.mark.parametrize("size", [50_000, reading.CHUNK_BYTES - 1, 2_000_001])
def test_ascii_before_the_first_chinese(saved, encoding, size):
    text = ("some English\n" * size)[:size] + TRADITIONAL
    assert "".join(read_blocks(saved(text.encode(encoding)))) == text


@pytest.mark.parametrize("size", [1, 2, 5, 1000])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_lines_do_not_depend_on_where_reads_end(saved, monkeypatch, size, encoding):
    monkeypatch.setattr(reading, "CHUNK_BYTES", size)
    path = saved("今天天气很好\r\n\r\n乙\r丙\x0b丁\n末".encode(encoding))
    assert list(read_lines(path)) == ["今天天气很好", "", "乙", "丙\x0b丁", "末"]
    assert all(block.endswith("\n") for block in read_blocks(path))


def test_a_named_encoding_overrules_and_still_drops_the_mark(saved):
    assert list(read_lines(saved("café".encode("latin-1")), "latin-1")) == ["café"]
    assert list(read_lines(saved("好".encode("utf-8-sig")), "utf-8")) == ["好"]
    for name in "klingon", "base64":
        with pytest.raises(UsageError, match="unknown encoding"):
            list(read_lines(saved(b"a"), name))


@pytest.mark.parametrize("copies", [10, 40_000])
@pytest.mark.parametrize("tail", [b"\xff\n", b"\xe4\xb8"])
def test_a_bad_byte_is_reported_with_its_line(saved, copies, tail):
    path = saved(SIMPLIFIED.encode() * copies + tail)
    with pytest.raises(DataError, match=rf"in.txt:{2 * copies + 1}: byte 0x.*--encoding"):
        list(read_lines(path))


def test_unreadable_files(saved, tmp_path):
    cut_short = saved(gzip.compress(SIMPLIFIED.encode())[:-12], "short.gz")
    for path in tmp_path / "missing", tmp_path, cut_short, saved(b"plain", "plain.gz"):
        with pytest.raises(DataError, match="cannot be read") as caught, open_text(path) as reader:
            reader.read()
        assert caught.value.place.file == str(path)


def test_gzip_both_ways(tmp_path):
    path = tmp_path / "text.gz"
    with atomic_write(path) as stream:
        stream.write(SIMPLIFIED)
    assert gzip.decompress(path.read_bytes()).decode() == SIMPLIFIED
    assert "".join(read_blocks(path)) == SIMPLIFIED


def test_a_pipe_is_answered_line_by_line_in_utf8_whatever_the_locale():
    echo = (
        "from jufa.files import *\n"
        "with atomic_write(None) as out:\n"
        "    for block in read_blocks('-'): out.write(block); out.flush()\n"
        "print('still open')"
    )
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", echo], env=environment, **pipes) as process:
        watchdog = threading.Timer(30, process.kill)
        watchdog.start()
        try:
            for line in b"hello\n", "你好\n".encode(), "再见\n".encode():
                process.stdin.write(line)
                process.stdin.flush()
                assert process.stdout.readline() == line
            assert process.communicate()[0].strip() == b"still open"
        finally:
            watchdog.cancel()


@pytest.mark.parametrize("error", [DataError("bad"), KeyboardInterrupt()])
@pytest.mark.parametrize("name", ["in.txt", "new.txt"])
def test_a_failed_write_changes_nothing(saved, tmp_path, error, name):
    path = saved(b"old")
    with pytest.raises(type(error)), atomic_write(tmp_path / name) as stream:
        stream.write("new" * 100_000)
        raise error
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"old"


def test_the_output_may_be_the_input(saved):
    path = saved(b"a\r\nb\r\n")
    with atomic_write(path) as stream:
        stream.writelines(block.upper() for block in read_blocks(path))
    assert path.read_bytes() == b"A\nB\n"


@posix_only
def test_the_mode_and_a_link_are_kept(saved, tmp_path):
    path, link = saved(b"old"), tmp_path / "link"
    path.chmod(0o640)
    link.symlink_to(path)
    with atomic_write(link, binary=True) as stream:
        stream.write(b"\xff")
    assert link.is_symlink()
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"\xff", 0o640)


@posix_only
def test_devices_are_written_in_place(capfd):
    for device in "/dev/null", "/dev/stdout":
        with atomic_write(device) as stream:
            stream.write("好\n")
    assert stat.S_ISCHR(os.lstat("/dev/null").st_mode)
    assert capfd.readouterr().out == "好\n"


def test_an_impossible_output_fails_before_any_work(tmp_path):
    for path in tmp_path / "missing" / "out", tmp_path:
        with pytest.raises(DataError, match="cannot be written"), atomic_write(path):
            pytest.fail("the block ran")


@unprivileged
def test_a_read_only_file_is_not_replaced(saved):
    path = saved(b"old")
    path.chmod(0o444)
    with pytest.raises(DataError, match="cannot be written"), atomic_write(path):
        pytest.fail("the block ran")


@posix_only
@pytest.mark.parametrize("size", [2000, 200_000])
def test_running_out_of_space_is_a_clear_error_and_changes_nothing(saved, tmp_path, size):
    path = saved(b"old")
    script = (
        "import resource, sys; from jufa.files import atomic_write\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
        f"with atomic_write(sys.argv[1]) as out: out.write('x' * {size})"
    )
    run = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert f"DataError: {path}: cannot be written" in run.stderr.splitlines()[-1]
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")
