"""A linear model over hashed features, with a row of weights for each feature.

`dropout` hides a share of the features: its low byte is that share out of 256, and its other bits
choose which. Zero hides none.
"""

import cython
import numpy as np
from cython.cimports.jufa.features.kernels.index import KeyIndex
from cython.cimports.libc.math import sqrtf
from cython.cimports.libc.stdint import int32_t, uint64_t

# Bounds memory on any corpus, to about 1 GB. A key and its place in the index count as 4 weights.
# Frequent features arrive early, so those that are turned away are rare.
BUDGET = cython.declare(cython.Py_ssize_t, 50_000_000)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _hidden(key: uint64_t, dropout: uint64_t) -> cython.bint:
    multiplier: uint64_t = 0x9E3779B97F4A7C15
    mixed: uint64_t = (key ^ dropout) * multiplier
    return (mixed ^ (mixed >> 32)) * multiplier >> 56 < (dropout & 255)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_rows(
    weights: cython.p_float,
    outputs: cython.Py_ssize_t,
    rows: cython.pointer[int32_t],
    count: cython.Py_ssize_t,
    scores: cython.p_float,
) -> cython.void:
    """Inlined with a constant width, this keeps its sums in registers."""
    sums = cython.declare(cython.float[3], [0, 0, 0])
    i: cython.Py_ssize_t
    j: cython.Py_ssize_t
    for i in range(count):
        for j in range(outputs):
            sums[j] += weights[rows[i] * outputs + j]
    for j in range(outputs):
        scores[j] += sums[j]


@cython.final
@cython.cclass
class Linear:
    """With a `rate`, updates are AdaGrad's; without, they are the perceptron's."""

    def __init__(self, keys, weights, rate=0.0):
        self.index = KeyIndex(keys)
        self.outputs = weights.shape[1]
        self.clock = 1
        self._rate = rate
        self._weights = np.pad(weights.astype(np.float32, copy=False), ((0, 1), (0, 0)))
        self._totals = self._squares = np.zeros((0, self.outputs), np.float32)

    def averaged(self) -> np.ndarray:
        """float32 [features, outputs]: the mean of the weights over all ticks of the clock."""
        weights = np.array(self._weights[: self.index.size])
        if self._totals.shape[0]:
            weights -= np.asarray(self._totals[: self.index.size]) / np.float32(self.clock)
        return weights

    def find(self, keys, count, dropout, rows):
        """The row of each key. An absent or hidden one gets the row of zeros."""
        absent: int32_t = cython.cast(int32_t, self.index.size)
        i: cython.Py_ssize_t
        self.index.find(keys, count, rows)
        weights: cython.p_float = cython.address(self._weights[0, 0])
        touched: cython.volatile[cython.float] = 0
        for i in range(count):  # a short loop, so that the rows' cache misses overlap
            touched = weights[rows[i] * self.outputs]  # noqa: F841
        if dropout:
            for i in range(count):
                rows[i] = max(rows[i], absent * _hidden(keys[i], dropout))

    def add_rows(self, rows, count, scores):
        weights: cython.p_float = cython.address(self._weights[0, 0])
        outputs: cython.Py_ssize_t = self.outputs
        i: cython.Py_ssize_t
        j: cython.Py_ssize_t
        if outputs == 1:
            _add_rows(weights, 1, rows, count, scores)
        elif outputs == 3:
            _add_rows(weights, 3, rows, count, scores)
        else:
            for i in range(count):
                row: cython.p_float = weights + rows[i] * outputs
                for j in range(outputs):
                    scores[j] += row[j]

    def update(self, keys, count, dropout, gradient, grow):
        """Move the rows of `keys` along `gradient`. Only with `grow` do new keys get rows."""
        rows = cython.declare(int32_t[MAX_KEYS])
        i: cython.Py_ssize_t
        j: cython.Py_ssize_t
        if self.index.size + count >= self._totals.shape[0]:
            with cython.gil:
                self._grow()
        absent: cython.Py_ssize_t = self.index.size
        grow = grow and absent * (self.outputs + 4) < BUDGET
        self.index.find(keys, count, rows)
        for i in range(count):
            if _hidden(keys[i], dropout) or (rows[i] == absent and not grow):
                continue
            row: cython.Py_ssize_t = self.index.add(keys[i]) if rows[i] == absent else rows[i]
            for j in range(self.outputs):
                step: cython.float = gradient[j]
                if step == 0:
                    continue
                if self._rate:
                    self._squares[row, j] += step * step
                    step *= self._rate / sqrtf(self._squares[row, j] + 1)
                self._weights[row, j] += step
                self._totals[row, j] += cython.cast(cython.float, self.clock * step)
        return 0

    def _grow(self):
        rows = self.index.size * 3 // 2 + 1024
        self._weights = _extended(self._weights, rows)
        self._totals = _extended(self._totals, rows)
        if self._rate:
            self._squares = _extended(self._squares, rows)
        return 0


def _extended(table, rows):
    result = np.zeros((rows, table.shape[1]), np.float32)
    result[: len(table)] = table
    return result
