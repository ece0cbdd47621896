"""The files that a model learns from: reading them whole, and naming them on its card."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jufa.errors import DataError, Place
from jufa.files import FilePath, display_name, read_lines
from jufa.formats import read_sentences, starts_as_conll
from jufa.text import Sentence


def read_corpus(path: FilePath, format: str | None, encoding: str | None) -> list[Sentence]:
    """All of a file's sentences, of which there must be some."""
    if sentences := list(read_sentences(path, format, encoding)):
        return sentences
    raise DataError("holds no sentences; give an annotated corpus", Place(display_name(path), 1))


def read_raw(path: FilePath, encoding: str | None, remedy: str = "give raw text") -> list[str]:
    """The lines of a file of raw text, of which there must be some."""
    lines = list(read_lines(path, encoding))
    place = Place(display_name(path), 1)
    if not any(map(str.strip, lines)):
        raise DataError("holds no text; give raw text", place)
    if starts_as_conll(lines)[0]:
        raise DataError(f"is a treebank, not raw text; {remedy}", place)
    return lines


def describe_corpus(path: FilePath, sentences: Sequence[Sentence]) -> dict[str, Any]:
    """A card's entry. The folder is left out, since models get shared."""
    digest = hashlib.sha256()
    for s in sentences:
        for cells in (s.words, s.upos, s.xpos, s.deprels):
            digest.update(f"{' '.join(filter(None, cells))}\n".encode(errors="surrogatepass"))
        digest.update(f"{s.heads}\n".encode())
    return {
        "file": Path(display_name(path)).name,
        "sentences": len(sentences),
        "words": sum(map(len, sentences)),
        "sha256 of the annotation": digest.hexdigest(),
    }
