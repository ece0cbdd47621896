"""A project's SQLite file: making it, checking its version, and transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from jufa.errors import Place
from jufa.workbench.errors import FileError

APPLICATION_ID = 0x6A756661
SCHEMA_VERSION = 1
WAIT_SECONDS = 60
"""How long a write waits for another, such as a large import."""

Database = sqlite3.Connection


def create(path: Path) -> None:
    with closing(sqlite3.connect(path)) as db:
        db.executescript(Path(__file__).with_name("schema.sql").read_text("utf-8"))


@contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[Database]:
    """One snapshot of the file. What is written is on the disk when the block ends.

    Each has its own connection, so an idle project is one whole file that can be copied.
    """
    place = Place(path.name)
    address = f"{path.absolute().as_uri()}?mode=rw"
    try:
        with closing(sqlite3.connect(address, WAIT_SECONDS, isolation_level=None, uri=True)) as db:
            db.row_factory = sqlite3.Row
            db.execute("PRAGMA synchronous = FULL")
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            _check_version(db, place)
            yield db
            db.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise
        problem = f"cannot be used ({error}); check the disk, or restore the file from a copy"
        raise FileError("store", problem, place) from None


def now(ago: timedelta = timedelta()) -> str:
    return (datetime.now(UTC) - ago).strftime("%Y-%m-%dT%H:%M:%SZ")


def _check_version(db: Database, place: Place) -> None:
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise FileError("foreign", "is not a jufa project; move it out of the folder", place)
    if db.execute("PRAGMA user_version").fetchone()[0] > SCHEMA_VERSION:
        raise FileError("newer", "was made by a newer jufa; upgrade it", place)
