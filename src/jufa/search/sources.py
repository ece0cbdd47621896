"""Documents, queries and judgements, read from files."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from jufa.errors import DataError, Place
from jufa.files import FilePath, display_name, read_lines
from jufa.formats.records import (
    TABLES,
    Batch,
    Record,
    find_files,
    read_batches,
    rejected_rest,
    unpacked_suffix,
)

ID_FIELDS = ("id", "_id")
_AFTER_ID = re.compile(r"[\s,]+")
_OPEN_CELL = re.compile(r'^[^\t,]*[\t,]"[^"]*$')
_GRADE = re.compile(r"[+-]?\d{1,9}(?:\.0*)?")


def read_documents(
    paths: Iterable[FilePath],
    reject: Callable[[dict[str, Any]], None],
    field: str = "text",
    id_field: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> Iterator[tuple[str, str]]:
    """Each good record's id and text. A record with no id is called FILE:LINE."""
    seen = set()
    id_fields = ID_FIELDS if id_field is None else (id_field,)

    def batches() -> Iterator[Batch]:
        for path in find_files(paths):
            try:
                yield from read_batches(path, format, encoding)
            except DataError as error:
                reject(rejected_rest(error))

    for batch in batches():
        for record in batch.records(field, id_fields):
            name = _id(record, id_fields)
            problem = record.problem
            if name is None and id_field is not None:
                problem = problem or f"has no {id_field!r}; check --id-field"
            name = f"{batch.file}:{record.line}" if name is None else name
            if name in seen:
                problem = problem or f"repeats the id {name!r}; give each record its own"
            if problem:
                reject(record.rejected(batch.file, problem))
            elif batch.format != "text" or record.text.strip():
                seen.add(name)
                yield name, record.text


def _id(record: Record, fields: Iterable[str]) -> str | None:
    for field in fields:
        if (value := record.fields.get(field)) is not None:
            whole = isinstance(value, float) and value.is_integer()  # from a data frame
            return str(int(value) if whole else value)
    return None


def read_queries(path: FilePath, encoding: str | None = None) -> dict[str, str]:
    """Lines of an id, a tab and a query; or records with an id and a text."""
    queries: dict[str, str] = {}
    for batch in read_batches(path, "text" if unpacked_suffix(path) in TABLES else None, encoding):
        for record in batch.records("text", ID_FIELDS):
            name, text = _id(record, ID_FIELDS), record.text
            place = Place(batch.file, record.line)
            if record.problem:
                raise DataError(record.problem, place)
            if batch.format == "text":
                if not text.strip(" \t,") or text.startswith("#"):
                    continue
                if _OPEN_CELL.search(text):
                    raise DataError("a quoted query does not end; put it on one line", place)
                cells = _tabbed(text if "\t" in text else _AFTER_ID.sub("\t", text.strip(), 1))
                if len(cells) == 2:
                    name, text = cells
            if name is None:
                raise DataError('expected an id, a tab and a query, or "id" and "text"', place)
            if queries.setdefault(name, text) != text:
                raise DataError(f"repeats the id {name!r}; give each query its own", place)
    return queries


def read_judgements(path: FilePath, encoding: str | None = None) -> dict[str, dict[str, int]]:
    """TREC's `query 0 document grade`. The 0 may be left out, and a header is skipped."""
    judgements: dict[str, dict[str, int]] = {}
    lines = enumerate(read_lines(path, encoding), 1)
    rows = ((number, cells) for number, line in lines if (cells := _cells(line)))
    width = None  # With mixed widths, a line that lacks its grade would judge the document "0".
    for index, (number, cells) in enumerate(rows):
        place = Place(display_name(path), number)
        if len(cells) in (3, 4) and _GRADE.fullmatch(cells[-1]):
            if len(cells) != (width := width or len(cells)):
                raise DataError(
                    f"has {len(cells)} cells, not {width} as above; add or drop one", place
                )
            grades, grade = judgements.setdefault(cells[0], {}), int(float(cells[-1]))
            if grades.setdefault(cells[-2], grade) != grade:
                raise DataError("judges this document again, with another grade; keep one", place)
        elif index or any(map(_GRADE.fullmatch, cells)) or re.search(r"\d", cells[-1]):
            raise DataError("expected a query's id, 0, a document's id and a whole grade", place)
    if not judgements:
        problem = "holds no judgements; write a query's id, 0, a document's id and a grade"
        raise DataError(problem, Place(display_name(path)))
    return judgements


def _tabbed(line: str) -> list[str]:
    """The cells that are not empty, without the quotes that a spreadsheet adds."""
    return list(filter(None, (cell.strip().strip('"') for cell in line.split("\t"))))


def _cells(line: str) -> list[str]:
    """Apart by tabs, spaces or commas. With tabs, an id can hold spaces."""
    if line.startswith("#"):
        return []
    for cells in (_tabbed(line), line.split()):
        if len(cells) in (3, 4) and not cells[0].endswith(","):
            return cells
    return [cell.strip() for cell in next(csv.reader([line[:10_000]]), []) if cell.strip()]
