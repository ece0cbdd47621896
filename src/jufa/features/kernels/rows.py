"""The inner loop of every linear model: look features up and add their rows of weights."""

import cython
import numpy as np
from cython.cimports.jufa.features.kernels.index import KeyIndex
from cython.cimports.libc.stdint import int8_t, int16_t, int32_t, uint64_t
from cython.cimports.libc.string import memcpy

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


def _in_blocks(values: object) -> np.ndarray:
    """Rows padded to one vector or to whole cache lines, and aligned to them."""
    count, width = values.shape
    stride = 16 if width <= 16 else width + -width % 64
    memory = np.zeros(count * stride + 64, np.int8)
    padded = memory[-memory.ctypes.data % 64 :][: count * stride].reshape(count, stride)
    padded[:, :width] = values
    return padded


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_block(
    table: cython.pointer[cython.const[int8_t]],
    stride: cython.Py_ssize_t,
    block: cython.Py_ssize_t,
    rows: cython.pointer[cython.const[int32_t]],
    count: cython.Py_ssize_t,
    scale: cython.float,
    used: cython.Py_ssize_t,
    scores: cython.p_float,
) -> cython.void:
    """`block` is a constant in each call, so the sums stay in vector registers."""
    sums = cython.declare(int16_t[64])
    row = cython.declare(int8_t[64])
    i: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for column in range(block):
        sums[column] = 0
    for i in range(count):
        memcpy(row, table + rows[i] * stride, block)  # Read in place, GCC leaves the sum scalar.
        for column in range(block):
            sums[column] += row[column]
    for column in range(used):
        scores[column] += sums[column] * scale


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
            self._small = _in_blocks(values)
        else:
            self._exact = values

    def add(self, keys, count, features, scores):
        """To `scores` [count, width], add the rows of `keys` [count, features]."""
        rows = cython.declare(int32_t[1024])
        batch: cython.Py_ssize_t = 1024 // max(features, 1)
        touched: cython.volatile[int8_t] = 0
        i: cython.Py_ssize_t
        j: cython.Py_ssize_t
        for i in range(count):
            if i % batch == 0:
                self._index.find(keys + i * features, min(batch, count - i) * features, rows)
                if self._quantised:  # a short loop, so that the rows' cache misses overlap
                    for j in range(min(batch, count - i) * features):
                        touched = self._small[rows[j], 0]  # noqa: F841
            own: cython.pointer[int32_t] = cython.address(rows[i % batch * features])
            if self._quantised:
                self._add_small(own, features, scores + i * self.width)
            else:
                table: cython.p_const_float = cython.address(self._exact[0, 0])
                add_rows(table, self.width, self.width, own, features, scores + i * self.width)

    def _add_small(self, rows, features, scores):
        table: cython.pointer[cython.const[int8_t]] = cython.address(self._small[0, 0])
        stride: cython.Py_ssize_t = self._small.shape[1]
        first: cython.Py_ssize_t
        if stride == 16:
            _add_block(table, 16, 16, rows, features, self._scale, self.width, scores)
            return
        for first in range(0, self.width, 64):
            used: cython.Py_ssize_t = min(self.width - first, 64)
            _add_block(table + first, stride, 64, rows, features, self._scale, used, scores + first)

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
