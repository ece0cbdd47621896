"""A worker's share: from one batch of records to one file in the folder."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from jufa.annotate.analysis import Analysis
from jufa.annotate.folder import Folder, Receipt
from jufa.errors import JufaError
from jufa.files import atomic_write
from jufa.formats.jsonl import json_value
from jufa.formats.records import Batch, Record

Values = TypeVar("Values")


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
        write = self._write_parquet if task.batch.format == "parquet" else self._write_lines
        receipt.part = write(f"part-{task.name}", task.batch, receipt)
        self.folder.sign(task.name, receipt)
        return task.bytes_done

    def _analysed(
        self, batch: Batch, receipt: Receipt, analyse: Callable[[str], tuple[Values, int]]
    ) -> Iterator[tuple[Record, Values]]:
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
                values, words = analyse(record.text)
                receipt.records += 1
                receipt.words += words
                yield record, values

    def _write_lines(self, stem: str, batch: Batch, receipt: Receipt) -> str | None:
        source, lines = json_value(batch.file), []
        for record, added in self._analysed(batch, receipt, self.analysis.as_json):
            if batch.format == "text":
                text = json_value(record.text)
                known = f'{{"file": {source}, "line": {record.line}, "text": {text}'
            else:  # The record is not written anew, so its numbers and escapes stay as they were.
                known = record.raw.strip()[:-1]
            lines.append(f"{known}, {added[1:]}\n")
        if not lines:
            return None
        name = f"{stem}.jsonl.gz" if self.gzip else f"{stem}.jsonl"
        with atomic_write(self.folder.path / name) as file:
            file.writelines(lines)
        return name

    def _write_parquet(self, stem: str, batch: Batch, receipt: Receipt) -> str | None:
        from jufa.formats.parquet import write_extended

        analysed = self._analysed(batch, receipt, self.analysis.with_count)
        added = {record.line - batch.first_line: values for record, values in analysed}
        if not added:
            return None
        with atomic_write(self.folder.path / f"{stem}.parquet", binary=True) as file:
            write_extended(file, batch.data, added, self.analysis.fields())
        return f"{stem}.parquet"
