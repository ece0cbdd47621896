"""Reading the inputs, and handing out the parts that are not yet done."""

import os
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import jufa
from jufa.annotate.analysis import Analysis
from jufa.annotate.folder import Folder, Receipt, Summary
from jufa.annotate.parts import PartWriter, Task
from jufa.component import Progress, no_progress
from jufa.errors import DataError, JufaError, UsageError
from jufa.files import FilePath
from jufa.formats.records import find_files, read_batches
from jufa.parallel import Remote
from jufa.parallel.processes import process_map

PART_BYTES = {"words": 4_000_000, "tags": 4_000_000, "trees": 500_000}
"""The input that keeps a worker busy for a few seconds at most."""


def annotate(
    inputs: Iterable[FilePath],
    output: FilePath,
    analysis: Analysis,
    *,
    field: str = "text",
    format: str | None = None,
    encoding: str | None = None,
    gzip: bool = False,
    part_bytes: int | None = None,
    workers: int | Remote = 1,
    progress: Progress = no_progress,
) -> Summary:
    """Write every record, with its analysis, to the folder `output`. Call again to resume."""
    inputs = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    folder = Folder(Path(output).resolve())
    for path in inputs:
        real = Path(path).resolve()
        if folder.path.is_relative_to(real) or real.is_relative_to(folder.path):
            raise UsageError(f"the input {path} and the output overlap; write to another folder")
    files = find_files(inputs)
    part_bytes = part_bytes or PART_BYTES[analysis.level]
    reading = {"inputs": files, "field": field, "format": format, "encoding": encoding}
    writing = {"gzip": gzip, "part size": part_bytes, "version": jufa.__version__}
    folder.begin(reading | analysis.settings() | writing)

    sizes = [0 if file == "-" else Path(file).stat().st_size for file in files]
    plan = _Plan(folder)
    tasks = plan.tasks(zip(files, sizes, strict=True), format, encoding, part_bytes)
    write = PartWriter(analysis, folder, field, gzip)
    total = sum(sizes) // 10**6 or 1
    progress("MB read", 0, total)
    for done in (
        process_map(write, tasks, workers)
        if isinstance(workers, int)
        else workers.map(write, tasks)
    ):
        progress("MB read", done // 10**6, total)
    progress("MB read", total, total)
    return folder.finish(plan.receipts(), plan.resumed)


class _Plan:
    """The parts that the inputs call for, found as they are read."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.names: list[str] = []
        self.resumed = 0

    def tasks(
        self, files: Iterable[tuple[str, int]], format: str | None, encoding: str | None, size: int
    ) -> Iterator[Task]:
        bytes_before = 0
        for index, (file, file_bytes) in enumerate(files):
            try:
                for number, batch in enumerate(read_batches(file, format, encoding, size)):
                    self.names.append(name := f"{index:05}-{number:06}")
                    checksum = f"{batch.first_line} {len(batch.data)} {zlib.crc32(batch.data)}"
                    if self.folder.has(name, checksum):
                        self.resumed += 1
                    elif file == "-" and number == 0 and self._differs(name, checksum):
                        # A stream has no name to tell it from the one that filled the folder.
                        raise UsageError(
                            f"{self.folder.path} holds another stream; name a new folder"
                        )
                    else:
                        self.folder.withdraw(name)
                        yield Task(name, checksum, batch, bytes_before + batch.bytes_read)
            except DataError as error:
                assert error.place
                reason = f"from here on, the file {error.problem}"
                reject = error.place._asdict() | {"reason": reason, "record": None}
                self.names.append(name := f"{index:05}-damage")
                self.folder.sign(name, Receipt(rejects=[reject]))
            bytes_before += file_bytes

    def _differs(self, name: str, checksum: str) -> bool:
        receipt = self.folder.receipt(name)
        return receipt is not None and receipt.checksum != checksum

    def receipts(self) -> Iterator[Receipt]:
        for name in self.names:
            if (receipt := self.folder.receipt(name)) is None:
                raise JufaError(f"part {name} is not in {self.folder.path}; repeat the command")
            yield receipt
