"""Opening treebank files, and the zip archives that they are published in."""

import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from lzma import LZMAError
from pathlib import Path
from typing import NamedTuple

from jufa.errors import DataError, Place
from jufa.files import FilePath, display_name, read_blocks
from jufa.formats.registry import PHRASE_FORMATS, identify, sentences_from_blocks
from jufa.text import Sentence

Paths = FilePath | Iterable[FilePath]
OnError = Callable[[DataError], object]
TREE_FORMATS = ("conllu", "conllx", "jsonl", *PHRASE_FORMATS)
# macOS packs a binary `._NAME` beside each file.
_TREEBANK_NAME = re.compile(r"/(?!\._)[^/]*\.conll[ux]?\Z", re.IGNORECASE)


class Source(NamedTuple):
    name: str
    format: str
    blocks: Iterator[str]

    def sentences(self, on_error: OnError | None = None) -> Iterator[Sentence]:
        return sentences_from_blocks(self.blocks, self.name, self.format, on_error)


def open_sources(
    paths: Paths, format: str | None = None, encoding: str | None = None
) -> Iterator[Source]:
    """Each file in turn. Read one before asking for the next."""
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        name = display_name(path)
        if name.lower().endswith(".zip"):
            yield from _archived(path, format, encoding)
        else:
            yield Source(name, *identify(read_blocks(path, encoding), name, format))


def read_treebank(
    paths: Paths,
    format: str | None = None,
    encoding: str | None = None,
    on_error: OnError | None = None,
) -> Iterator[Sentence]:
    """The sentences of the files. `on_error` is told of phrase structure that cannot be read."""
    for source in open_sources(paths, format, encoding):
        yield from source.sentences(on_error)


def read_nonempty(path: FilePath, encoding: str | None = None) -> Iterator[Sentence]:
    """A corpus to compare with. An empty one is refused, or its wrong answer would look right."""
    sentences = read_treebank(path, None, encoding)
    if (first := next(sentences, None)) is None:
        raise DataError("holds no sentences; give a corpus", Place(display_name(path), 1))
    yield first
    yield from sentences


def _archived(path: FilePath, format: str | None, encoding: str | None) -> Iterator[Source]:
    """The members that hold trees, and not the notes and raw text beside them."""
    found = False
    for name, copy in _members(path):
        try:
            source = Source(name, *identify(_read_member(copy, name, encoding), name, None))
        except DataError:
            if _TREEBANK_NAME.search(name):
                raise
            continue
        if source.format in ([format] if format else TREE_FORMATS):
            found = True
            yield source
    if not found:
        problem = f"holds no {format or 'treebank'} file; unpack it, and name the files"
        raise DataError(problem, Place(display_name(path)))


def _read_member(copy: Path, name: str, encoding: str | None) -> Iterator[str]:
    try:
        yield from read_blocks(copy, encoding)
    except DataError as error:  # It names the copy.
        raise DataError(error.problem, Place(name, error.place and error.place.line)) from None


def _members(path: FilePath) -> Iterator[tuple[str, Path]]:
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as folder:
            for number, member in enumerate(archive.infolist()):
                copy = Path(folder, str(number))
                with archive.open(member) as packed, copy.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
                yield f"{display_name(path)}/{member.filename}", copy
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, LZMAError) as error:
        problem = f"cannot be unpacked ({error}); check the path, and that the archive is whole"
        raise DataError(problem, Place(display_name(path))) from None
