"""The clocks that the benchmarks share. Times are CPU seconds unless named otherwise."""

import os
import subprocess
import sys
import time
from collections import deque
from functools import partial
from pathlib import Path
from typing import NamedTuple

ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONUTF8": "1"}
JUFA = (sys.executable, "-m", "jufa")


class Usage(NamedTuple):
    seconds: float
    wall_seconds: float
    megabytes: float
    """The peak, which on Linux is never below the size of the process that started it."""


def timed(function, *arguments, **options):
    """The result, and the time that it took."""
    start = time.process_time()
    result = function(*arguments, **options)
    return result, time.process_time() - start


def seconds(function, *arguments):
    return timed(function, *arguments)[1]


def least_seconds(functions, rounds):
    """Each function's best round. They take turns, so that a busy spell slows them alike."""
    turns = [list(map(seconds, functions)) for _ in range(rounds)]
    return list(map(min, zip(*turns, strict=True)))


def call_on_each(function, items):
    deque(map(function, items), 0)


def best_speeds(functions, lines, rounds=7):
    """Millions of characters a second, at one call a line."""
    calls = [partial(call_on_each, function, lines) for function in functions]
    return [sum(map(len, lines)) / least / 1e6 for least in least_seconds(calls, rounds)]


def opening(lines, characters):
    return "\n".join(lines)[:characters].split("\n")


def whole_process(*command, stdin=os.devnull, stdout=os.devnull, statuses=(0,)):
    """Run a program on one thread, between two files."""
    command, started = list(map(str, command)), time.perf_counter()
    with (
        Path(stdin).open("rb") as source,
        Path(stdout).open("wb") as target,
        subprocess.Popen(
            command, stdin=source, stdout=target, stderr=subprocess.DEVNULL, env=ONE_THREAD
        ) as process,
    ):
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in statuses:
        sys.exit(f"failed: {' '.join(command)}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Usage(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, peak / 1e6)


def process_seconds(pid):
    """The time that a running process has used so far."""
    import psutil

    return sum(psutil.Process(pid).cpu_times()[:2])
