"""Measure `jufa serve` over HTTP on loopback.

    python benchmarks/serve.py CORPORA [--only edit|large|load|kill] [--sentences N]

Each figure is given in wall-clock time and in the server's CPU time.
"""

import json
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from typing import Annotated

import typer
from timing import process_seconds

import jufa
from jufa.cli.display import print_table
from jufa.files import read_lines
from jufa.formats import read_sentences
from jufa.workbench.project import Project

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from live_server import Client, LiveServer
from simulated_editors import survive_a_kill

PARTS = ["edit", "large", "load", "kill"]
CONNECTIONS = 64
BATCH = 100
HEADER = ["", "median ms", "95th percentile", "server CPU ms"]


def timed(server, name, calls):
    """A row of HEADER."""
    times, start = [], process_seconds(server.process.pid)
    for call in calls:
        began = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - began))
    high = quantiles(times, n=20, method="inclusive")[-1]
    return (
        name,
        median(times),
        high,
        1000 * (process_seconds(server.process.pid) - start) / len(times),
    )


def edit(corpora, folder):
    """From sending a new head to having the saved and re-parsed sentence, with its confidence."""
    treebank = list(read_sentences(corpora / "ud/gsdsimp/train.conllu"))
    sets = {"any sentence": treebank, "55 to 65 words": [s for s in treebank if 55 <= len(s) <= 65]}
    chance, rows = random.Random(0), []
    with LiveServer(folder) as server:
        client = Client(server)

        def attach(view, path):
            word, head = chance.sample(range(1, len(view["tokens"]) + 1), 2)
            body = {"revision": view["revision"], "kind": "head", "word": word, "value": head}
            view |= client.call("POST", f"{path}/edit", body)

        for number, (name, sentences) in enumerate(sets.items()):
            client.new_project(f"p{number}", "\n".join(s.text for s in sentences[:30]))
            paths = [f"projects/p{number}/sentences/{n}" for n in range(1, 31)]
            views = [(client.call("POST", f"{path}/open"), path) for path in paths]
            rows.append(timed(server, name, [lambda v=v: attach(*v) for v in views * 5]))
    print_table(HEADER, rows)


def large(corpora, folder, size):
    """A third of the sentences are made to wait for each pass, and a third to be done."""
    nlp = jufa.load()
    docs = nlp.pipe(read_lines(corpora / "raw/laws.txt.gz"), columns=())
    texts = dict.fromkeys(s.text for doc in docs for s in doc.sentences if len(s) > 5)
    with LiveServer(folder) as server:
        start = time.perf_counter()
        result = Client(server).new_project("large", "\n".join(islice(texts, size)), "useful")
        print(f"imported {result['added']} sentences in {time.perf_counter() - start:.0f} s")
    with Project(folder / "large.sqlite").writing() as db:
        db.execute("""UPDATE sentences SET stage = 'second', first_pass = revision,
                      first_by = 'person ' || (id % 20) WHERE id % 3""")
        db.execute("""UPDATE sentences SET stage = 'done', second_pass = revision,
                      second_by = 'reviewer ' || (id % 5) WHERE id % 3 = 1""")
    pages = result["added"] // 50
    requests = {
        "the list of projects": ("GET", ""),
        "the dashboard": ("GET", "/large"),
        "the first page": ("GET", "/large/sentences"),
        "the last page": ("GET", f"/large/sentences?page={pages}"),
        "a stage's last page": ("GET", f"/large/sentences?stage=first&page={pages // 3}"),
        "a search": ("GET", "/large/sentences?search=%E7%9A%84&stage=first"),
        "the next of the queue": ("POST", "/large/next", {"pass": "second"}),
        "opening a sentence": ("POST", "/large/sentences/3/open"),
        "agreement and corrections": ("GET", "/large/review"),
    }
    with LiveServer(folder) as server:
        client, rows = Client(server), []
        for name, (method, path, *body) in requests.items():
            calls = [lambda m=method, p=path, b=body: client.call(m, f"projects{p}", *b)] * 5
            rows.append(timed(server, name, calls))
    print_table(HEADER, rows)


def load(corpora, folder):
    """Batches of sentences through the library, one connection and many, taking turns."""
    texts = [s.text for s in read_sentences(corpora / "ud/gsdsimp/train.conllu")][: 32 * BATCH]
    batches = [json.dumps({"texts": texts[i : i + BATCH]}) for i in range(0, len(texts), BATCH)] * 2
    nlp = jufa.load()
    words = 2 * sum(map(len, map(nlp.parse, texts)))
    best = {}

    def library():
        for text in texts * 2:
            nlp.parse(text)
        return 0

    def endpoint(connections):
        def send(own):
            client = Client(server)
            return sum(client.send("POST", "parse/batch", batch)[0] != 200 for batch in own)

        with ThreadPoolExecutor(connections) as pool:
            return sum(pool.map(send, [batches[i::connections] for i in range(connections)]))

    with LiveServer(folder) as server:
        runs = {"library": (library, time.process_time)}
        for count in 1, CONNECTIONS:
            runs[f"{count} connection(s)"] = (
                lambda n=count: endpoint(n),
                lambda: process_seconds(server.process.pid),
            )
        for name, (run, clock) in [*runs.items()] * 2:
            began, start = time.perf_counter(), clock()
            errors = run()
            speeds = words / (time.perf_counter() - began), words / (clock() - start)
            *old, old_errors = best.get(name, (0, 0, 0))
            best[name] = *map(max, old, speeds), old_errors + errors
    wall, by_cpu, _ = best["library"]
    print_table(
        ["", "words/s", "of the library's", "the same by CPU time", "errors"],
        [(name, round(a), a / wall, b / by_cpu, errors) for name, (a, b, errors) in best.items()],
    )


def kill(folder):
    """Twenty editors on ten sentences for a minute, with a kill half way."""
    counts = survive_a_kill(folder, 20, lambda _, seconds: seconds > 30, pause=0.1)
    names = ["acknowledged", "conflicts", "unanswered", "lost", "overwrites"]
    print_table(names, [[counts[name] for name in names]])


def main(
    corpora: Path,
    only: Annotated[list[str] | None, typer.Option(help=", ".join(PARTS))] = None,
    sentences: int = 130_000,
):
    parts = {
        "edit": lambda folder: edit(corpora, folder),
        "large": lambda folder: large(corpora, folder, sentences),
        "load": lambda folder: load(corpora, folder),
        "kill": kill,
    }
    for name in only or PARTS:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    typer.run(main)
