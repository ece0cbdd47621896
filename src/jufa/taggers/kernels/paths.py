"""From words to their best labels in one call, with no array made on the way."""

import cython
from cython.cimports.jufa.decode.kernels.chain import viterbi
from cython.cimports.jufa.features.kernels.expansion import Expander
from cython.cimports.jufa.features.kernels.hashing import Hash
from cython.cimports.jufa.features.kernels.rows import RowSums
from cython.cimports.jufa.taggers.kernels.columns import WordColumns
from cython.cimports.libc.stdint import int32_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free


@cython.final
@cython.cclass
class PathFinder:
    columns: WordColumns
    expander: Expander
    sums: RowSums
    transitions: cython.const[cython.float][:, ::1]
    beam: cython.float

    def __init__(self, columns: WordColumns, crf, beam: float):
        """`crf` has only bare B templates, and reads no column that `columns` lacks."""
        self.columns, self.expander = columns, crf.templates.unigram.expander
        self.sums, self.transitions, self.beam = crf.unigram.sums, crf.transitions(), beam

    def best(self, words: list) -> list:
        length: cython.Py_ssize_t = len(words)
        columns: cython.Py_ssize_t = self.columns.count
        features: cython.Py_ssize_t = self.expander.count
        labels: cython.Py_ssize_t = self.sums.width
        per_word: cython.Py_ssize_t = 16 * columns + 8 * features + 4 * labels + 4
        cells = cython.cast(cython.pointer[Hash], calloc(length + 1, per_word))
        if not cells:
            raise MemoryError
        keys = cython.cast(cython.pointer[uint64_t], cells + length * columns)
        scores = cython.cast(cython.p_float, keys + length * features)
        path = cython.cast(cython.pointer[int32_t], scores + length * labels)
        transitions: cython.p_const_float = cython.address(self.transitions[0, 0])
        try:
            self.columns.fill(words, cells)
            with cython.nogil:
                self.expander.expand(cells, length, columns, keys)
                self.sums.add(keys, length, features, scores)
                viterbi(scores, length, labels, labels, transitions, 0, self.beam, path)
            return [label for label in path[:length]]  # noqa: C416
        finally:
            free(cells)
