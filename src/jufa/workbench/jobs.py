"""Long work in a process of its own, so that it never slows an edit."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from jufa.component import Progress
from jufa.errors import JufaError
from jufa.workbench.errors import WorkbenchError, refusal_of

Work = Callable[[Progress], dict[str, int]]
"""Must pickle. It changes the project in whole transactions, so it can be killed at any time."""
REPORT_SECONDS = 0.2


@dataclass
class JobState:
    kind: str
    state: Literal["running", "done", "failed", "stopped"] = "running"
    stage: str = ""
    done: int = 0
    total: int = 0
    result: dict[str, int] = field(default_factory=dict)
    error: dict[str, str] | None = None
    """In the form of a refusal."""


class Job:
    def __init__(self, kind: str, work: Work) -> None:
        self.status = JobState(kind)
        context = multiprocessing.get_context("spawn")
        self._reports, sender = context.Pipe(duplex=False)
        self._process = context.Process(target=_run, args=(work, sender), daemon=True)
        self._process.start()
        sender.close()
        self._stopped = False
        self._follower = threading.Thread(target=self._follow, daemon=True)
        self._follower.start()

    def stop(self) -> None:
        self._stopped = True
        self._process.kill()
        self.wait()

    def wait(self) -> JobState:
        self._follower.join()
        return self.status

    def _follow(self) -> None:
        crash = WorkbenchError("crashed", "the work ended early; check the server's memory and log")
        ending: dict[str, Any] = {"state": "failed", "error": refusal_of(crash)}
        with self._reports:
            try:
                while "state" not in (report := self._reports.recv()):
                    vars(self.status).update(report)
                ending = report
            except (EOFError, OSError):
                ending = {"state": "stopped"} if self._stopped else ending
        self._process.join()
        vars(self.status).update(ending)


def _run(work: Work, sender: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which stops this.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    reported = 0.0

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal reported
        if not done or time.monotonic() - reported > REPORT_SECONDS:
            reported = time.monotonic()
            sender.send({"stage": stage, "done": done, "total": total})

    try:
        sender.send({"state": "done", "result": work(progress)})
    except JufaError as error:
        sender.send({"state": "failed", "error": refusal_of(error)})


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
