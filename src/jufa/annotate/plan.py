"""The parts that the inputs call for, and which of them are not yet done."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from jufa.annotate.folder import Folder, Receipt
from jufa.annotate.parts import Task
from jufa.errors import DataError, JufaError, UsageError
from jufa.formats.records import Batch, read_batches, rejected_rest


def is_stream(file: str) -> bool:
    return file == "-" or not Path(file).is_file()


@dataclass
class Plan:
    folder: Folder
    files: list[str]
    format: str | None
    encoding: str | None
    part_bytes: int
    names: list[str] = field(default_factory=list)
    """Of the parts found so far."""
    resumed: int = 0

    @cached_property
    def sizes(self) -> list[int]:
        return [0 if is_stream(file) else Path(file).stat().st_size for file in self.files]

    def tasks(self) -> Iterator[Task]:
        width, bytes_before = max(5, len(str(len(self.files) - 1))), 0
        for index, (file, size) in enumerate(zip(self.files, self.sizes, strict=True)):
            yield from self._tasks_of(file, f"{index:0{width}}", bytes_before)
            bytes_before += size

    def receipts(self) -> Iterator[Receipt]:
        for name in self.names:
            if (receipt := self.folder.receipt(name)) is None:
                raise JufaError(f"part {name} is not in {self.folder.path}; repeat the command")
            yield receipt

    def _tasks_of(self, file: str, stem: str, bytes_before: int) -> Iterator[Task]:
        # A stream has no name to tell it from the one that filled the folder, and that one may
        # be gone. So it can add to the earlier parts, but not change or drop them.
        stream, count = is_stream(file), 0
        other_stream = UsageError(
            f"{self.folder.path} holds another stream, or a longer one; name a new folder"
        )
        try:
            for batch in read_batches(file, self.format, self.encoding, self.part_bytes):
                self.names.append(name := f"{stem}-{count:06}")
                count += 1
                if self.folder.has(name, checksum := _checksum(batch, len(batch.data))):
                    self.resumed += 1
                    continue
                if stream and not _continues(batch, self.folder.receipt(name)):
                    raise other_stream
                self.folder.withdraw(name)
                yield Task(name, checksum, batch, bytes_before + batch.bytes_read)
        except DataError as error:
            self.names.append(name := f"{stem}-damage")
            self.folder.sign(name, Receipt(rejects=[rejected_rest(error)]))
        if stream and self.folder.receipt(f"{stem}-{count:06}"):
            raise other_stream


def _checksum(batch: Batch, size: int) -> str:
    """Of the first `size` bytes."""
    return f"{size} {batch.format} {batch.first_line} {zlib.crc32(batch.data[:size])}"


def _continues(batch: Batch, earlier: Receipt | None) -> bool:
    return not earlier or earlier.checksum == _checksum(batch, int(earlier.checksum.split()[0]))
