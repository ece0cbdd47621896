"""The ARPA text format of back-off models, which SRILM, KenLM and most recognisers read."""

import math
import re
from array import array
from collections.abc import Iterator
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from jufa.errors import DataError, ModelError, Place
from jufa.files import FilePath, atomic_write, display_name, read_lines
from jufa.lm.kernels.arpa import Speller
from jufa.lm.ngrams import IMPOSSIBLE, Ngrams, Numbers
from jufa.lm.vocabulary import BEGIN, MARKER_NAMES, UNKNOWN, Unit, Vocabulary

_COUNT = re.compile(r"ngram\s+(\d{1,9})\s*=\s*(\d{1,18})")
_UNIT_COMMENTS = {f"# unit: {unit}": unit for unit in get_args(Unit)}
Lines = Iterator[tuple[int, str]]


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
    lines: Lines = enumerate(read_lines(path, encoding), 1)
    unit = None
    for _, line in lines:
        if line.strip() == "\\data\\":
            break
        unit = _UNIT_COMMENTS.get(line.strip(), unit)
    else:
        problem = "is neither a jufa model nor an ARPA file (it has no \\data\\ line)"
        raise ModelError(f"{problem}; make one with jufa lm train", Place(name))
    sizes, (number, heading) = _read_sizes(lines, name)
    numbers = {marker: number for number, marker in enumerate(MARKER_NAMES)}
    sections = []
    for n, size in enumerate(sizes, 1):
        _expect(f"\\{n}-grams:", heading, place := Place(name, number))
        section, (number, heading) = _read_section(lines, n, numbers, name)
        if len(section.lines) != size:
            problem = f"the header promises {size} {n}-grams, but {len(section.lines)} follow"
            raise DataError(f"{problem}; copy the whole file, or correct the header", place)
        sections.append(section)
    _expect("\\end\\", heading, Place(name, number))
    names = list(numbers)
    return _assemble(sections, names, unit or _likely_unit(names[len(MARKER_NAMES) :]), name)


def _likely_unit(words: list[str]) -> Unit:
    """ARPA has no place for the unit, so a comment is written where this guess would be wrong."""
    single = all(len(word) == 1 for word in words) and not "".join(words).isascii()
    return "characters" if single else "words"


def _expect(wanted: str, found: str, place: Place) -> None:
    if found != wanted:
        remedy = f"not {found[:30]}; correct it" if found else "but the file ends; copy all of it"
        raise DataError(f"expected {wanted}, {remedy}", place)


def _read_sizes(lines: Lines, name: str) -> tuple[list[int], tuple[int, str]]:
    sizes: list[int] = []
    for number, line in lines:
        if not (line := line.strip()):
            continue
        if sizes and line.startswith("\\"):
            return sizes, (number, line)
        found = _COUNT.fullmatch(line)
        if not found or int(found[1]) != len(sizes) + 1:
            problem = f"expected ngram {len(sizes) + 1}=COUNT, not {line[:30]!r}; correct it"
            raise DataError(problem, Place(name, number))
        sizes.append(int(found[2]))
    raise DataError("the file ends in its header; copy all of it", Place(name))


def _read_section(
    lines: Lines, n: int, numbers: dict[str, int], name: str
) -> tuple[Section, tuple[int, str]]:
    """The n-grams, and the heading after them. Unigrams are added to `numbers`."""
    words, places, scores, backoffs = array("i"), array("q"), array("d"), array("d")
    number, heading, number_of = 0, "", numbers.__getitem__
    for number, line in lines:
        # Only these two are spaces here: other tools make words of U+3000 and U+00A0.
        fields = line.replace("\t", " ").split(" ")
        if "" in fields:
            fields = list(filter(None, fields))
            if not line.strip():
                continue
        if fields[0][0] == "\\":
            heading = line.strip()
            break
        try:
            if not n < len(fields) <= n + 2:
                raise ValueError
            score, backoff = float(fields[0]), float(fields[-1]) if len(fields) > n + 1 else 0.0
            if not (score <= 1e-5 and backoff < math.inf):
                raise ValueError
            if n == 1:
                numbers.setdefault(fields[1], len(numbers))
            words.extend(map(number_of, fields[1 : n + 1]))
        except ValueError:
            problem = (
                f"expected a log10 probability of at most 0, {n} word{'s' * (n > 1)} and "
                f"perhaps a back-off weight, not {line[:40]!r}; correct the line"
            )
            raise DataError(problem, Place(name, number)) from None
        except KeyError as error:
            problem = f"{error} is not among the 1-grams; add it there, or correct the line"
            raise DataError(problem, Place(name, number)) from None
        scores.append(score)
        backoffs.append(backoff)
        places.append(number)
    logs = (np.clip(v, IMPOSSIBLE, -IMPOSSIBLE).astype(np.float32) for v in (scores, backoffs))
    section = Section(np.asarray(words).reshape(-1, n), next(logs), next(logs), np.asarray(places))
    return section, (number, heading)


def _assemble(
    sections: list[Section], names: list[str], unit: Unit, name: str
) -> tuple[Vocabulary, Ngrams]:
    markers, listed = len(MARKER_NAMES), sections[0].words[:, 0]
    for marker in range(BEGIN, markers):
        if marker not in listed:
            raise DataError(f"{names[marker]} is not among the 1-grams; add it", Place(name))
    # Words that end many bigrams come first, as the searches are quickest for those.
    uses = np.bincount(sections[:2][-1].words[:, -1], minlength=len(names))
    by_use = np.append(np.arange(markers), markers + np.argsort(-uses[markers:], kind="stable"))
    numbers = np.argsort(by_use).astype(np.int32)
    tables = [numbers[section.words] for section in sections]
    tables[0] = np.append(tables[0], [[UNKNOWN]], axis=0)
    ngrams, nodes = Ngrams.covering(tables)
    nodes[0] = nodes[0][:-1]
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
