"""CRF++ column files, and the special case of one character and its position label a row."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jufa.errors import DataError, Place
from jufa.files import FilePath, display_name, read_blocks
from jufa.formats.blocks import paragraphs
from jufa.formats.spaced import INNER_SPACE, protect_spaces
from jufa.text import Sentence

POSITION_LABELS = frozenset({"B", "B2", "B3", "M", "I", "E", "S"})
# A row's first cell may be a space, if a tab follows it.
_CELL = re.compile(r"^ (?=\t)|[^ \t]+")
_UNSPACED = re.compile(r"[^\u3000]+")


class Rows(NamedTuple):
    """One sentence of a column file. Row `i` is on line `place.line + i`."""

    rows: list[list[str]]
    place: Place


def read_columns(path: FilePath, encoding: str | None = None) -> Iterator[Rows]:
    """Rows of cells apart by tabs or spaces, with a blank line after each sentence."""
    return _read_rows(read_blocks(path, encoding), display_name(path))


def _read_rows(blocks: Iterable[str], name: str) -> Iterator[Rows]:
    width = 0
    for first, text in paragraphs(blocks):
        rows = list(map(_CELL.findall, text.split("\n")))
        if "\u3000" in text:  # It may be a token, but in a row's last cell it is a typed space.
            rows = [[*others, *(_UNSPACED.findall(last) or [last])] for *others, last in rows]
        width = width or len(rows[0])
        for number, row in enumerate(rows, first):
            if len(row) != width:
                problem = f"{len(row)} columns, but the first row has {width}; fill every cell"
                raise DataError(problem, Place(name, number))
        yield Rows(rows, Place(name, first))


def read_chars(blocks: Iterable[str], name: str) -> Iterator[Sentence]:
    for rows, place in _read_rows(blocks, name):
        pieces: list[str] = []
        previous = "S"
        for number, row in enumerate(rows, place.line or 1):
            label = row[-1].upper()
            if len(row) < 2 or label not in POSITION_LABELS:
                problem = f"{row[-1][:30]!r} is not a label; end each row with B, M, I, E or S"
                raise DataError(problem, Place(name, number))
            if label in ("B", "S") or previous in ("E", "S"):
                pieces.append(row[0])
            else:
                pieces[-1] += row[0]
            previous = label
        if words := [word for piece in pieces if (word := piece.replace(INNER_SPACE, " ").strip())]:
            yield Sentence.from_words(words, place=place)


def format_chars(sentence: Sentence, number: int) -> str:
    rows = []
    for word in sentence.words:
        labels = "S" if len(word) == 1 else f"B{'M' * (len(word) - 2)}E"
        rows += [f"{c}\t{label}\n" for c, label in zip(protect_spaces(word), labels, strict=True)]
    return "".join(rows) + "\n" if rows else ""
