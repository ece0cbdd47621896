"""The output folder, which holds everything that resuming needs.

Each part is written whole under a name that depends only on its place in the input, and then
gets a receipt. Work done twice therefore replaces itself, and work cut short has no receipt.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from jufa.errors import UsageError
from jufa.files import atomic_write, make_folder
from jufa.formats.jsonl import json_line
from jufa.formats.records import describe_reject

# Parquet readers skip names that start with "_", and `*.jsonl` matches none of these.
JOB, RECEIPTS, REJECTS, SUMMARY = "_job.json", "_receipts", "_rejects.ndjson", "_summary.json"
_PART = re.compile(r"part-\d{5,}-\d{6,}\.(jsonl|jsonl\.gz|parquet)")


@dataclass
class Receipt:
    checksum: str = ""
    """Of the input that the part was made from."""
    part: str | None = None
    """Its file's name, unless no record was good."""
    records: int = 0
    words: int = 0
    rejects: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Summary:
    records: int = 0
    words: int = 0
    rejected: int = 0
    parts: int = 0
    resumed: int = 0
    """The parts that an earlier run had finished."""
    first_reject: str | None = None


@dataclass(frozen=True)
class Folder:
    path: Path

    def begin(self, job: dict[str, Any]) -> None:
        """Take the folder for this job, unless that would mix its parts with anything else."""
        make_folder(self.path)
        earlier = _load(self.path / JOB)
        if earlier is None and any(not p.name.startswith(".") for p in self.path.iterdir()):
            raise UsageError(f"{self.path} holds other files; name a new or empty folder")
        if earlier not in (None, job):
            if self._parts():
                changed = ", ".join(key for key in job if job[key] != earlier.get(key))
                raise UsageError(
                    f"{self.path} holds a run with other settings ({changed}); repeat that "
                    "command to resume it, or name another folder"
                )
            self._mark_unfinished()
            _remove(self.path.glob(f"{RECEIPTS}/*"))
        self._save(self.path / JOB, job)
        make_folder(self.path / RECEIPTS)

    def is_visible(self) -> bool:
        return (self.path / JOB).exists()

    def receipt(self, name: str) -> Receipt | None:
        stored = _load(self.path / RECEIPTS / name)
        return Receipt(**stored) if stored and stored.keys() == vars(Receipt()).keys() else None

    def has(self, name: str, checksum: str) -> bool:
        """Whether the part is there, and was made from input with this checksum."""
        receipt = self.receipt(name)
        if receipt is None or receipt.checksum != checksum:
            return False
        return receipt.part is None or (self.path / receipt.part).exists()

    def withdraw(self, name: str) -> None:
        self._mark_unfinished()
        _remove([self.path / RECEIPTS / name])

    def sign(self, name: str, receipt: Receipt) -> None:
        self._save(self.path / RECEIPTS / name, vars(receipt))

    def finish(self, receipts: Iterable[Receipt], resumed: int) -> Summary:
        """Gather the rejects, clear away what is no part of the result, and mark it complete."""
        summary, parts = Summary(resumed=resumed), set()
        self._mark_unfinished()
        with atomic_write(self.path / REJECTS) as file:
            for receipt in receipts:
                summary.records += receipt.records
                summary.words += receipt.words
                summary.rejected += len(receipt.rejects)
                parts.add(receipt.part)
                for reject in receipt.rejects:
                    file.write(json_line(reject))
                    summary.first_reject = summary.first_reject or describe_reject(reject)
        summary.parts = len(parts - {None})
        _remove(path for path in self._parts() if path.name not in parts)
        _remove(self.path.rglob(".jufa-*.tmp"))
        _remove([] if summary.rejected else [self.path / REJECTS])
        self._save(self.path / SUMMARY, asdict(summary))
        return summary

    def _parts(self) -> list[Path]:
        return [path for path in self.path.iterdir() if _PART.fullmatch(path.name)]

    def _mark_unfinished(self) -> None:
        _remove([self.path / SUMMARY, self.path / REJECTS])

    def _save(self, path: Path, content: dict[str, Any]) -> None:
        with atomic_write(path) as file:
            file.write(json_line(content))


def _load(path: Path) -> Any:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return content if isinstance(content, dict) else None


def _remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        path.unlink(missing_ok=True)
