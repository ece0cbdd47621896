"""The real command, with its workers or itself killed on the way.

It reads a pipe that the test fills, so it cannot finish before the kill, however slow the machine.
"""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

RECORDS, IN_A_PART = 300, 10
LINES = [
    json.dumps({"id": f"{n:03}", "text": [] if n == 7 else "他也买新报纸。"}).ljust(99) + "\n"
    for n in range(RECORDS)
]
FIRST, REST = ("".join(half).encode() for half in (LINES[:150], LINES[150:]))
FIRST_PARTS = 150 // IN_A_PART
TINY_MODEL = Path(__file__).parents[1] / "models/stored/mst.jufa"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def command(out):
    options = ["-m", TINY_MODEL, "--part-size", "0.001", "--json"]
    return [sys.executable, "-m", "jufa", "annotate", "-", "-o", out, *options]


@contextmanager
def under_way(command, out, parts):
    """The command, given half its input, once that many parts are finished."""
    with subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            process.stdin.write(FIRST)
            deadline = time.monotonic() + 600
            while len(list(out.glob("_receipts/0*"))) < parts:
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.02)
            yield process
        finally:
            process.kill()


def finish_without(worker, process, out):
    """The worker is stopped first, so that it dies holding whatever it is given."""
    worker.suspend()
    try:
        process.stdin.write(REST[:5000])
        time.sleep(0.5)
    finally:
        worker.kill()
    assert not (out / "_summary.json").exists()
    report = process.communicate(REST[5000:], timeout=600)[0]
    return check(out, process.returncode, report)


def check(out, status, report):
    lines = [line for p in sorted(out.glob("*.jsonl")) for line in p.read_bytes().splitlines()]
    assert [int(json.loads(line)["id"]) for line in lines] == [n for n in range(RECORDS) if n != 7]
    assert len((out / "_rejects.ndjson").read_bytes().splitlines()) == 1
    assert not list(out.rglob("*.tmp"))
    summary = json.loads(report)
    assert (status, summary["records"], summary["rejected"]) == (1, RECORDS - 1, 1)
    return summary


def local_workers(process):
    return [p for p in psutil.Process(process.pid).children() if "spawn_main" in str(p.cmdline())]


def test_a_local_worker_is_killed(command, out):
    with under_way([*command, "-j", "2"], out, 5) as process:
        finish_without(local_workers(process)[0], process, out)


def test_the_command_is_killed(command, out):
    with under_way([*command, "-j", "2"], out, 5) as process:
        workers = local_workers(process)
        process.kill()
        process.communicate(timeout=600)  # Its workers hold the pipe until they end.
    assert len(workers) == 2
    (out / ".jufa-0123456789ab.tmp").write_text("a part that was cut short")
    again = subprocess.run([*command, "-j", "1"], input=FIRST + REST, stdout=subprocess.PIPE)
    assert 5 <= check(out, again.returncode, again.stdout)["resumed"] <= FIRST_PARTS


def test_on_a_cluster_the_command_and_then_a_worker_are_killed(command, out, dask_cluster):
    command += ["--scheduler", dask_cluster.scheduler_address]
    with under_way(command, out, FIRST_PARTS):
        pass
    (out / "_receipts/00000-000003").unlink()
    with under_way(command, out, FIRST_PARTS) as process:
        summary = finish_without(psutil.Process(dask_cluster.workers[0].pid), process, out)
    assert summary["resumed"] == FIRST_PARTS - 1
    dask_cluster.wait_for_workers(2)  # for the tests that share it
