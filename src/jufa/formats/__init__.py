"""The file forms of sentences."""

from jufa.formats.columns import Rows, read_columns
from jufa.formats.detect import starts_annotated, starts_as_conll
from jufa.formats.registry import (
    FORMATS,
    format_sentence,
    format_sentences,
    read_sentences,
    sentences_from_blocks,
    write_sentences,
)
from jufa.formats.spaced import join_words
from jufa.formats.terminal import format_tree

__all__ = [
    "FORMATS",
    "Rows",
    "format_sentence",
    "format_sentences",
    "format_tree",
    "join_words",
    "read_columns",
    "read_sentences",
    "sentences_from_blocks",
    "starts_annotated",
    "starts_as_conll",
    "write_sentences",
]
