"""The libraries that only some features need."""

from collections.abc import Iterator
from contextlib import contextmanager

from jufa.errors import UsageError


@contextmanager
def needing_extra(extra: str, purpose: str) -> Iterator[None]:
    """Around imports: a missing library names the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UsageError(f'{purpose} needs {error.name}; run: pip install ".[{extra}]"') from None
