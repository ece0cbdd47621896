"""The parser's table of words, for the many paths through a lattice at once.

Templates read a word's neighbours from the rows beside it, so each word of a path gets a window of
five rows. What lies to its left is the path's own. What lies to its right is not chosen yet, and is
taken from the likeliest path through the word.
"""

import cython
import numpy as np
from cython.cimports.jufa.decode.kernels.transitions import NOBODY
from cython.cimports.jufa.parsers.kernels.words import COLUMN_COUNT, DEPTH, POSITION, Words
from cython.cimports.libc.stdint import int32_t, uint64_t
from cython.cimports.libc.string import memcmp, memcpy

ROW_BYTES = cython.declare(cython.size_t, 8 * COLUMN_COUNT)


@cython.final
@cython.cclass
class PathRows:
    def __init__(self, edges: Words, paths: list, contexts: int32_t[:, ::1], capacity: int):
        """`contexts[e]` is a path and a row in it, for each of `edges` and then for the end."""
        self._edges = np.empty((edges.size + 1, 3, COLUMN_COUNT), np.uint64)
        edge: cython.Py_ssize_t
        column: cython.int
        for edge in range(edges.size + 1):
            path: Words = paths[contexts[edge, 0]]
            row: cython.pointer[uint64_t] = cython.address(self._edges[edge, 0, 0])
            own: cython.pointer[uint64_t] = edges.cells + (edge + 1) * COLUMN_COUNT
            memcpy(row, path.cells + contexts[edge, 1] * COLUMN_COUNT, 3 * ROW_BYTES)
            memcpy(row, own, 8 * POSITION)
            for column in range(POSITION, DEPTH + 1):  # what this word adds to each counter
                row[column] = own[column] - own[column - COLUMN_COUNT]

        # The table opens as the best path's does: margin, empty slot, root and two words.
        path = paths[0]
        self.words = Words.__new__(Words)
        self.words._array = np.empty((5 - NOBODY + WINDOW * capacity, COLUMN_COUNT), np.uint64)
        self.words._array[: 5 - NOBODY] = path._array[: 5 - NOBODY]
        table: uint64_t[:, ::1] = self.words._array
        self.words.cells = cython.address(table[2 - NOBODY, 0])
        self._latest = np.zeros(edges.size + 1, np.int32)
        self._earlier = np.empty(capacity + 1, np.int32)

    def extended(self, row, edge):
        """The row of `edge` after the word in `row`. Equal windows share one, and so its scores."""
        cells: cython.pointer[uint64_t] = self.words.cells
        new: cython.pointer[uint64_t] = cells + (self._count + 1) * WINDOW * COLUMN_COUNT
        memcpy(new - 2 * COLUMN_COUNT, cells + (row - 1) * COLUMN_COUNT, 2 * ROW_BYTES)
        memcpy(new, cython.address(self._edges[edge, 0, 0]), 3 * ROW_BYTES)
        column: cython.int
        for column in range(POSITION, DEPTH + 1):
            new[column] += new[column - COLUMN_COUNT]
        window: int32_t = self._latest[edge]
        while window:
            old: cython.pointer[uint64_t] = cells + window * WINDOW * COLUMN_COUNT
            if not memcmp(old - 2 * COLUMN_COUNT, new - 2 * COLUMN_COUNT, 2 * ROW_BYTES):
                return window * WINDOW
            window = self._earlier[window]
        self._count += 1
        self._earlier[self._count] = self._latest[edge]
        self._latest[edge] = self._count
        return self._count * WINDOW
