"""A worker's share: from one batch of records to one file in the folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from jufa.annotate.analysis import Analysis
from jufa.annotate.folder import Folder, Receipt
from jufa.errors import JufaError
from jufa.files import atomic_write
from jufa.formats.jsonl import json_line
from jufa.formats.records import Batch, Record

Analysed = Iterator[tuple[Record, list[list[Any]]]]


class Task(NamedTuple):
    name: str
    checksum: str
    batch: Batch
    bytes_done: int
    """Of all the inputs, once this task and those before it are done."""


@dataclass(frozen=True)
class PartWriter:
    analysis: Analysis
    folder: Folder
    field: str
    gzip: bool

    def __call__(self, task: Task) -> int:
        if not self.folder.is_visible():
            raise JufaError(
                f"a worker cannot see {self.folder.path}; write to a folder that every machine "
                "has mounted at that path"
            )
        receipt = Receipt(task.checksum)
        analysed = self._analysed(task.batch, receipt)
        write = self._write_parquet if task.batch.format == "parquet" else self._write_lines
        receipt.part = write(f"part-{task.name}", task.batch, analysed)
        self.folder.sign(task.name, receipt)
        return task.bytes_done

    def _analysed(self, batch: Batch, receipt: Receipt) -> Analysed:
        """The good records with their new values. The bad ones go on the receipt."""
        added = self.analysis.fields().keys()
        for record in batch.records(self.field):
            problem = record.problem
            if not problem and not added.isdisjoint(record.fields):
                clash = min(added & record.fields.keys())
                problem = f"has a field {clash!r} already; rename the new ones with --prefix"
            if problem:
                receipt.rejects.append(record.rejected(batch.file, problem))
            else:
                values = self.analysis(record.text)
                receipt.records += 1
                receipt.words += len(values[0])
                yield record, values

    def _write_lines(self, stem: str, batch: Batch, analysed: Analysed) -> str | None:
        names, lines = list(self.analysis.fields()), []
        for record, values in analysed:
            added = dict(zip(names, values, strict=True))
            if batch.format == "text":
                known = {"file": batch.file, "line": record.line, "text": record.text}
                lines.append(json_line(known | added))
            else:  # The record is not written anew, so its numbers and escapes stay as they were.
                lines.append(f"{record.raw.strip()[:-1]}, {json_line(added)[1:]}")
        if not lines:
            return None
        name = f"{stem}.jsonl.gz" if self.gzip else f"{stem}.jsonl"
        with atomic_write(self.folder.path / name) as file:
            file.writelines(lines)
        return name

    def _write_parquet(self, stem: str, batch: Batch, analysed: Analysed) -> str | None:
        from jufa.formats.parquet import write_extended

        added = {record.line - batch.first_line: values for record, values in analysed}
        if not added:
            return None
        with atomic_write(self.folder.path / f"{stem}.parquet", binary=True) as file:
            write_extended(file, batch.data, added, self.analysis.fields())
        return f"{stem}.parquet"
