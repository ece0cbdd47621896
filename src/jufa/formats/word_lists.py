"""Word lists: a word a line, then optionally a frequency and a tag."""

import math
import re
from collections.abc import Iterator
from os import PathLike
from typing import NamedTuple

from jufa.errors import DataError, Place
from jufa.files import read_lines
from jufa.text import UPOS_TAGS

_NUMBER = re.compile(r"\d{1,15}(?:\.\d+)?", re.ASCII)
_TAG = re.compile(r"[A-Za-z][\w:$-]*", re.ASCII)
_ENDS_IN_LATIN = re.compile(r"[A-Za-z0-9À-ɏ]\Z")
_JIEBA_TAGS = """a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nz o p q
    r rg rr rz s t tg u ud ug uj ul uv uz v vd vg vi vn vq w x y z zg"""
_KNOWN_TAGS = {*_JIEBA_TAGS.split(), *UPOS_TAGS - {"X"}, "NN", "NNP", "NR", "VV", "JJ"}


class Entry(NamedTuple):
    word: str
    frequency: int | None = None
    tag: str | None = None


def read_word_list(path: str | PathLike[str], encoding: str | None = None) -> Iterator[Entry]:
    """Words may hold spaces, so whether `Model 3` has a frequency depends on the other lines."""
    lines = [line.strip() for line in read_lines(path, encoding)]
    sample = [_spaced(line, False) for line in lines[:1000] if line and not _ambiguous(line)]
    counted = 2 * sum(entry.frequency is not None for entry in sample) >= max(len(sample), 1)
    for number, line in enumerate(lines, 1):
        if "\t" in line:
            yield _tabbed(line, Place(str(path), number))
        elif line:
            yield _spaced(line, counted)


def _ambiguous(line: str) -> bool:
    return _spaced(line, False) != _spaced(line, True)


def _tabbed(line: str, place: Place) -> Entry:
    word, *fields = filter(None, map(str.strip, line.split("\t")))
    fields = " ".join(fields).split()
    frequency = _frequency(fields.pop(0)) if fields and _NUMBER.fullmatch(fields[0]) else None
    if len(fields) > 1:
        raise DataError("expected a word, then at most a frequency and a tag, in that order", place)
    return Entry(word, frequency, *fields)


def _spaced(line: str, counted: bool) -> Entry:
    """`counted` says that the file gives frequencies."""
    fields = line.rsplit(maxsplit=2)
    last = fields[-1]
    if len(fields) == 3 and _NUMBER.fullmatch(fields[1]):
        sure = counted or not _ENDS_IN_LATIN.search(fields[0])
        if last in _KNOWN_TAGS or (sure and _TAG.fullmatch(last) and not last.istitle()):
            return Entry(fields[0], _frequency(fields[1]), last)
    if word := line[: -len(last)].rstrip():
        if last in _KNOWN_TAGS:
            return Entry(word, None, last)
        if _NUMBER.fullmatch(last) and (counted or not _ENDS_IN_LATIN.search(word)):
            return Entry(word, _frequency(last))
    return Entry(line)


def _frequency(number: str) -> int:
    return math.ceil(float(number))
