"""Run a grid of experiments, keeping each result on disk as soon as it is known."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from threading import Event

import jufa
from jufa.component import Progress, no_progress
from jufa.files import FilePath, atomic_write, make_folder
from jufa.parallel import ordered_map
from jufa.study.table import Row
from jufa.text import Sentence


@dataclass(frozen=True)
class Study:
    name: str
    runs: Sequence[Row]
    """The settings of each run, as JSON values."""
    measure: Callable[[Row, Progress], Row]
    """From one run's settings to its figures. It is called on several threads at once.

    It should hand the `Progress` to its trainer, which is how an interrupted study stops it.
    """
    context: Row
    """All else that the figures depend on: shared settings, and each corpus's `fingerprint`."""

    def run(
        self, folder: FilePath, workers: int = 1, progress: Progress = no_progress
    ) -> list[Row]:
        """Each run's settings and figures. Runs already saved in `folder` are not repeated."""
        saved = make_folder(Path(folder, "runs"))
        interrupted = Event()

        def carry_on(stage: str, done: int, total: int) -> None:
            if interrupted.is_set():
                raise CancelledError

        def result(settings: Row) -> Row:
            path = saved / f"{self._key(settings)}.json"
            if (row := _load(path)) is None:
                text = json.dumps(settings | self.measure(settings, carry_on))
                with atomic_write(path) as file:
                    file.write(text)
                row = json.loads(text)
            return row

        rows = []
        progress(self.name, 0, len(self.runs))
        with ThreadPoolExecutor(max(workers, 1)) as executor:
            try:
                for row in ordered_map(result, self.runs, workers, executor):
                    rows.append(row)
                    progress(self.name, len(rows), len(self.runs))
            finally:
                interrupted.set()
        return rows

    def _key(self, settings: Row) -> str:
        identity = json.dumps([jufa.__version__, self.name, self.context, settings], sort_keys=True)
        return hashlib.sha256(identity.encode()).hexdigest()[:24]


def fingerprint(sentences: Iterable[Sentence]) -> str:
    """A hash of the words and their annotation, whatever file they came from."""
    digest = hashlib.sha256()
    for s in sentences:
        digest.update(repr((s.words, s.upos, s.xpos, s.heads, s.deprels)).encode())
    return digest.hexdigest()


def _load(path: Path) -> Row | None:
    try:
        row = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return row if isinstance(row, dict) else None
