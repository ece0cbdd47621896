"""The table of formats, and reading and writing by a format's name."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import NamedTuple, TextIO

from jufa.errors import DataError, UsageError
from jufa.files import FilePath, display_name, read_blocks
from jufa.formats.blocks import peek
from jufa.formats.brackets import read_brackets
from jufa.formats.columns import format_chars, read_chars
from jufa.formats.conll import read_conllu, read_conllx
from jufa.formats.conll_writer import format_conllu, format_conllx
from jufa.formats.detect import detect_format
from jufa.formats.jsonl import format_jsonl, read_jsonl
from jufa.formats.sinica import read_sinica
from jufa.formats.spaced import format_tagged, format_words, read_tagged, read_words
from jufa.text import Sentence

# Files joined with `cat` keep their byte-order marks. One that fills a cell is left as data.
_INNER_MARK = re.compile(r"^\ufeff(?![ \t/])", re.MULTILINE)


class Format(NamedTuple):
    read: Callable[[Iterable[str], str], Iterator[Sentence]]
    """Takes blocks of whole lines and the file's name."""
    format: Callable[[Sentence, int], str]
    """Takes a sentence and its 1-based position in the output."""


FORMATS = {
    "conllu": Format(read_conllu, format_conllu),
    "conllx": Format(read_conllx, format_conllx),
    "words": Format(read_words, format_words),
    "tagged": Format(read_tagged, format_tagged),
    "chars": Format(read_chars, format_chars),
    "jsonl": Format(read_jsonl, format_jsonl),
}
PHRASE_FORMATS = {"brackets": read_brackets, "sinica": read_sinica}
"""These are read as dependencies. Each gives an error in a bad tree's place, and reads on."""


def read_sentences(
    path: FilePath, format: str | None = None, encoding: str | None = None
) -> Iterator[Sentence]:
    """Stream a file's sentences. The format and the encoding are detected unless given."""
    return sentences_from_blocks(read_blocks(path, encoding), display_name(path), format)


def sentences_from_blocks(
    blocks: Iterable[str],
    name: str,
    format: str | None = None,
    on_error: Callable[[DataError], object] | None = None,
) -> Iterator[Sentence]:
    """The sentences in runs of whole lines, each ending in "\\n". Errors call the file `name`.

    With `on_error`, a phrase-structure tree that cannot be read is reported to it and passed over.
    """
    format, blocks = identify(blocks, name, format)
    if format in FORMATS:
        yield from FORMATS[format].read(blocks, name)
        return
    for item in PHRASE_FORMATS[format](blocks, name):
        if isinstance(item, Sentence):
            yield item
        elif on_error:
            on_error(item)
        else:
            raise item


def identify(blocks: Iterable[str], name: str, format: str | None) -> tuple[str, Iterator[str]]:
    """The format, detected unless it is given, and the blocks for its reader."""
    if format is not None and format not in (names := [*FORMATS, *PHRASE_FORMATS]):
        raise UsageError(f"unknown format {format!r}; choose from {', '.join(names)}")
    blocks = (_INNER_MARK.sub("", block) if "\ufeff" in block else block for block in blocks)
    if format is None:
        sample, blocks = peek(blocks)
        format = detect_format(sample, name)
    return format, blocks


def format_sentence(sentence: Sentence, format: str = "conllu", number: int = 1) -> str:
    """The sentence's lines. `number` is its sent_id, unless it was read from CoNLL-U."""
    return _find(format).format(sentence, number)


def format_sentences(
    sentences: Iterable[Sentence], format: str = "conllu", start: int = 1
) -> Iterator[str]:
    """The lines of each sentence of one file, numbered from `start`, with no sent_id twice."""
    texts = map(_find(format).format, sentences, count(start))
    if format != "conllu":
        return texts
    from jufa.formats.sentence_ids import with_distinct_ids

    return with_distinct_ids(texts)


def write_sentences(
    sentences: Iterable[Sentence], stream: TextIO, format: str = "conllu", start: int = 1
) -> int:
    """Write the sentences, numbered from `start`, and return how many there were."""
    written = 0
    for text in format_sentences(sentences, format, start):
        stream.write(text)
        written += 1
    return written


def _find(format: str) -> Format:
    if format not in FORMATS:
        raise UsageError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    return FORMATS[format]
