"""Partly marked text: raw lines in which the known words stand in double brackets."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from jufa.errors import DataError, Place
from jufa.files import FilePath, display_name, read_blocks
from jufa.formats.blocks import lines
from jufa.formats.spaced import split_words
from jufa.text import Sentence

# A Chinese keyboard types the bracket keys as 【 and 】. Of three in a row, the outer is text.
_MARK = re.compile(r"[\[【［]{2}(?![\[【［])(.*?)[\]】］]{2}")
_STRAY = re.compile(r"[\[【［]{2}|[\]】］]{2}")
_EXAMPLE = "as in 服用[[阿司匹林]]后"


def read_partial(path: FilePath, encoding: str | None = None) -> Iterator[Sentence]:
    """The lines that have marks. A mark may hold several words, apart by spaces."""
    marked = False
    for number, line in lines(read_blocks(path, encoding)):
        place, text, spans = Place(display_name(path), number), "", []
        for index, piece in enumerate(_MARK.split(line)):
            if _STRAY.search(piece) or (index % 2 and not piece.strip()):
                raise DataError(f"a mark is empty or unpaired; write each {_EXAMPLE}", place)
            for word in split_words(piece) if index % 2 else ():
                spans.append((len(text), len(text) + len(word)))
                text += word
            text += "" if index % 2 else piece
        if spans:
            marked = True
            yield partly_marked(text, spans, place)
    if not marked:
        raise DataError(f"no word is marked; mark some {_EXAMPLE}", Place(display_name(path)))


def partly_marked(
    text: str, spans: Iterable[tuple[int, int]], place: Place | None = None
) -> Sentence:
    """A sentence whose fixed words are these spans. The stretches between stand in as words."""
    known = set(spans)
    edges = sorted({0, len(text)}.union(*known))
    fixed = {index for index, span in enumerate(pairwise(edges)) if span in known}
    words = [text[start:end] for start, end in pairwise(edges)]
    return Sentence.from_words(words, fixed={"words": fixed}, place=place)
