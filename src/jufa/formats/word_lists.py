"""Word lists: a word a line, then optionally a frequency and a tag."""

import re
from collections.abc import Iterator
from os import PathLike
from typing import NamedTuple

from jufa.errors import DataError, Place
from jufa.files import read_lines
from jufa.text import UPOS_TAGS

_NUMBER = re.compile(r"\d{1,18}", re.ASCII)
_TAG = re.compile(r"[A-Za-z][\w:$-]*", re.ASCII)
_ENDS_IN_LATIN = re.compile(r"[A-Za-z0-9À-ɏ]\Z")
_JIEBA_TAG = re.compile(r"n(?:r|s|t|z|rt|rfg)?|v[nd]?|a[nd]?|eng")


class Entry(NamedTuple):
    word: str
    frequency: int | None = None
    tag: str | None = None


def read_word_list(path: str | PathLike[str], encoding: str | None = None) -> Iterator[Entry]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line := line.strip():
            if "\t" in line:
                yield _tabbed(line, Place(str(path), number))
            else:
                yield _spaced(line)


def _tabbed(line: str, place: Place) -> Entry:
    word, *fields = filter(None, map(str.strip, line.split("\t")))
    fields = " ".join(fields).split()
    frequency = int(fields.pop(0)) if fields and _NUMBER.fullmatch(fields[0]) else None
    if len(fields) > 1:
        raise DataError("expected a word, then at most a frequency and a tag, in that order", place)
    return Entry(word, frequency, *fields)


def _spaced(line: str) -> Entry:
    """Words may hold spaces, so `Blue Heron` and `iPhone 15` are words and `云杉 15 nz` is not."""
    fields = line.rsplit(maxsplit=2)
    if len(fields) == 1:
        return Entry(line)
    last = fields[-1]
    if len(fields) == 3 and _NUMBER.fullmatch(fields[1]) and _TAG.fullmatch(last):
        if not last.istitle() or not _ENDS_IN_LATIN.search(fields[0]):  # iPhone 15 Pro
            return Entry(fields[0], int(fields[1]), last)
        return Entry(line)
    word = line[: -len(last)].rstrip()
    if last in UPOS_TAGS - {"X"} or _JIEBA_TAG.fullmatch(last):
        return Entry(word, None, last)
    if not _ENDS_IN_LATIN.search(word):
        if _NUMBER.fullmatch(last):
            return Entry(word, int(last))
        if _TAG.fullmatch(last) and not last.istitle():  # 华为 Mate
            return Entry(word, None, last)
    return Entry(line)
