"""Files of text, in any corpus format or none, as the lines that a model takes."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, repeat

from jufa.errors import DataError, UsageError
from jufa.files import FilePath, display_name, read_blocks
from jufa.formats import FORMATS, sentences_from_blocks
from jufa.formats.blocks import peek
from jufa.formats.detect import detect_format
from jufa.formats.spaced import INNER_SPACE
from jufa.lm.vocabulary import Text, batches

_HAN_RUN = re.compile("[\u3400-\u9fff]+")
_HAN_GAP = re.compile(r"[^\s\0-\x7f][^\S\n]+[^\s\0-\x7f]")
LONGEST_MEAN_WORD = 3.2


def read_corpus(
    path: FilePath,
    cut_lines: Callable[[str], str] | None = None,
    format: str | None = None,
    encoding: str | None = None,
) -> Iterator[list[str]]:
    """Batches of sentences, as they arrive. Raw text goes through `cut_lines`, if given.

    `format` is "text" or a corpus format. One with a sentence a line keeps its blank lines.
    """
    if format not in (None, "text", *FORMATS):
        raise UsageError(f"unknown format {format!r}; choose from text, {', '.join(FORMATS)}")
    name = display_name(path)
    blocks: Iterator[str] = (block.replace("\ufeff", "") for block in read_blocks(path, encoding))
    if format is None:
        first = ""
        for block in blocks:
            if (first := first + block).strip():
                break
        format = _annotated_format(peek([first])[0], name)
        blocks = chain([first] if first else [], blocks)
    if format is None:
        blocks = _as_words(blocks, cut_lines or str)
    elif format == "text":
        blocks = map(cut_lines or str, blocks)
    if format in (None, "text", "words"):
        yield from (block[:-1].split("\n") for block in blocks)
    elif format in ("tagged", "jsonl"):
        yield from batches(_line_for_line(blocks, name, format))
    else:
        yield from batches(s.words for s in sentences_from_blocks(blocks, name, format))


def _annotated_format(sample: str, name: str) -> str | None:
    """None for raw text and spaced words."""
    try:
        format = detect_format(sample, name)
    except DataError:  # Raw text is welcome here.
        return None
    plain = format == "words" or (format == "chars" and "\n\n" not in sample and "\t" not in sample)
    return None if plain else format


def _as_words(blocks: Iterator[str], cut_lines: Callable[[str], str]) -> Iterator[str]:
    """The first lines with Han characters tell raw text from spaced words."""
    for block in blocks:
        if han := _HAN_RUN.search(block):
            break
        yield block
    else:
        return
    start = block.rfind("\n", 0, han.start()) + 1
    sample, rest = peek([block[start:]])[0], chain([block], blocks)
    # Raw text may have spaces too, but between clauses or around Latin words.
    runs = _HAN_RUN.findall(sample)
    if sum(map(len, runs)) > LONGEST_MEAN_WORD * len(runs) or not _HAN_GAP.search(sample):
        yield from map(cut_lines, rest)
    else:
        for block in rest:
            yield "\n".join(map(_respaced, block.split("\n"))) if INNER_SPACE in block else block


def _respaced(line: str) -> str:
    """U+00A0 stands for a word's own spaces, but in a line from a web page it parts the words."""
    pasted = line.count(INNER_SPACE) > line.count(" ") and _HAN_GAP.search(line)
    return line.replace(INNER_SPACE, " ") if pasted else line


def _line_for_line(blocks: Iterator[str], name: str, format: str) -> Iterator[Text]:
    """The readers skip blank lines, which a filter needs to keep its place."""
    read = given = 0

    def counted() -> Iterator[str]:
        nonlocal read
        for block in blocks:
            read += block.count("\n")
            yield block

    for sentence in sentences_from_blocks(counted(), name, format):
        number = (sentence.place and sentence.place.line) or given + 1
        yield from repeat("", number - given - 1)
        yield sentence.words
        given = number
    yield from repeat("", read - given)
