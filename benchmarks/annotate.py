"""Time `jufa annotate` and watch its memory, on JSON Lines made by repeating the laws.

    python benchmarks/annotate.py CORPORA [--mb 100 --mb 1000] [-j 1 -j 2] [--level words]

It needs free disk space of four times the largest size. Memory is sampled ten times a second.
"""

import json
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

import psutil
import typer
from timing import JUFA

from jufa.cli.display import print_table
from jufa.files import read_lines

LINES_A_RECORD = 10


def write_corpus(source, path, size):
    lines, number = cycle(read_lines(source)), 0
    with path.open("wb") as file:
        while file.tell() < size:
            record = {
                "id": (number := number + 1),
                "text": "\n".join(islice(lines, LINES_A_RECORD)),
            }
            file.write(json.dumps(record, ensure_ascii=False).encode() + b"\n")


def watch(command):
    """Seconds; CPU seconds in all and in the command's own process; peak MB in all and there."""
    started, cpu, peak, own_peak = time.perf_counter(), {}, 0, 0
    process = psutil.Popen(command, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children()]
            sizes = [member.memory_info().rss / 1e6 for member in family]
            peak, own_peak = max(peak, sum(sizes)), max(own_peak, sizes[0])
            cpu |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
        time.sleep(0.1)
    assert process.returncode == 0
    return time.perf_counter() - started, sum(cpu.values()), cpu[process.pid], peak, own_peak


def main(
    corpora: Path,
    mb: list[int] | None = None,
    workers: Annotated[list[int] | None, typer.Option("-j")] = None,
    level: str = "words",
):
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        corpus, output = Path(scratch, "corpus.jsonl"), Path(scratch, "out")
        command = [*JUFA, "annotate", corpus, "-o", output, "--level", level]
        for size in mb or (100, 1000):
            write_corpus(corpora / "raw/laws.txt.gz", corpus, size * 10**6)
            first = None
            for count in workers or (1, 2):
                seconds, *others = watch([*command, "-j", str(count)])
                first = first or seconds
                rows.append([size, count, first / seconds, seconds, *others])
                shutil.rmtree(output)
    header = "MB", "workers", "speed-up", "seconds", "CPU s", "reader's", "peak MB", "reader's"
    print_table(header, rows)


if __name__ == "__main__":
    typer.run(main)
