"""The real command, with its workers or itself killed on the way."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

RECORDS = 6000


@pytest.fixture
def command(tmp_path):
    records = ({"id": n, "text": None if n == 7 else "他们明天去北京。"} for n in range(RECORDS))
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    paths = [tmp_path / "a.jsonl", "-o", tmp_path / "out"]
    return [sys.executable, "-m", "jufa", "annotate", *paths, "--part-size", "0.004", "--json"]


@contextmanager
def under_way(command, folder):
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            while len(list(folder.glob("part-*"))) < 5:
                assert process.poll() is None
                time.sleep(0.01)
            yield process
        finally:
            process.kill()


def check(folder, status, report):
    lines = [line for p in sorted(folder.glob("*.jsonl")) for line in p.read_bytes().splitlines()]
    assert [json.loads(line)["id"] for line in lines] == [n for n in range(RECORDS) if n != 7]
    assert len((folder / "_rejects.ndjson").read_bytes().splitlines()) == 1
    assert not list(folder.rglob("*.tmp"))
    summary = json.loads(report)
    assert (status, summary["records"], summary["rejected"]) == (1, RECORDS - 1, 1)
    return summary


def local_workers(process):
    return [p for p in psutil.Process(process.pid).children() if "spawn_main" in str(p.cmdline())]


def test_a_local_worker_is_killed(tmp_path, command):
    with under_way([*command, "-j", "2"], tmp_path / "out") as process:
        local_workers(process)[0].kill()
        assert not (tmp_path / "out/_summary.json").exists()
        report = process.communicate(timeout=120)[0]
    check(tmp_path / "out", process.returncode, report)


def test_the_command_is_killed(tmp_path, command):
    with under_way([*command, "-j", "2"], tmp_path / "out") as process:
        workers = local_workers(process)
        process.kill()
        process.communicate(timeout=120)  # Its workers hold the pipe until they end.
    assert len(workers) == 2
    again = subprocess.run([*command, "-j", "1"], stdout=subprocess.PIPE)
    summary = check(tmp_path / "out", again.returncode, again.stdout)
    assert 0 < summary["resumed"] < summary["parts"]


def test_on_a_cluster_the_command_and_then_a_worker_are_killed(tmp_path, command, dask_cluster):
    command += ["--scheduler", dask_cluster.scheduler_address]
    with under_way(command, tmp_path / "out"):
        pass
    for part in sorted((tmp_path / "out").glob("part-*"))[1:]:
        part.unlink()
    with under_way(command, tmp_path / "out") as process:
        psutil.Process(dask_cluster.workers[0].pid).kill()
        assert not (tmp_path / "out/_summary.json").exists()
        report = process.communicate(timeout=120)[0]
    assert check(tmp_path / "out", process.returncode, report)["resumed"] >= 1
