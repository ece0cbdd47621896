"""Reading text in whatever encoding it was saved, and writing files all or nothing."""

import bz2
import codecs
import errno
import gzip
import io
import lzma
import os
import re
import stat
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any, BinaryIO, Literal, TextIO, cast, overload

from jufa.errors import DataError, Place, UsageError
from jufa.extras import needing_extra

FilePath = str | os.PathLike[str]

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs")
CHUNK_BYTES = 3 << 18  # 256K Han characters in UTF-8
SAMPLE_BYTES = 1 << 13
_TELLING_BYTE = re.compile(rb"[\x00\x80-\xff]")
# A lone surrogate has no UTF-8 form, so it is written as its escape.
UTF8: dict[str, Any] = {"encoding": "utf-8", "errors": "backslashreplace", "newline": "\n"}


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


def display_name(path: FilePath) -> str:
    """What messages call the file."""
    return "<stdin>" if os.fspath(path) == "-" else os.fspath(path)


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
        for chunk in _transcode(_unpack(file, name), encoding):
            chunk, held = held + chunk, b""
            if b"\r" in chunk:
                held = b"\r" * chunk.endswith(b"\r")  # Its "\n" may open the next chunk.
                chunk = chunk.removesuffix(held).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            yield chunk
    yield b"\n" * len(held)


def _transcode(chunks: Iterator[bytes], encoding: str | None) -> Iterator[bytes]:
    codecs.register_error("jufa-invalid", lambda error: ("\udcff", cast(Any, error).end))
    for found, run in _by_encoding(chunks, encoding):
        if found in ("ascii", "utf-8") and encoding != "ascii":
            yield from run
        else:
            for text in codecs.iterdecode(run, found, "jufa-invalid"):
                yield text.encode(errors="surrogateescape")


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
            for text in _decode_chunks(chunks, encoding):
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


def _decode_chunks(chunks: Iterator[bytes], encoding: str | None) -> Iterator[str]:
    for found, run in _by_encoding(chunks, encoding):
        texts = codecs.iterdecode(run, found)
        yield next(texts, "").removeprefix("\ufeff")
        yield from texts


def _by_encoding(
    chunks: Iterator[bytes], encoding: str | None
) -> Iterator[tuple[str, Iterable[bytes]]]:
    """Any opening chunks of ASCII, then all the rest with the encoding that it turns out to be."""
    if encoding is None:
        # Lines of ASCII say nothing about the encoding, so the sample starts after them.
        for chunk in chunks:
            if not chunk.isascii() or b"\0" in chunk:
                break
            yield "ascii", [chunk]
        else:
            return
        while b"\n" not in (sample := _sample(chunk)) and len(sample) < SAMPLE_BYTES:
            if not (more := next(chunks, b"")):
                break
            chunk += more
        encoding = _detect(sample)
        chunks = chain([chunk], chunks)
    try:
        "".encode(encoding)  # refuses codecs that are not for text, such as base64
    except LookupError:
        raise UsageError(f"unknown encoding {encoding!r}; try utf-8, gb18030 or big5") from None
    yield encoding, chunks


def _sample(chunk: bytes) -> bytes:
    """The bytes from the first that is not ASCII text, keeping UTF-16's pairs together."""
    start = first.start() // 2 * 2 if (first := _TELLING_BYTE.search(chunk)) else 0
    return chunk[start : start + 2 * SAMPLE_BYTES]


def _detect(sample: bytes) -> str:
    import chardet

    found = chardet.detect(
        sample,
        max_bytes=SAMPLE_BYTES,
        include_encodings=ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    return found["encoding"] or "utf-8"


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
