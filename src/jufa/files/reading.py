"""Streaming files, archives and stdin, as bytes or as text with "\\n" line ends."""

import bz2
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO, TextIO, cast

from jufa.errors import DataError, Place
from jufa.extras import needing_extra
from jufa.files.encodings import to_text, to_utf8
from jufa.files.names import FilePath, display_name

CHUNK_BYTES = 3 << 16
"""64K Han characters in UTF-8. With more, the system maps fresh pages for the work on each."""


def _open_zstandard(file: BinaryIO) -> Any:
    with needing_extra("parquet", "reading .zst"):
        import pyarrow
    return pyarrow.CompressedInputStream(file, "zstd")


UNPACKERS: dict[str, Callable[[BinaryIO], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstandard,
}


def read_blocks(path: FilePath, encoding: str | None = None) -> Iterator[str]:
    """Runs of whole lines, each run ending in "\\n". A pipe gives its lines as they arrive."""
    unfinished: list[str] = []
    for text in _read_text(path, encoding):
        end = text.rfind("\n") + 1
        if end:
            yield "".join([*unfinished, text[:end]])
            unfinished.clear()
        if end < len(text):
            unfinished.append(text[end:])
    if unfinished:
        yield "".join([*unfinished, "\n"])


def read_lines(path: FilePath, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file, without their ends."""
    for block in read_blocks(path, encoding):
        yield from block[:-1].split("\n")


def read_open(file: IO[Any], name: str) -> str:
    """The rest of a file that the caller opened, for text or bytes, with universal newlines."""
    content = file.read()
    if isinstance(content, str):
        return "".join(_decode(iter([content.encode(errors="surrogatepass")]), "utf-8", name))
    return "".join(_decode(iter([content]), None, name))


def read_upload(content: bytes, name: str, encoding: str | None = None) -> Iterator[str]:
    """The text of a file that is only in memory, in pieces. An archive's name has it unpacked."""
    return _decode(_unpack(io.BufferedReader(io.BytesIO(content)), name), encoding, name)


@contextmanager
def open_text(path: FilePath, encoding: str | None = None) -> Iterator[TextIO]:
    """A streaming reader with universal newlines. "-" is stdin, and archives are unpacked."""
    with ExitStack() as stack:
        texts = _decode(_open_chunks(path, stack), encoding, display_name(path))
        with io.TextIOWrapper(io.BufferedReader(_Utf8Stream(texts)), "utf-8") as reader:
            yield reader


class _Utf8Stream(io.RawIOBase):
    def __init__(self, texts: Iterator[str]) -> None:
        self._texts = filter(None, texts)
        self._unread = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        unread = self._unread or memoryview(next(self._texts, "").encode())
        size = min(len(buffer), len(unread))
        buffer[:size], self._unread = unread[:size], unread[size:]
        return size


def _read_text(path: FilePath, encoding: str | None) -> Iterator[str]:
    with ExitStack() as stack:
        yield from _decode(_open_chunks(path, stack), encoding, display_name(path))


def open_binary(path: FilePath, stack: ExitStack) -> io.BufferedReader:
    """The file as it is on disk, or stdin. It is closed with the stack."""
    if os.fspath(path) == "-":
        return cast(io.BufferedReader, sys.stdin.buffer)
    try:
        return stack.enter_context(Path(path).open("rb"))
    except OSError as error:
        problem = f"cannot be read ({error.strerror}); check the path and its permissions"
        raise DataError(problem, Place(display_name(path))) from None


def check_readable(paths: Iterable[FilePath]) -> None:
    """Raise now what opening them later would."""
    for path in paths:
        if not Path(path).is_fifo():  # Opening a pipe twice would lose what it holds.
            with ExitStack() as stack:
                open_binary(path, stack)


def read_unpacked(file: io.BufferedReader, name: str) -> Iterator[bytes]:
    """The file's bytes or, if its name is an archive's, those packed in it."""
    with _reading(name):
        yield from _unpack(file, name)


def read_utf8(file: io.BufferedReader, name: str, encoding: str | None) -> Iterator[bytes]:
    """The unpacked text as UTF-8 with "\\n" line ends, for readers that judge each line apart.

    What is not text in the file's encoding stays invalid, and raises no error here.
    """
    held = b""
    with _reading(name):
        for chunk in to_utf8(_unpack(file, name), encoding):
            chunk, held = held + chunk, b""
            if b"\r" in chunk:
                held = b"\r" * chunk.endswith(b"\r")  # Its "\n" may open the next chunk.
                chunk = chunk.removesuffix(held).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            yield chunk
    yield b"\n" * len(held)


def _open_chunks(path: FilePath, stack: ExitStack) -> Iterator[bytes]:
    """Open the file now, and read it lazily."""
    return _unpack(open_binary(path, stack), os.fspath(path))


def _unpack(file: io.BufferedReader, name: str) -> Iterator[bytes]:
    unpacker = UNPACKERS.get(Path(name).suffix.lower())
    # `read1` returns what a pipe holds now, without waiting for more.
    read = unpacker(file).read if unpacker else file.read1
    return iter(lambda: read(CHUNK_BYTES), b"")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError) as error:
        problem = f"cannot be read ({error}); check that it is whole and is what its name says"
        raise DataError(problem, Place(name)) from None


def _decode(chunks: Iterator[bytes], encoding: str | None, name: str) -> Iterator[str]:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line = 1
    with _reading(name):
        try:
            for text in to_text(chunks, encoding):
                text = newlines.decode(text)
                line += text.count("\n")
                yield text
            yield newlines.decode("", final=True)
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(error.encoding, "ignore")
            line += newlines.decode(before, final=True).count("\n")
            raise DataError(
                f"byte 0x{error.object[error.start]:02X} is not {error.encoding} text; name the "
                "encoding with --encoding, or save the file as UTF-8",
                Place(name, line),
            ) from None
