"""The errors jufa raises on purpose. Each message is one line that says what to do."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple


class Place(NamedTuple):
    """Where something was read: a file and, if known, a 1-based line."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


class JufaError(Exception):
    """Base of every error below."""


class UsageError(JufaError, ValueError):
    """A call that cannot work whatever the data. The command line exits with 2."""


class DataError(JufaError, ValueError):
    """Input that cannot be used. The command line exits with 1."""

    def __init__(self, problem: str, place: Place | None = None) -> None:
        super().__init__(problem, place)
        self.problem = problem
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {self.problem}" if self.place else self.problem


class ModelError(DataError):
    """A model file that is damaged, or is not a model."""


@contextmanager
def blaming(place: Place | None) -> Iterator[None]:
    """Around code that does not know where its input came from: its errors get this place."""
    try:
        yield
    except DataError as error:
        raise type(error)(error.problem, place) from None
