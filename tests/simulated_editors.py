"""People who edit the same few sentences at once, while the server is killed and started again."""

import json
import random
import sqlite3
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPException
from threading import Event

from live_server import Client, LiveServer

TEXT = "".join(f"第{n}组的同学昨天在图书馆认真地讨论了这个问题。\n" for n in "一二三四五六七八九十")
TAGS = ["NOUN", "VERB", "ADJ", "X"]


def survive_a_kill(folder, editors, half_over, pause=0.0):
    """Counts what happened. Each half runs until `half_over(its edits, its seconds)`."""
    acknowledged, outcomes, stop = [], [], Event()

    def work(number):
        chance, person = random.Random(number), f"editor {number}"
        client = Client(server, person)
        while not stop.wait(pause):
            path = f"projects/storm/sentences/{chance.randint(1, 10)}"
            try:
                seen = client.call("GET", path)
                body = {"revision": seen["revision"], **_random_edit(seen["tokens"], chance)}
                status, content = client.send("POST", f"{path}/edit", body)
            except (OSError, HTTPException):
                outcomes.append("unanswered")
                time.sleep(0.2)
                continue
            assert status in (200, 409), (path, body, status, content)
            outcomes.append("acknowledged" if status == 200 else "conflicts")
            if status == 200:
                acknowledged.append((person, seen["revision"], json.loads(content)))

    def run_half():
        before, start = len(acknowledged), time.monotonic()
        while not half_over(len(acknowledged) - before, time.monotonic() - start):
            for failed in filter(Future.done, futures):
                failed.result()
            time.sleep(0.01)

    with LiveServer(folder) as server, ThreadPoolExecutor(editors) as pool:
        Client(server).new_project("storm", TEXT)
        futures = [pool.submit(work, number) for number in range(editors)]
        try:
            run_half()
            assert not (log := server.kill()), log
            server.start()
            run_half()
        finally:
            stop.set()
    for future in futures:
        future.result()
    return Counter(outcomes) + Counter(_audit(folder / "storm.sqlite", acknowledged))


def _random_edit(tokens, chance):
    word, other = chance.sample(range(1, len(tokens) + 1), 2)
    edits = [("tag", chance.choice(TAGS)), ("head", other), ("free", None)]
    if len(tokens[word - 1]["text"]) > 1:
        edits.append(("split", 1))
    if 10 < len(tokens) > word:
        edits.append(("join", None))
    kind, value = chance.choice(edits)
    return {"kind": kind, "word": word, "value": value}


def _audit(path, acknowledged):
    """Reads the file itself. An edit must be there, straight after the revision it was made on."""
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        query = """SELECT id, author, analysis, lag(id) OVER (PARTITION BY sentence ORDER BY id)
                   FROM revisions"""
        stored = {row[0]: row[1:] for row in db.execute(query)}
    for person, seen, reply in acknowledged:
        author, analysis, previous = stored.get(reply["revision"], (None, "{}", None))
        columns = [json.loads(analysis).get(name) for name in ("words", "upos", "heads")]
        shown = [[token[key] for token in reply["tokens"]] for key in ("text", "tag", "head")]
        if author != person or columns != shown:
            yield "lost"
        elif previous != seen:
            yield "overwrites"
