"""From text to words: scan, constrain, score, decode and slice, in one call."""

import cython
import numpy as np
from cython.cimports.cpython.list import PyList_New, PyList_SET_ITEM
from cython.cimports.cpython.ref import Py_INCREF
from cython.cimports.cpython.unicode import (
    PyUnicode_4BYTE_KIND,
    PyUnicode_DATA,
    PyUnicode_FromKindAndData,
    PyUnicode_New,
    PyUnicode_Substring,
)
from cython.cimports.jufa.decode.kernels.chain import viterbi
from cython.cimports.jufa.features.kernels.matcher import Matcher, Matches
from cython.cimports.jufa.segmenters.kernels.joiner import Joiner
from cython.cimports.jufa.segmenters.kernels.rivals import Rivals
from cython.cimports.jufa.segmenters.kernels.table import TableScorer
from cython.cimports.jufa.segmenters.kernels.user_words import keep_whole
from cython.cimports.jufa.text.kernels.units import (
    CUT,
    GAP,
    JOIN,
    LONG_TEXT,
    SPACE,
    Scanner,
    Units,
    kind_of,
)
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import int32_t, uint8_t, uint16_t, uint32_t
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcpy


@cython.final
@cython.cclass
class Cutter:
    scanner: Scanner
    table: TableScorer
    score_units: object
    tags: cython.Py_ssize_t
    begins: cython.const[uint8_t][::1]
    masks: cython.const[cython.float][:, :, ::1]
    transitions: cython.const[cython.float][:, ::1]

    def __init__(self, scanner: Scanner, scorer, tagset, transitions: np.ndarray):
        """`scorer` is a `TableScorer`, or a function from `Units` to scores [units, tags]."""
        self.scanner, self.tags = scanner, len(tagset)
        if isinstance(scorer, TableScorer):
            self.table = scorer
        else:
            self.score_units = scorer
        self.begins, self.masks = tagset.begins.view(np.uint8), tagset.edge_masks
        self.transitions = tagset.for_viterbi(transitions)

    @cython.ccall
    def units(self, text: str, matcher: Matcher | None, rivals: Rivals | None = None) -> Units:
        """The units of a text, with the edges that its rules and the user's words force."""
        units: Units = self.scanner.scan(text)
        if matcher is not None and matcher.size:
            matches: Matches = matcher.search(units.codes, units.length)
            if rivals is not None:
                rivals.drop_beaten(units, matches)
            keep_whole(units, matches)
        return units

    @cython.ccall
    def scores(self, units: Units) -> np.ndarray:
        """[units, tags], before any mask."""
        if self.table is None:
            scores = np.ascontiguousarray(self.score_units(units), np.float32)
            return scores.reshape(units.count, self.tags)
        scores = np.empty((units.count + 1, self.tags), np.float32)
        view: cython.float[:, ::1] = scores
        first: cython.Py_ssize_t = 0
        while first < units.count:
            length: cython.Py_ssize_t = _run_length(units, first)
            self.table.score(units.symbols + first, length, cython.address(view[first, 0]))
            first += length
        return scores[: units.count]

    @cython.cfunc
    def _segment(self, units: Units) -> Units:
        """Make the `count`, `starts`, `ends` and `edges` of these units describe words."""
        if not units.count:
            return units
        given: cython.const[cython.float][:, ::1]
        given_scores: cython.p_const_float = cython.NULL
        if self.table is None:
            given = self.scores(units)
            given_scores = cython.address(given[0, 0])
        small = cython.declare(cython.float[2048])
        if units.count < LONG_TEXT and (self.tags + 1) * units.count <= 2048:
            self._decode(units, given_scores, small)
            return units
        work = cython.cast(cython.p_float, malloc(4 * (self.tags + 1) * units.count))
        if not work:
            raise MemoryError
        with cython.nogil:
            self._decode(units, given_scores, work)
        free(work)
        return units

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _decode(
        self, units: Units, given: cython.p_const_float, work: cython.p_float
    ) -> cython.void:
        tags: cython.Py_ssize_t = self.tags
        labels: cython.Py_ssize_t = self.transitions.shape[1]
        path = cython.cast(cython.pointer[int32_t], work)
        scores: cython.p_float = work + units.count
        edges: cython.pointer[uint8_t] = units.edges
        transitions: cython.p_const_float = cython.address(self.transitions[0, 0])
        first: cython.Py_ssize_t = 0
        i: cython.Py_ssize_t
        tag: cython.Py_ssize_t
        while first < units.count:
            length: cython.Py_ssize_t = _run_length(units, first)
            if given:
                memcpy(scores, given + first * tags, 4 * length * tags)
            else:
                self.table.score(units.symbols + first, length, scores)
            for i in range(length):
                if edges[first + i] | edges[first + i + 1]:
                    mask = cython.address(self.masks[edges[first + i], edges[first + i + 1], 0])
                    for tag in range(tags):
                        scores[i * tags + tag] += mask[tag]
            viterbi(scores, length, tags, labels, transitions, 0, INFINITY, path + first)
            first += length
        # Pack the words into the front of the arrays, without a branch to mispredict.
        starts: cython.pointer[int32_t] = units.starts
        ends: cython.pointer[int32_t] = units.ends
        begins: cython.pointer[cython.const[uint8_t]] = cython.address(self.begins[0])
        words: cython.Py_ssize_t = 1
        for i in range(1, units.count):
            edge: uint8_t = edges[i]
            starts[words], edges[words] = starts[i], edge
            words += begins[path[i]] & (edge & JOIN == 0)
            ends[words - 1] = ends[i]
        units.count, edges[words] = words, CUT | GAP

    @cython.cfunc
    def _sized(self, units: Units, joiner: Joiner | None) -> Units:
        """The fine words or, given a joiner, the coarse ones."""
        words: Units = self._segment(units)
        if joiner is not None and words.count:
            joiner.mark(words)
            _merge(words)
        return words

    def cut(self, text: str, matcher: Matcher | None, joiner: Joiner | None = None) -> list:
        return _words(self._sized(self.units(text, matcher), joiner))

    def spans(self, text: str, matcher: Matcher | None, joiner: Joiner | None = None) -> tuple:
        """The words, their starts and their ends."""
        words: Units = self._sized(self.units(text, matcher), joiner)
        starts = [start for start in words.starts[: words.count]]  # noqa: C416
        ends = [end for end in words.ends[: words.count]]  # noqa: C416
        return _words(words), starts, ends

    def nested(self, text: str, matcher: Matcher | None, joiner: Joiner) -> list:
        """Each coarse word as (word, start, end), and after it its fine words if it has several."""
        words: Units = self._segment(self.units(text, matcher))
        joiner.mark(words)
        found: list = []
        i: cython.Py_ssize_t
        for i in range(words.count):
            if words.edges[i + 1] & JOIN and not words.edges[i] & JOIN:
                last: cython.Py_ssize_t = i + 1
                while words.edges[last + 1] & JOIN:
                    last += 1
                found.append(_span(words, words.starts[i], words.ends[last]))
            found.append(_span(words, words.starts[i], words.ends[i]))
        return found

    def pieces(
        self, text: str, matcher: Matcher | None, joiner: Joiner | None, rivals: Rivals | None
    ) -> list:
        """The words, and the white space around them a character at a time. CRLF is one piece."""
        words: Units = self._sized(self.units(text, matcher, rivals), joiner)
        covered: cython.Py_ssize_t = 0
        i: cython.Py_ssize_t
        for i in range(words.count):
            covered += words.ends[i] - words.starts[i]
        if covered == words.length:
            return _words(words)
        found: list = []
        at: int32_t = 0
        i = 0
        while at < words.length:
            size: int32_t = 1 + (words.codes[at] == ord("\r") and words.codes[at + 1] == ord("\n"))
            if i < words.count and words.starts[i] == at:
                size, i = words.ends[i] - at, i + 1
            found.append(_word(words, at, size))
            at += size
        return found

    def spaced(self, text: str, matcher: Matcher | None, joiner: Joiner | None = None) -> str:
        """The same lines with a space between words, and U+00A0 for a word's own spaces."""
        words: Units = self._sized(self.units(text, matcher), joiner)
        out = cython.cast(cython.pointer[uint32_t], malloc(4 * (words.length + words.count + 4)))
        if not out:
            raise MemoryError
        size: cython.Py_ssize_t
        with cython.nogil:
            size = _write_spaced(words, out)
        try:
            return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, out, size)
        finally:
            free(out)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _run_length(units: Units, first: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """White space ends a sequence: nothing on one side of it affects the other."""
    last: cython.Py_ssize_t = first + 1
    while not units.edges[last] & GAP:
        last += 1
    return last - first


@cython.cfunc
@cython.exceptval(check=False)
def _merge(words: Units) -> cython.void:
    """Remove each edge that is marked `JOIN`."""
    starts: cython.pointer[int32_t] = words.starts
    ends: cython.pointer[int32_t] = words.ends
    count: cython.Py_ssize_t = 1
    i: cython.Py_ssize_t
    for i in range(1, words.count):
        starts[count] = starts[i]
        count += words.edges[i] & JOIN == 0
        ends[count - 1] = ends[i]
    words.count = count


@cython.cfunc
def _span(words: Units, start: int32_t, end: int32_t) -> tuple:
    return _word(words, start, end - start), start, end


@cython.cfunc
def _words(words: Units) -> list:
    found: list = PyList_New(words.count)
    i: cython.Py_ssize_t
    for i in range(words.count):
        word = _word(words, words.starts[i], words.ends[i] - words.starts[i])
        Py_INCREF(word)
        PyList_SET_ITEM(found, i, word)
    return found


@cython.cfunc
@cython.inline
def _word(words: Units, start: int32_t, size: int32_t) -> object:
    codes: cython.pointer[uint32_t] = words.codes + start
    middle: int32_t = size >> 1
    # Nearly every word is up to three 16-bit characters, which need no loop to check or copy.
    if (size > 3) | (codes[0] < 0x100) | (codes[0] | codes[middle] | codes[size - 1] > 0xFFFF):
        return PyUnicode_Substring(words.text, start, start + size)
    word = PyUnicode_New(size, 0xFFFF)
    data = cython.cast(cython.pointer[uint16_t], PyUnicode_DATA(word))
    data[0], data[middle], data[size - 1] = codes[0], codes[middle], codes[size - 1]
    return word


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _write_spaced(words: Units, out: cython.pointer[uint32_t]) -> cython.Py_ssize_t:
    size: cython.Py_ssize_t = 0
    word: cython.Py_ssize_t = 0
    line_has_words: cython.bint = False
    at: cython.Py_ssize_t
    for at in range(words.length):
        code: uint32_t = words.codes[at]
        if kind_of(code) != SPACE:
            opens: cython.bint = (word < words.count) & (words.starts[word] == at)
            out[size] = ord(" ")
            size += opens & line_has_words
            word += opens
        elif code != ord("\n"):
            if not word or at >= words.ends[word - 1]:
                continue
            code = 0xA0
        out[size] = code
        size += 1
        line_has_words = code != ord("\n")
    return size
