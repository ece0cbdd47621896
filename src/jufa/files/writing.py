"""Writing files all or nothing."""

import errno
import gzip
import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO, Literal, TextIO, cast, overload

from jufa.errors import DataError, Place, UsageError
from jufa.files.names import FilePath

# A lone surrogate has no UTF-8 form, so it is written as its escape.
UTF8: dict[str, Any] = {"encoding": "utf-8", "errors": "backslashreplace", "newline": "\n"}


@overload
@contextmanager
def atomic_write(path: FilePath | None, binary: Literal[False] = False) -> Iterator[TextIO]: ...


@overload
@contextmanager
def atomic_write(path: FilePath | None, binary: Literal[True]) -> Iterator[BinaryIO]: ...


@contextmanager
def atomic_write(path: FilePath | None, binary: bool = False) -> Iterator[IO[Any]]:
    """A stream whose content replaces the file only if the block ends without an error.

    Text is UTF-8 with "\\n" line ends. None and "-" are stdout, and text to ".gz" is packed.
    """
    name = "-" if path is None else os.fspath(path)
    with _reporting_full_disk(name), ExitStack() as stack:
        if name in ("-", "/dev/stdout"):
            sys.stdout.flush()
            stream = sys.stdout.buffer
            stack.callback(stream.flush)
        else:
            stream = stack.enter_context(_replacing(Path(name)))
            if name.lower().endswith(".gz") and not binary:
                packed = gzip.GzipFile("", "wb", compresslevel=6, fileobj=stream, mtime=0)
                stream = cast(BinaryIO, stack.enter_context(packed))
        if binary:
            yield stream
        else:
            text = io.TextIOWrapper(stream, line_buffering=stream.isatty(), **UTF8)
            stack.callback(text.detach)
            yield text


def refuse_overwriting(inputs: Iterable[FilePath | None], output: FilePath | None) -> None:
    if not output or os.fspath(output) == "-":
        return
    if any(path and os.path.realpath(path) == os.path.realpath(output) for path in inputs):
        raise UsageError(f"{output} is an input; write to another file")


def check_writable(paths: Iterable[FilePath | None]) -> None:
    """Refuse now a new file whose folder is missing or closed to us."""
    for path in (Path(path) for path in paths if path and os.fspath(path) != "-"):
        with _writing(path):
            if not path.exists():
                from tempfile import TemporaryFile  # slow to import, and `cut` does without

                TemporaryFile(dir=path.parent).close()


def make_folder(path: FilePath) -> Path:
    """The folder, made with its parents if it is missing."""
    with _writing(folder := Path(path)):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    with ExitStack() as stack:
        with _writing(path):
            mode = path.stat().st_mode if path.exists() else None
            target = Path(os.path.realpath(path))
            draft = None
            if mode is not None and not stat.S_ISREG(mode):
                stream = stack.enter_context(path.open("wb"))  # a device or a pipe
            else:
                if mode is not None:
                    os.close(os.open(target, os.O_WRONLY))  # a read-only file stays as it is
                draft = target.with_name(f".jufa-{os.urandom(6).hex()}.tmp")
                stack.callback(draft.unlink, missing_ok=True)
                stream = stack.enter_context(draft.open("xb"))
                if mode is not None:
                    draft.chmod(stat.S_IMODE(mode))
        yield stream
        with _writing(path):
            stream.flush()
            if draft:
                os.fsync(stream.fileno())
                stream.close()
                draft.replace(target)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        problem = f"cannot be written ({error.strerror}); name a file in a folder you can write to"
        raise DataError(problem, Place(str(path))) from None


@contextmanager
def _reporting_full_disk(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        problem = f"cannot be written ({error.strerror}); free some space or write elsewhere"
        raise DataError(problem, Place("<stdout>" if name == "-" else name)) from None
