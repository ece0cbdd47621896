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
from jufa.parallel import Remote, ordered_map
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
        self, folder: FilePath, workers: int | Remote = 1, progress: Progress = no_progress
    ) -> list[Row]:
        """Each run's settings and figures. Runs already saved in `folder` are not repeated."""
        saved = make_folder(Path(folder, "runs"))
        if not isinstance(workers, int):
            return self._run_remotely(saved, workers, progress)
        interrupted = Event()

        def carry_on(stage: str, done: int, total: int) -> None:
            if interrupted.is_set():
                raise CancelledError

        def result(settings: Row) -> Row:
            path = saved / self._file(settings)
            return _load(path) or _save(path, settings | self.measure(settings, carry_on))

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

    def _run_remotely(self, saved: Path, workers: Remote, progress: Progress) -> list[Row]:
        """The corpora travel inside `measure`, and results are saved here: no disk is shared."""
        paths = [saved / self._file(settings) for settings in self.runs]
        missing = {p: run for p, run in zip(paths, self.runs, strict=True) if _load(p) is None}
        measure, done = self.measure, len(paths) - len(missing)
        progress(self.name, done, len(paths))
        results = workers.map(lambda run: run | measure(run, no_progress), missing.values())
        for row, path in zip(results, missing, strict=True):
            _save(path, row)
            progress(self.name, done := done + 1, len(paths))
        return [json.loads(path.read_bytes()) for path in paths]

    def _file(self, settings: Row) -> str:
        identity = json.dumps([jufa.__version__, self.name, self.context, settings], sort_keys=True)
        return hashlib.sha256(identity.encode()).hexdigest()[:24] + ".json"


def fingerprint(sentences: Iterable[Sentence]) -> str:
    """A hash of the words and their annotation, whatever file they came from."""
    digest = hashlib.sha256()
    for s in sentences:
        digest.update(repr((s.words, s.upos, s.xpos, s.heads, s.deprels)).encode())
    return digest.hexdigest()


def _save(path: Path, row: Row) -> Row:
    """The row as it will be read back."""
    with atomic_write(path) as file:
        file.write(text := json.dumps(row))
    return json.loads(text)


def _load(path: Path) -> Row | None:
    try:
        row = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return row if isinstance(row, dict) else None
