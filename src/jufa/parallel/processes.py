"""The ordered map on local processes, any of which may be killed."""

import multiprocessing
import os
import pickle
import shutil
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

from jufa.errors import JufaError
from jufa.parallel.ordered import Item, Result, ordered_map

TRIES = 3
_function: Callable[[Any], Any]


def process_map(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """Each worker gets `function` once. When one dies, the unfinished items are done again."""
    if workers <= 1:
        yield from ordered_map(function, items, workers)
        return
    unread, unfinished = iter(items), deque[Item]()
    failures: list[Exception] = []

    def remaining() -> Iterator[Item]:
        yield from list(unfinished)
        try:
            for item in unread:
                unfinished.append(item)
                yield item
        except Exception as error:  # Kept, or after a death the items would seem to have ended.
            failures.append(error)

    with TemporaryDirectory(prefix="jufa-") as folder:
        # A large argument would block this process for good if a worker died before reading it.
        stored = Path(folder, "function")
        stored.write_bytes(pickle.dumps(function))
        spawn, deaths = multiprocessing.get_context("spawn"), 0
        while deaths < TRIES:
            with ProcessPoolExecutor(workers, spawn, _start, (stored,)) as pool:
                try:
                    for result in ordered_map(_call, remaining(), workers, pool):
                        unfinished.popleft()
                        deaths = 0
                        yield result
                except BrokenProcessPool:
                    deaths += 1
                    continue
            if failures:
                raise failures[0]
            return
    raise JufaError(f"workers died {TRIES} times running; if memory is short, use fewer of them")


def _start(stored: Path) -> None:
    global _function
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker without a traceback.
    Thread(target=_end_with_parent, args=(stored.parent,), daemon=True).start()
    _function = pickle.loads(stored.read_bytes())


def _end_with_parent(folder: Path) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)


def _call(item: Any) -> Any:
    return _function(item)
