"""Reading a file that may hold raw text or any kind of corpus."""

from jufa.errors import DataError, Place
from jufa.files import FilePath, display_name, read_blocks
from jufa.formats.blocks import peek
from jufa.formats.detect import detect_format
from jufa.formats.registry import sentences_from_blocks
from jufa.text import Sentence

MAX_WORD_LENGTH = 3
"""Spaced words are shorter than this on average. Text that merely has spaces is not."""


def read_text_or_corpus(
    path: FilePath, format: str | None = None, encoding: str | None = None
) -> list[str] | list[Sentence]:
    """Its lines or its sentences, of which there must be some. `format` may also be "text"."""
    name = display_name(path)
    sample, blocks = peek(read_blocks(path, encoding))
    format = format or _format_of(sample, name)
    found: list[str] | list[Sentence]
    if format == "text":
        found = [line for block in blocks for line in block.split("\n") if line.strip()]
    else:
        found = list(sentences_from_blocks(blocks, name, format))
    if not found:
        raise DataError("holds no text; give raw text or a corpus", Place(name, 1))
    return found


def _format_of(sample: str, name: str) -> str:
    try:
        format = detect_format(sample, name)
    except DataError:
        return "text"
    items = sample.split()
    spaced = len("".join(items)) < MAX_WORD_LENGTH * len(items)
    return format if format != "words" or spaced else "text"
