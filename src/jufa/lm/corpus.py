"""Files of text, in any corpus format or none, as the lines that a model takes."""

import re
from collections.abc import Callable, Iterator
from itertools import chain

from jufa.errors import DataError, UsageError
from jufa.files import FilePath, display_name, read_blocks
from jufa.formats import FORMATS, join_words, sentences_from_blocks
from jufa.formats.blocks import peek
from jufa.formats.detect import detect_format
from jufa.formats.spaced import INNER_SPACE
from jufa.lm.vocabulary import batches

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

    `format` is "text" or a corpus format. Text and spaced words keep their blank lines.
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
        format = _format_of(peek([first])[0], name)
        blocks = chain([first] if first else [], blocks)
        if format == "words" and first.count(INNER_SPACE) > first.count(" "):  # from a web page
            blocks = (block.replace(INNER_SPACE, " ") for block in blocks)
    if format in ("text", "words"):
        cut = cut_lines if format == "text" and cut_lines else str
        yield from (cut(block)[:-1].split("\n") for block in blocks)
    else:
        yield from batches(join_words(s.words) for s in sentences_from_blocks(blocks, name, format))


def _format_of(sample: str, name: str) -> str:
    try:
        format = detect_format(sample, name)
    except DataError:  # Raw text is welcome here.
        format = "words"
    if format != "words" and (format != "chars" or "\n\n" in sample or "\t" in sample):
        return format
    # Raw text may have spaces too, but between clauses or around Latin words.
    runs = _HAN_RUN.findall(sample)
    short = sum(map(len, runs)) <= LONGEST_MEAN_WORD * len(runs)
    return "words" if not runs or (short and _HAN_GAP.search(sample)) else "text"
