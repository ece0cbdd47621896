"""Word lists: a word a line, then optionally a frequency and a tag."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple, Self

from jufa.errors import DataError, Place
from jufa.files import FilePath, display_name, read_blocks
from jufa.formats.kernels.entries import entry_columns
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


class WordList(NamedTuple):
    """Entries by column, which is several times as quick to make as an object for each."""

    words: list[str]
    frequencies: list[int | None]
    tags: list[str | None]

    @classmethod
    def read(cls, path: FilePath, encoding: str | None = None) -> Self:
        return cls.parse("".join(read_blocks(path, encoding)), display_name(path))

    @classmethod
    def parse(cls, text: str, name: str) -> Self:
        """Words may hold spaces, so whether `Model 3` has a frequency depends on other lines."""
        opening = [line.strip() for line in text.split("\n", 1000)[:1000]]
        sample = [_spaced(line, False) for line in opening if line and not _ambiguous(line)]
        counted = 2 * sum(entry.frequency is not None for entry in sample) >= max(len(sample), 1)

        def read_line(line: str, number: int) -> Entry:
            return _tabbed(line, Place(name, number)) if "\t" in line else _spaced(line, counted)

        return cls(*entry_columns(text, read_line))

    def entries(self) -> Iterator[Entry]:
        return map(Entry, *self)

    def removed(self) -> list[str]:
        """The words whose last entry has a frequency of 0."""
        if 0 not in self.frequencies:
            return []
        last = dict(zip(self.words, self.frequencies, strict=True))
        return [word for word, frequency in last.items() if frequency == 0]


def read_word_list(path: FilePath, encoding: str | None = None) -> Iterator[Entry]:
    yield from WordList.read(path, encoding).entries()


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
