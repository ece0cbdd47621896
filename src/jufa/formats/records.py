"""Records, each with a text among its fields, in files of text, JSON Lines or Parquet.

A file is read in batches of bytes, which are cheap to make and to send. Whoever gets a batch
takes it apart, and a bad record spoils no other.
"""

import io
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO, NamedTuple

from jufa.errors import DataError, Place, UsageError
from jufa.files import (
    UNPACKERS,
    FilePath,
    check_readable,
    display_name,
    open_binary,
    read_unpacked,
    read_utf8,
)
from jufa.formats.jsonl import json_fault

FORMATS = ("text", "jsonl", "parquet")
SUFFIXES = {".txt": "text", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}
TABLES = (".csv", ".tsv")
"""As lines of text, their header and other columns would be taken for part of the text."""
BINARY = (".doc", ".docx", ".xls", ".xlsx", ".pdf", ".zip", ".tar", ".tgz", ".7z", ".rar")
BATCH_BYTES = 4_000_000


class Record(NamedTuple):
    line: int
    """Counts from 1. In Parquet it is the row."""
    text: str
    fields: dict[str, Any]
    raw: str
    """The line as it was, if the file has lines."""
    problem: str | None = None

    def rejected(self, file: str, reason: str) -> dict[str, Any]:
        """The entry for a rejects file."""
        return {"file": file, "line": self.line, "reason": reason, "record": self.raw or None}


def rejected_rest(error: DataError) -> dict[str, Any]:
    """The one entry for what `read_batches` could not read of a file."""
    assert error.place
    reason = f"from here on, the file {error.problem}" if error.place.line != 1 else error.problem
    return error.place._asdict() | {"reason": reason, "record": None}


def describe_reject(reject: dict[str, Any]) -> str:
    return "{file}:{line}: {reason}".format_map(reject)


@dataclass(frozen=True)
class Batch:
    file: str
    format: str
    first_line: int
    data: bytes
    """Whole lines of UTF-8 or, from Parquet, an Arrow stream."""
    bytes_read: int
    """Of the file on disk, for showing progress."""

    def records(self, field: str, others: Iterable[str] = ()) -> Iterator[Record]:
        """`field` holds the text. From Parquet, only the columns in `others` are given with it."""
        if self.format == "parquet":
            from jufa.formats.parquet import rows

            for line, fields in enumerate(rows(self.data, [field, *others]), self.first_line):
                yield _with_text(line, fields, "", field)
            return
        for line, data in enumerate(self.data.splitlines(), self.first_line):
            try:
                raw = data.decode().removeprefix("\ufeff")
            except UnicodeDecodeError:
                yield Record(line, "", {}, data.decode(errors="backslashreplace"), _NOT_TEXT)
                continue
            if self.format == "text":
                yield Record(line, raw, {}, raw)
            elif raw and not raw.isspace():
                yield _from_json(line, raw, field)


_NOT_TEXT = "has bytes that are not text; repair them, or name the encoding with --encoding"


def _from_json(line: int, raw: str, field: str) -> Record:
    try:
        fields = json.loads(raw.strip())
    except (ValueError, RecursionError) as error:
        problem = f"{json_fault(error)}; write one object on each line"
        return Record(line, "", {}, raw, problem)
    if not isinstance(fields, dict):
        return Record(line, "", {}, raw, "not a JSON object; write one object on each line")
    return _with_text(line, fields, raw, field)


def _with_text(line: int, fields: dict[str, Any], raw: str, field: str) -> Record:
    text = fields.get(field)
    if isinstance(text, str):
        return Record(line, text, fields, raw)
    if field not in fields:
        problem = f"has no {field!r}; name the text with --field, from {list(fields)[:20]}"
    elif isinstance(text, bytes):
        problem = _NOT_TEXT
    else:
        shown = "null" if text is None else repr(text)[:30]
        problem = f"its {field!r} is {shown}; give a string"
    return Record(line, "", fields, raw, problem)


