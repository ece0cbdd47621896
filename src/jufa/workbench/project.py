"""One project's file, with its scheme and the model that it is using."""

import tempfile
import threading
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import Any

from jufa.models import Model
from jufa.treebank import Scheme
from jufa.workbench.assistant import Assistant
from jufa.workbench.database import Database, transaction
from jufa.workbench.stored import decode_scheme

START = 0
"""The training number of the model that a project began with."""


class Project:
    """Threads can share one, and other processes can work on the same file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.stem
        self._loading = threading.Lock()
        self._loaded: tuple[int, Assistant] | None = None

    def reading(self) -> AbstractContextManager[Database]:
        return transaction(self.path)

    def writing(self) -> AbstractContextManager[Database]:
        return transaction(self.path, write=True)

    @cached_property
    def scheme(self) -> Scheme:
        with self.reading() as db:
            query = "SELECT value FROM settings WHERE key = 'scheme'"
            return decode_scheme(db.execute(query).fetchone()[0])

    def assistant(self, db: Database) -> Assistant:
        """With the latest model that was adopted."""
        latest = latest_model(db)
        with self._loading:
            if not self._loaded or self._loaded[0] < latest:
                self._loaded = latest, Assistant(load_model(db, latest), self.scheme)
            return self._loaded[1]

    def __reduce__(self) -> tuple[Any, ...]:
        return Project, (self.path,)


def latest_model(db: Database) -> int:
    return db.execute("SELECT max(training) FROM models").fetchone()[0] or START


def model_bytes(db: Database, training: int) -> bytes | None:
    row = db.execute("SELECT content FROM models WHERE training = ?", [training]).fetchone()
    return row and row[0]


def load_model(db: Database, training: int) -> Model:
    if not (content := model_bytes(db, training)):
        return Model.load()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "project.jufa")
        path.write_bytes(content)
        return Model.load(path)
