"""The ARPA text format of back-off models, which SRILM, KenLM and most recognisers read."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from jufa.errors import DataError, ModelError, Place
from jufa.features.kernels.hashing import hash_strings
from jufa.features.kernels.index import KeyIndex
from jufa.files import FilePath, atomic_write, display_name, open_binary, read_blocks
from jufa.lm.kernels.arpa_reader import Block
from jufa.lm.kernels.arpa_writer import Speller
from jufa.lm.ngrams import HIGHEST_ORDER, IMPOSSIBLE, Ngrams, Numbers
from jufa.lm.vocabulary import BEGIN, MARKER_NAMES, UNKNOWN, Unit, Vocabulary

_COUNT = re.compile(r"ngram\s+(\d{1,9})\s*=\s*(\d{1,18})")
_UNIT_COMMENTS = {f"# unit: {unit}": unit for unit in get_args(Unit)}


class Section(NamedTuple):
    words: Numbers  # [n-grams, n]
    scores: NDArray[np.float32]
    backoffs: NDArray[np.float32]
    lines: NDArray[np.int64]


def write_arpa(path: FilePath, vocabulary: Vocabulary, ngrams: Ngrams) -> None:
    words = f"{vocabulary.text}\n".replace("\n", " ").encode(errors="backslashreplace")
    speller, levels = Speller(ngrams.trie, words), ngrams.levels
    with atomic_write(path) as text:
        out = text.buffer
        if vocabulary.unit != _likely_unit(vocabulary.text.split("\n")[len(MARKER_NAMES) :]):
            out.write(f"# unit: {vocabulary.unit}\n".encode())
        out.write(b"\\data\\\n")
        for n, level in enumerate(levels, 1):
            out.write(b"ngram %d=%d\n" % (n, level.stop - level.start))
        for n, level in enumerate(levels, 1):
            out.write(b"\n\\%d-grams:\n" % n)
            cursor = np.array([lower.start for lower in levels[:n]], np.int32)
            while lines := speller.lines(cursor, level.stop):
                out.write(lines)
        out.write(b"\n\\end\\\n")


def read_arpa(path: FilePath, encoding: str | None = None) -> tuple[Vocabulary, Ngrams]:
    name = display_name(path)
    _refuse_kenlm_binary(path)
    parser, unit = _Parser(read_blocks(path, encoding), name), None
    while (line := parser.line()) != "\\data\\":
        if not line:
            problem = "is neither a jufa model nor an ARPA file (it has no \\data\\ line)"
            raise ModelError(f"{problem}; make one with jufa lm train", Place(name))
        unit = _UNIT_COMMENTS.get(line, unit)
    sizes, heading = parser.sizes()
    sections = []
    for n, size in enumerate(sizes, 1):
        _expect(f"\\{n}-grams:", heading, place := parser.place)
        section, heading = parser.section(n)
        if len(section.lines) != size:
            problem = f"the header promises {size} {n}-grams, but {len(section.lines)} follow"
            raise DataError(f"{problem}; copy the whole file, or correct the header", place)
        sections.append(section)
    _expect("\\end\\", heading, parser.place)
    names = _without_capital_unknown(parser.names, sections)
    return _assemble(sections, names, unit or _likely_unit(names[len(MARKER_NAMES) :]), name)


class _Parser:
    def __init__(self, blocks: Iterator[str], name: str) -> None:
        self.names = list(MARKER_NAMES)
        """The markers, and the unigrams so far."""
        self._index = KeyIndex(hash_strings(self.names))
        self._blocks, self._block, self._name = blocks, Block("", 1), name

    @property
    def place(self) -> Place:
        """The line last read."""
        return Place(self._name, self._block.next_number - 1)

    def line(self) -> str:
        """The next line that is not blank, stripped, or "" at the end."""
        while self._has_lines():
            if line := self._block.line().strip():
                return line
        return ""

    def sizes(self) -> tuple[list[int], str]:
        """The header's counts, and the heading after them."""
        sizes: list[int] = []
        while line := self.line():
            if sizes and line.startswith("\\"):
                return sizes, line
            found = _COUNT.fullmatch(line)
            if not found or int(found[1]) != len(sizes) + 1:
                problem = f"expected ngram {len(sizes) + 1}=COUNT, not {line[:30]!r}; correct it"
                raise DataError(problem, self.place)
            if len(sizes) == HIGHEST_ORDER:
                raise DataError(f"the order is over {HIGHEST_ORDER}; use a lower one", self.place)
            sizes.append(int(found[2]))
        raise DataError("the file ends in its header; copy all of it", Place(self._name))

    def section(self, n: int) -> tuple[Section, str]:
        """The n-grams, and the heading after them."""
        parts = [self._ngrams(n)]
        while not self._block.lines_left and self._has_lines():
            parts.append(self._ngrams(n))
        if (line := self.line()) and not line.startswith("\\"):
            problem = (
                f"expected a log10 probability of at most 0, {n} word{'s' * (n > 1)} and "
                f"perhaps a back-off weight, not {line[:40]!r}; correct the line"
            )
            if word := self._block.unknown_word:
                problem = f"{word[:40]!r} is not among the 1-grams; add it, or correct the line"
            raise DataError(problem, self.place)
        return Section(*map(np.concatenate, zip(*parts, strict=True))), line

    def _ngrams(self, n: int) -> Section:
        words, *logs, lines = self._block.ngrams(n, self._index, self.names)
        scores, backoffs = np.clip(logs, IMPOSSIBLE, -IMPOSSIBLE).astype(np.float32)
        return Section(words, scores, backoffs, lines)

    def _has_lines(self) -> bool:
        if not self._block.lines_left:
            self._block = Block(next(self._blocks, ""), self._block.next_number)
        return self._block.lines_left > 0


