"""CRF++ feature templates, and the sequences of cells that they are applied to."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from jufa.errors import DataError, Place
from jufa.features.kernels.expansion import REACH, Expander, outside_text
from jufa.features.kernels.hashing import hash_cells

MAX_TEMPLATES = 256
_MACRO = re.compile(r"%x\[\s*([+-]?[0-9]{1,9})\s*,\s*([0-9]{1,4})\s*\]")


@dataclass(frozen=True)
class Sequences:
    """Rows of hashed cells, all sequences end to end."""

    cells: NDArray[np.uint64]
    """[tokens, columns, 2], as `hash_cells` gives them."""
    offsets: NDArray[np.int64]
    """Where each sequence begins, with the number of tokens last."""

    @classmethod
    def from_rows(cls, sequences: Sequence[Sequence[Sequence[str]]], columns: int) -> Self:
        """Hash the first `columns` cells of each row."""
        texts = [cell for rows in sequences for row in rows for cell in row[:columns]]
        offsets = offsets_of(map(len, sequences))
        return cls(hash_cells(texts).reshape(offsets[-1], columns, 2), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, chosen: slice) -> Self:
        first, last, _ = chosen.indices(len(self))
        offsets = self.offsets[first : last + 1]
        return type(self)(self.cells[offsets[0] : offsets[-1]], offsets - offsets[0])


def offsets_of(lengths: Iterable[int]) -> NDArray[np.int64]:
    return np.cumsum([0, *lengths], dtype=np.int64)


def shards(offsets: NDArray[np.int64], tokens: int) -> list[slice]:
    """Runs of whole sequences, of about `tokens` tokens each."""
    firsts = np.unique(np.searchsorted(offsets, np.arange(0, offsets[-1], tokens), "right") - 1)
    return list(map(slice, firsts.tolist(), [*firsts[1:].tolist(), len(offsets) - 1]))


@dataclass(frozen=True)
class Template:
    """One line: literal text around (row, column) references. `U01:%x[-1,0]` has one of those."""

    literals: tuple[str, ...]
    references: tuple[tuple[int, int], ...]
    place: Place | None = None

    @classmethod
    def parse(cls, line: str, place: Place | None = None) -> Self:
        pieces = _MACRO.split(line)
        references = tuple(zip(map(int, pieces[1::3]), map(int, pieces[2::3]), strict=True))
        if not line.startswith(("U", "B")):
            raise DataError("a template starts with U or B, and a comment with #", place)
        if any("%" in literal for literal in pieces[::3]):
            raise DataError("a % must open a macro such as %x[-1,0]", place)
        if any(abs(row) > REACH for row, _ in references):
            raise DataError(f"a macro reaches at most {REACH} rows each way", place)
        return cls(tuple(pieces[::3]), references, place)

    def moved(self, rows: int) -> Self:
        return replace(self, references=tuple((r + rows, c) for r, c in self.references))

    def feature(self, rows: Sequence[Sequence[str]], position: int) -> str:
        """The feature at one position, spelt out. Its key is this string's hash."""

        def cell(at: int, column: int) -> str:
            if 0 <= at < len(rows):
                return rows[at][column]
            return outside_text(at if at < 0 else at - len(rows) + 1)

        return self._filled(cell(position + row, column) for row, column in self.references)

    def __str__(self) -> str:
        return self._filled(f"%x[{row},{column}]" for row, column in self.references)

    def _filled(self, cells: Iterable[str]) -> str:
        return self.literals[0] + "".join(map(str.__add__, cells, self.literals[1:]))


class Templates(tuple[Template, ...]):
    @classmethod
    def parse(cls, lines: Iterable[str], file: str = "templates") -> Self:
        templates = []
        for number, line in enumerate(map(str.strip, lines), 1):
            if line and not line.startswith("#"):
                templates.append(Template.parse(line, Place(file, number)))
            if len(templates) > MAX_TEMPLATES:
                raise DataError(f"use at most {MAX_TEMPLATES} templates", Place(file, number))
        if not templates:
            raise DataError("no templates; write one such as U00:%x[0,0]", Place(file))
        return cls(templates)

    @classmethod
    def numbered(cls, cells: Iterable[Iterable[tuple[int, int]]], transition: bool = True) -> Self:
        """A U template for each list of (row, column) references, and the bare B if wanted."""
        lines = [
            f"U{number:02}:" + "/".join(f"%x[{row},{column}]" for row, column in references)
            for number, references in enumerate(cells)
        ]
        return cls.parse(lines + ["B"] * transition)

    @cached_property
    def unigram(self) -> "Templates":
        """The templates that pair with one label."""
        return Templates(t for t in self if t.literals[0].startswith("U"))

    @cached_property
    def bigram(self) -> "Templates":
        """The templates that pair with the previous label too."""
        return Templates(t for t in self if t.literals[0].startswith("B"))

    @cached_property
    def columns(self) -> int:
        """How many columns the data must have."""
        return max((column + 1 for t in self for _, column in t.references), default=0)

    @cached_property
    def expander(self) -> Expander:
        return Expander(self)

    def require_columns(self, available: int) -> None:
        for template in self:
            if any(column >= available for _, column in template.references):
                problem = f"{template} needs more than the data's {available} input column(s)"
                raise DataError(f"{problem}; columns count from 0", template.place)

    def keys(self, sequences: Sequences) -> NDArray[np.uint64]:
        """[tokens, templates]: the key of each feature."""
        self.require_columns(sequences.cells.shape[1])
        keys = np.empty((len(sequences.cells), len(self)), np.uint64)
        if keys.size:
            self.expander.expand_all(np.ascontiguousarray(sequences.cells), sequences.offsets, keys)
        return keys

    def __reduce__(self) -> tuple[type[Self], tuple[tuple[Template, ...]]]:
        return type(self), (tuple(self),)
