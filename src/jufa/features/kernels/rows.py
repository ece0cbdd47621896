"""The inner loop of every linear model: look features up and add their rows of weights."""

import cython
import numpy as np
from cython.cimports.jufa.features.kernels.index import KeyIndex
from cython.cimports.libc.stdint import int8_t, int16_t, int32_t, uint64_t

MAX_FEATURES = 256  # so that a sum of int8 weights fits int16


def add_rows(table, stride, width, rows, count, scores):
    i: cython.Py_ssize_t
    column: cython.Py_ssize_t
    if width == 4:  # kept in one register
        sums = cython.declare(cython.float[4], [0, 0, 0, 0])
        for i in range(count):
            for column in range(4):
                sums[column] += table[rows[i] * stride + column]
        for column in range(4):
            scores[column] += sums[column]
        return
    for i in range(count):
        row: cython.p_const_float = table + rows[i] * stride
        for column in range(width):
            scores[column] += row[column]


@cython.final
@cython.cclass
class RowSums:
    def __init__(self, index: KeyIndex, values: object, scale: float):
        """`values` is int8 or float32, with a row for each key and then a row of zeros."""
        if len(values) != index.size + 1:
            raise ValueError("each key needs a row")
        self._index, self._scale, self.width = index, scale, values.shape[1]
        self._quantised = values.dtype == np.int8
        if self._quantised:
            # Rows of whole 16-byte vectors add up without a slow remainder.
            self._small = np.pad(values, ((0, 0), (0, -values.shape[1] % 16 * (self.width > 16))))
        else:
            self._exact = values

    def add(self, keys, count, features, scores):
        """To `scores` [count, width], add the rows of `keys` [count, features]."""
        rows = cython.declare(int32_t[1024])
        batch: cython.Py_ssize_t = 1024 // max(features, 1)
        i: cython.Py_ssize_t
        for i in range(count):
            if i % batch == 0:
                self._index.find(keys + i * features, min(batch, count - i) * features, rows)
            own: cython.pointer[int32_t] = cython.address(rows[i % batch * features])
            if self._quantised:
                self._add_small(own, features, scores + i * self.width)
            else:
                table: cython.p_const_float = cython.address(self._exact[0, 0])
                add_rows(table, self.width, self.width, own, features, scores + i * self.width)

    def _add_small(self, rows, features, scores):
        sums = cython.declare(int16_t[256])
        table: cython.pointer[cython.const[int8_t]] = cython.address(self._small[0, 0])
        first: cython.Py_ssize_t
        i: cython.Py_ssize_t
        column: cython.Py_ssize_t
        for first in range(0, self.width, 256):
            width: cython.Py_ssize_t = min(self.width - first, 256)
            padded: cython.Py_ssize_t = min(self._small.shape[1] - first, 256)
            for column in range(padded):
                sums[column] = 0
            for i in range(features):
                row = table + rows[i] * self._small.shape[1] + first
                for column in range(padded):
                    sums[column] += row[column]
            for column in range(width):
                scores[first + column] += sums[column] * self._scale

    def sum(self, keys: cython.const[uint64_t][:, ::1]) -> np.ndarray:
        if keys.shape[1] > MAX_FEATURES:
            raise ValueError(f"at most {MAX_FEATURES} features a position")
        scores = np.zeros((keys.shape[0], self.width), np.float32)
        view: cython.float[:, ::1] = scores
        if keys.shape[0] and keys.shape[1]:
            with cython.nogil:
                first: cython.pointer[cython.const[uint64_t]] = cython.address(keys[0, 0])
                self.add(first, keys.shape[0], keys.shape[1], cython.address(view[0, 0]))
        return scores