def _refuse_kenlm_binary(path: FilePath) -> None:
    with ExitStack() as stack:
        if Path(path).is_file() and open_binary(path, stack).read(8) == b"mmap lm ":
            problem = "is in KenLM's binary form; give the ARPA file that it was built from"
            raise ModelError(problem, Place(display_name(path)))


def _likely_unit(words: list[str]) -> Unit:
    """ARPA has no place for the unit, so a comment is written where this guess would be wrong.

    A recogniser's model of characters also lists Latin words, and tokens such as SRILM's -pau-.
    """
    others = [word for word in words if not word.isascii()]
    single = 2 * len(others) > len(words) and all(len(word) == 1 for word in others)
    return "characters" if single else "words"


def _expect(wanted: str, found: str, place: Place) -> None:
    if found != wanted:
        remedy = f"not {found[:30]}; correct it" if found else "but the file ends; copy all of it"
        raise DataError(f"expected {wanted}, {remedy}", place)


def _without_capital_unknown(names: list[str], sections: list[Section]) -> list[str]:
    """CMU's tools and Kaldi's recipes write <UNK>. It becomes <unk> unless the file has both."""
    if "<UNK>" not in names or UNKNOWN in sections[0].words:
        return names
    capital = names.index("<UNK>")
    for words, *_ in sections:
        words[words == capital] = UNKNOWN
        words -= words > capital
    return names[:capital] + names[capital + 1 :]


def _assemble(
    sections: list[Section], names: list[str], unit: Unit, name: str
) -> tuple[Vocabulary, Ngrams]:
    markers, listed = len(MARKER_NAMES), sections[0].words[:, 0]
    for marker in range(BEGIN, markers):
        if marker not in listed:
            padded = f"{names[marker]}\u3000" in names
            remedy = "remove the full-width spaces (U+3000) after words" if padded else "add it"
            raise DataError(f"{names[marker]} is not among the 1-grams; {remedy}", Place(name))
    # Words that end many bigrams come first, as the searches are quickest for those.
    uses = np.bincount(sections[:2][-1].words[:, -1], minlength=len(names))
    by_use = np.append(np.arange(markers), markers + np.argsort(-uses[markers:], kind="stable"))
    numbers = np.argsort(by_use).astype(np.int32)
    tables = [numbers[section.words] for section in sections]
    ngrams, nodes = Ngrams.covering(tables, len(names))
    ngrams.scores[1:] = np.nan
    ngrams.scores[1 + UNKNOWN] = IMPOSSIBLE  # unless the file lists it
    for n, (section, rows) in enumerate(zip(sections, nodes, strict=True), 1):
        _refuse_repeats(rows, section.lines, name)
        ngrams.scores[rows] = section.scores
        if n < ngrams.order:
            ngrams.backoffs[rows] = section.backoffs
    _fill_missing_contexts(ngrams)
    words = [names[row] for row in by_use[markers:].tolist()]
    vocabulary = Vocabulary.of_names(words, unit)
    if len(vocabulary) != len(names):
        raise DataError("two of its words share a hash; remove the longest ones", Place(name))
    return vocabulary, ngrams


def _refuse_repeats(nodes: NDArray[np.int64], lines: NDArray[np.int64], name: str) -> None:
    repeated = np.flatnonzero(np.bincount(nodes) > 1)
    if len(repeated):
        first, second = lines[nodes == repeated[0]][:2].tolist()
        raise DataError(f"this n-gram is on line {first} too; remove one", Place(name, second))


def _fill_missing_contexts(ngrams: Ngrams) -> None:
    """SRILM can prune an n-gram's context. It gets the probability that backing off gives it."""
    if np.isnan(ngrams.scores).any():
        parents = ngrams.parents()
        for level in ngrams.levels:
            rows = level.start + np.flatnonzero(np.isnan(ngrams.scores[level]))
            shorter = ngrams.backed_off(parents[rows], ngrams.words[rows])
            ngrams.scores[rows] = ngrams.backoffs[parents[rows]] + shorter
