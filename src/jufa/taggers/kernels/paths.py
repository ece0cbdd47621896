"""From words to their best labels in one call, with no array made on the way."""

import cython
import numpy as np
from cython.cimports.jufa.decode.kernels.chain import viterbi
from cython.cimports.jufa.features.kernels.expansion import Expander
from cython.cimports.jufa.features.kernels.hashing import Hash
from cython.cimports.jufa.features.kernels.index import KeyIndex
from cython.cimports.jufa.features.kernels.rows import RowSums
from cython.cimports.jufa.taggers.kernels.columns import WORD, WordColumns
from cython.cimports.libc.stdint import int32_t, uint64_t
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memmove, memset


@cython.final
@cython.cclass
class PathFinder:
    columns: WordColumns
    expander: Expander
    sums: RowSums
    settled: KeyIndex
    settled_labels: cython.const[int32_t][::1]
    leaving: cython.const[cython.float][:, ::1]
    entering: cython.const[cython.float][:, ::1]
    beam: cython.float

    def __init__(self, columns: WordColumns, crf, settled, beam: float):
        """`crf` has only bare B templates, and reads no column that `columns` lacks."""
        self.columns, self.expander = columns, crf.templates.unigram.expander
        self.sums, self.beam = crf.unigram.sums, beam
        self.settled, self.settled_labels = settled.index, settled.labels
        self.leaving = crf.transitions()
        self.entering = np.ascontiguousarray(crf.transitions().T)

    def best(self, words: list) -> list:
        length: cython.Py_ssize_t = len(words)
        columns: cython.Py_ssize_t = self.columns.count
        features: cython.Py_ssize_t = self.expander.count + 1
        labels: cython.Py_ssize_t = self.sums.width
        per_word: cython.Py_ssize_t = 16 * columns + 8 * features + 4 * labels + 4
        cells = cython.cast(cython.pointer[Hash], malloc((length + 1) * per_word))
        if not cells:
            raise MemoryError
        keys = cython.cast(cython.pointer[uint64_t], cells + length * columns)
        scores = cython.cast(cython.p_float, keys + length * features)
        path = cython.cast(cython.pointer[int32_t], scores + length * labels)
        try:
            self.columns.fill(words, cells)
            with cython.nogil:
                self._settle(cells, length, keys, path)
                self._score(cells, length, path, keys, scores)
                self._decode(scores, length, path)
            return [label for label in path[:length]]  # noqa: C416
        finally:
            free(cells)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _settle(
        self,
        cells: cython.pointer[Hash],
        length: cython.Py_ssize_t,
        keys: cython.pointer[uint64_t],
        path: cython.pointer[int32_t],
    ) -> cython.void:
        """Write the labels of the settled words, and a negative number for the open ones."""
        i: cython.Py_ssize_t
        for i in range(length):
            keys[i] = cells[i * self.columns.count + WORD].value
        self.settled.find(keys, length, path)
        for i in range(length):
            path[i] = self.settled_labels[path[i]]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _score(
        self,
        cells: cython.pointer[Hash],
        length: cython.Py_ssize_t,
        path: cython.pointer[int32_t],
        keys: cython.pointer[uint64_t],
        scores: cython.p_float,
    ) -> cython.void:
        """`scores` gets a row for each open word."""
        features: cython.Py_ssize_t = self.expander.count
        count: cython.Py_ssize_t = 0
        i: cython.Py_ssize_t
        self.expander.expand(cells, length, self.columns.count, keys)
        for i in range(length):
            memmove(keys + count * features, keys + i * features, 8 * features)
            count += path[i] < 0
        memset(scores, 0, 4 * count * self.sums.width)
        self.sums.add(keys, count, features, scores)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _decode(
        self, scores: cython.p_float, length: cython.Py_ssize_t, path: cython.pointer[int32_t]
    ) -> cython.void:
        """Each run of open words is a chain of its own, between two known labels."""
        labels: cython.Py_ssize_t = self.sums.width
        transitions: cython.p_const_float = cython.address(self.leaving[0, 0])
        first: cython.Py_ssize_t = 0
        last: cython.Py_ssize_t
        for last in range(length + 1):
            if last < length and path[last] < 0:
                continue
            size: cython.Py_ssize_t = last - first
            if size:
                if first:
                    _add(scores, transitions + path[first - 1] * labels, labels)
                if last < length:
                    entering: cython.p_const_float = cython.address(self.entering[path[last], 0])
                    _add(scores + (size - 1) * labels, entering, labels)
                viterbi(scores, size, labels, labels, transitions, 0, self.beam, path + first)
                scores += size * labels
            first = last + 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add(
    scores: cython.p_float, row: cython.p_const_float, count: cython.Py_ssize_t
) -> cython.void:
    i: cython.Py_ssize_t
    for i in range(count):
        scores[i] += row[i]
