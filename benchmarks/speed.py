"""Time the main job beside its peers, in one run.

    python benchmarks/speed.py CORPORA [--only calls|pipe|start|file] [--spacy PYTHON]

Calls and `pipe` are timed in CPU seconds, taking turns, and the best round of each counts. The text
is People's Daily, which the default model never saw, and raw Wikipedia in both scripts.
"""

import filecmp
import logging
import subprocess
import sys
import tempfile
import time
from collections import deque
from functools import partial
from pathlib import Path
from typing import Annotated

import jieba
import jieba.posseg
import rjieba
import typer
from timing import ONE_THREAD, best_speeds, opening

import jufa
from jufa.cli.display import print_table
from jufa.files import read_lines
from jufa.formats import read_sentences

PARTS = ["calls", "pipe", "start", "file"]
SPACY = """
import sys, time, spacy
nlp, lines = spacy.load("zh_core_web_sm", exclude=["ner"]), sys.stdin.read().split("\\n")
list(nlp.pipe(lines[:20]))
start = time.process_time()
for doc in nlp.pipe(lines): pass
print(time.process_time() - start)
"""


def calls(texts):
    jieba.setLogLevel(logging.ERROR)
    for name, paragraphs in texts.items():
        flat = "".join(paragraphs)[:300_000]
        short = [flat[at : at + 10] for at in range(0, len(flat), 10)]
        for size, lines in (("paragraphs", paragraphs), ("10 characters", short)):
            for ours, peer, slow in (
                (jufa.cut, rjieba.cut, jieba.lcut),
                (jufa.tag, rjieba.tag, jieba.posseg.lcut),
            ):
                own, theirs = best_speeds([ours, peer], lines)
                what = f"{ours.__name__}, {name}, {size} (M chars/s)"
                yield what, own, "rjieba", theirs, own / theirs
                (theirs,) = best_speeds([slow], opening(lines, 20_000), 2)
                yield "", None, "jieba", theirs, own / theirs


def pipe(texts, spacy_python):
    nlp = jufa.load()
    for name, paragraphs in texts.items():
        lines = opening(paragraphs, 100_000)
        (own,) = best_speeds(
            [lambda batch: deque(nlp.pipe(batch.split("\n")), 0)], ["\n".join(lines)], 3
        )
        run = partial(subprocess.run, capture_output=True, encoding="utf-8", env=ONE_THREAD)
        peer = run([spacy_python, "-c", SPACY], input="\n".join(lines))
        if peer.returncode:
            sys.exit(f"spaCy did not run; name its Python with --spacy\n{peer.stderr[-300:]}")
        theirs = sum(map(len, lines)) / float(peer.stdout) / 1e6
        yield f"pipe, {name} (k chars/s)", own * 1e3, "spaCy", theirs * 1e3, own / theirs


def process(*arguments):
    """Wall seconds and peak megabytes of a new Python. Linux only, for the memory."""
    # Its own high-water mark: the one that wait() gives starts from this process's size.
    report = "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()))\n"
    start = time.perf_counter()
    command = [sys.executable, "-c", report + arguments[0], *map(str, arguments[1:])]
    status = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    return time.perf_counter() - start, int(status.split("VmHWM:")[1].split()[0]) / 1024


def start():
    programs = "import jufa; jufa.cut('今天天气很好')", "import jieba; jieba.lcut('今天天气很好')"
    rounds = [[process(program) for program in programs] for _ in range(7)]
    own, theirs = map(min, zip(*rounds, strict=True))
    yield "start, import, first cut (s)", own[0], "jieba", theirs[0], own[0] / theirs[0]
    yield "its memory (MB)", own[1], "jieba", theirs[1], own[1] / theirs[1]


def file(texts, megabytes):
    lines = [line for paragraphs in texts.values() for line in paragraphs]
    block = ("\n".join(lines) + "\n").encode()
    copies = max(1, round(megabytes * 1e6 / len(block)))
    (api,) = best_speeds([jufa.cut], lines)
    with tempfile.TemporaryDirectory() as name:
        source, *outputs = (Path(name, part) for part in ("in.txt", "1.txt", "2.txt"))
        with source.open("wb") as out:
            out.writelines([block] * copies)
        main = "from jufa.cli import main; main()"
        runs = [process(main, "cut", source, "-o", o, "-j", n) for n, o in enumerate(outputs, 1)]
        if not filecmp.cmp(*outputs, shallow=False):
            sys.exit("two workers gave other output than one")
    one, two = (copies * sum(map(len, lines)) / seconds / 1e6 for seconds, _ in runs)
    yield f"jufa cut, {megabytes} MB (M chars/s)", one, "jufa.cut", api, one / api
    yield "with two workers", two, "one worker", one, two / one
    yield "its memory (MB)", runs[1][1], "one worker", runs[0][1], runs[1][1] / runs[0][1]


def main(
    corpora: Path,
    only: Annotated[list[str], typer.Option(help=", ".join(PARTS))] = PARTS,
    spacy: Annotated[str, typer.Option(help="A Python with zh_core_web_sm.")] = sys.executable,
    megabytes: int = 500,
):
    news = (sentence.text for sentence in read_sentences(corpora / "pd1998/train.txt"))
    wikipedia = filter(None, read_lines(corpora / "raw/wikipedia-mixed.txt"))
    texts = {"news": opening(news, 700_000), "Wikipedia": opening(wikipedia, 700_000)}
    parts = {
        "calls": calls(texts),
        "pipe": pipe(texts, spacy),
        "start": start(),
        "file": file(texts, megabytes),
    }
    print_table(["", "jufa", "peer", "", "ratio"], [row for part in only for row in parts[part]])


if __name__ == "__main__":
    typer.run(main)