def find_files(paths: Iterable[FilePath]) -> list[str]:
    """Each file once. A folder stands for all under it, but for names that start with . or _."""
    found: dict[str, str] = {}
    for path in (os.fspath(path) for path in paths):
        files = [path]
        if Path(path).is_dir() and not (files := list(_visible_files(Path(path)))):
            raise DataError("holds no files; give text, JSON Lines or Parquet", Place(path))
        check_readable(files)
        for file in files:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _visible_files(folder: Path) -> Iterator[str]:
    for path in sorted(folder.iterdir()):
        if not path.name.startswith((".", "_")):
            yield from _visible_files(path) if path.is_dir() else [str(path)]


def read_batches(
    path: FilePath, format: str | None = None, encoding: str | None = None, size: int = BATCH_BYTES
) -> Iterator[Batch]:
    """Batches of about `size` bytes. The same content always gives the same batches."""
    if format not in (None, *FORMATS):
        raise UsageError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    name, line, position = display_name(path), 1, 0
    with ExitStack() as stack:
        file = open_binary(path, stack)
        try:
            for found, data, lines in _pieces(file, name, format, encoding, size):
                with suppress(OSError, ValueError):  # a pipe, or closed by its unpacker
                    position = file.tell()
                yield Batch(name, found, line, data, position)
                line += lines
        except DataError as error:
            raise DataError(error.problem, Place(name, line)) from None


def _pieces(
    file: io.BufferedReader, name: str, format: str | None, encoding: str | None, size: int
) -> Iterator[tuple[str, bytes, int]]:
    """Each batch's format, its data and its number of lines."""
    format = format or _format_by_name(name)
    bare_parquet = file.peek(5).startswith(b"PAR1\x15")
    if format == "parquet" or (format is None and bare_parquet):
        from jufa.formats.parquet import partition_values, read_streams

        packed = Path(name.lower()).suffix in UNPACKERS and not bare_parquet
        with _unpacked(file, name) if packed or not file.seekable() else nullcontext(file) as whole:
            for stream, rows in read_streams(whole, size, partition_values(name)):
                yield "parquet", stream, rows
        return
    for data in _whole_lines(read_utf8(file, name, encoding), size):
        if format is None:
            first = data[:1000].decode(errors="ignore").lstrip("\ufeff \t\n")
            format = "jsonl" if first[:1] == "{" and first[1:].lstrip()[:1] == '"' else "text"
        yield format, data, data.count(b"\n")


def unpacked_suffix(name: FilePath) -> str:
    path = Path(os.fspath(name).lower())
    return (path.with_suffix("") if path.suffix in UNPACKERS else path).suffix


def _format_by_name(name: str) -> str | None:
    suffix = unpacked_suffix(name)
    if suffix in TABLES:
        raise DataError("is a table; save it as JSON Lines or Parquet, or give --input-format text")
    if suffix in BINARY:
        raise DataError(f"is a {suffix} file; give its content as text, JSON Lines or Parquet")
    return "parquet" if suffix == ".parquet" else SUFFIXES.get(suffix)


@contextmanager
def _unpacked(file: io.BufferedReader, name: str) -> Iterator[BinaryIO]:
    """A temporary copy, since Parquet is read from its end."""
    with TemporaryFile() as copy:
        copy.writelines(read_unpacked(file, name))
        yield copy


def _whole_lines(chunks: Iterator[bytes], size: int) -> Iterator[bytes]:
    held = bytearray()
    try:
        for chunk in chunks:
            searched = len(held)
            held += chunk
            while end := held.find(b"\n", max(searched, size - 1)) + 1:
                yield bytes(memoryview(held)[:end])
                del held[:end]
                searched = 0
    except DataError:  # The whole lines before the damage are still good.
        if end := held.rfind(b"\n") + 1:
            yield bytes(held[:end])
        raise
    if held:
        yield bytes(held)
