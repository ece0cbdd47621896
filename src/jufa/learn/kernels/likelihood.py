"""The negative log-likelihood of a CRF: its gradient, and AdaGrad steps down it.

A table has a row per feature and a last row, always zero, for dropped features. For AdaGrad a row
is the weights and then their summed squared gradients, so a step touches one stretch of memory.
"""

import cython
import numpy as np
from cython.cimports.jufa.decode.kernels.chain import forward_backward
from cython.cimports.jufa.features.kernels.rows import add_rows
from cython.cimports.libc.math import exp, fabsf, sqrtf
from cython.cimports.libc.stdint import int32_t, int64_t, uint8_t, uint64_t
from cython.cimports.libc.string import memcpy, memset

from jufa.decode.kernels.chain import FORBIDDEN

NEGLIGIBLE = cython.declare(cython.float, 1e-3)


@cython.final
@cython.cclass
class Likelihood:
    """Scratch space for one sequence at a time, so each thread needs its own."""

    offsets: cython.const[int64_t][::1]
    unigram_rows: cython.const[int32_t][:, ::1]
    bigram_rows: cython.const[int32_t][:, ::1]
    gold: cython.const[int32_t][::1]
    allowed: cython.const[uint8_t][:, ::1]
    base_scores: cython.const[cython.float][:, ::1]
    base_transitions: cython.const[cython.float][::1]
    unigram: cython.float[:, ::1]
    bigram: cython.float[:, ::1]
    labels: cython.Py_ssize_t
    stride: cython.Py_ssize_t
    forbidden: cython.float
    scores: cython.float[::1]
    errors: cython.float[::1]
    transitions: cython.float[::1]
    pair_errors: cython.float[::1]
    factors: cython.double[::1]
    pairs: cython.double[::1]
    work: cython.double[::1]

    def __init__(self, problem, unigram: np.ndarray, bigram: np.ndarray):
        """`problem` is a `jufa.learn.problem.Problem`, which has checked its arrays."""
        self.offsets, self.gold, self.allowed = problem.offsets, problem.gold, problem.allowed
        self.unigram_rows, self.bigram_rows = problem.unigram.rows, problem.bigram.rows
        self.base_scores, self.base_transitions = problem.base_scores, problem.base_transitions
        self.unigram, self.bigram, self.forbidden = unigram, bigram, FORBIDDEN
        self.labels = len(problem.labels)
        self.stride = self.labels**2 if problem.templates.bigram.columns else 0
        cells = problem.longest * self.labels
        pair_cells = max(problem.longest * self.stride, self.labels**2)
        self.scores, self.errors = np.empty((2, cells), np.float32)
        self.transitions, self.pair_errors = np.empty((2, pair_cells), np.float32)
        self.factors, self.pairs = np.empty((2, pair_cells))
        self.work = np.empty(2 * (cells + self.labels))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _prepare_transitions(self, at: cython.Py_ssize_t, length: cython.Py_ssize_t) -> cython.void:
        size: cython.Py_ssize_t = self.labels * self.labels
        t: cython.Py_ssize_t
        i: cython.Py_ssize_t
        for t in range(length if self.stride else 1):
            matrix: cython.p_float = cython.address(self.transitions[t * size])
            memcpy(matrix, cython.address(self.base_transitions[0]), 4 * size)
            rows = cython.address(self.bigram_rows[at + t if self.stride else 0, 0])
            table: cython.p_float = cython.address(self.bigram[0, 0])
            add_rows(table, self.bigram.shape[1], size, rows, self.bigram_rows.shape[1], matrix)
            best: cython.float = matrix[0]
            for i in range(size):
                best = max(best, matrix[i])
            # Early iterates of L-BFGS reach 100 and more. A shift changes no probability, and the
            # floor can only overstate the loss, so it never lures a line search.
            for i in range(size):
                matrix[i] -= best
                masked: cython.bint = matrix[i] < self.forbidden / 2
                self.factors[t * size + i] = 0 if masked else exp(max(matrix[i], -200))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _measure(
        self,
        at: cython.Py_ssize_t,
        length: cython.Py_ssize_t,
        rows: cython.pointer[cython.const[int32_t]],
        errors: cython.p_float,
    ) -> cython.double:
        """One sequence's loss. Leaves its derivatives in `errors` and `pair_errors`."""
        labels: cython.Py_ssize_t = self.labels
        features: cython.Py_ssize_t = self.unigram_rows.shape[1]
        pair_cells: cython.Py_ssize_t = max(length * self.stride, labels * labels)
        scores: cython.p_float = cython.address(self.scores[0])
        factors: cython.p_double = cython.address(self.factors[0])
        pairs: cython.p_double = cython.address(self.pairs[0])
        work: cython.p_double = cython.address(self.work[0])
        table: cython.p_float = cython.address(self.unigram[0, 0])
        t: cython.Py_ssize_t
        i: cython.Py_ssize_t
        if self.base_scores.shape[0]:
            memcpy(scores, cython.address(self.base_scores[at, 0]), 4 * length * labels)
        else:
            memset(scores, 0, 4 * length * labels)
        memset(errors, 0, 4 * length * labels)
        memset(pairs, 0, 8 * pair_cells)
        partial: cython.bint = False
        for t in range(length):
            own = rows + t * features
            add_rows(table, self.unigram.shape[1], labels, own, features, scores + t * labels)
            partial |= self.gold[at + t] < 0
        loss: cython.double = forward_backward(
            scores, length, labels, factors, self.stride, work, errors, pairs, 1
        )
        if partial:  # The target is every path that the marks allow (Tsuboi et al. 2008).
            for t in range(length):
                for i in range(labels):
                    if not self.allowed[at + t, i]:
                        scores[t * labels + i] = self.forbidden
            loss -= forward_backward(
                scores, length, labels, factors, self.stride, work, errors, pairs, -1
            )
        else:
            for t in range(length):
                i = t * labels + self.gold[at + t]
                loss -= scores[i]
                errors[i] -= 1
                if t:
                    i = t * self.stride + self.gold[at + t - 1] * labels + self.gold[at + t]
                    loss -= self.transitions[i]
                    pairs[i] -= 1
        for i in range(pair_cells):
            self.pair_errors[i] = self.pairs[i]
        return loss

    def measure(
        self,
        first: cython.Py_ssize_t,
        last: cython.Py_ssize_t,
        errors: cython.float[:, ::1],
        pair_errors: cython.float[:, ::1],
    ) -> float:
        """The loss of a run of sequences; adds to a row of each array for each row of features."""
        loss: cython.double = 0
        sequence: cython.Py_ssize_t
        i: cython.Py_ssize_t
        with cython.nogil:
            for sequence in range(first, last):
                at: cython.Py_ssize_t = self.offsets[sequence]
                length: cython.Py_ssize_t = self.offsets[sequence + 1] - at
                own: cython.Py_ssize_t = at - self.offsets[first]
                if self.stride or sequence == first:
                    self._prepare_transitions(at, length)
                rows = cython.address(self.unigram_rows[at, 0])
                loss += self._measure(at, length, rows, cython.address(errors[own, 0]))
                target = cython.address(pair_errors[own if self.stride else 0, 0])
                for i in range(max(length * self.stride, self.labels * self.labels)):
                    target[i] += self.pair_errors[i]
        return loss

    def descend(self, order: cython.const[int64_t][::1], steps: Steps, pair_steps: Steps) -> float:
        """Take a step on each sequence in `order`, and return their loss before the steps."""
        labels: cython.Py_ssize_t = self.labels
        features: cython.Py_ssize_t = self.unigram_rows.shape[1]
        kept: int32_t[::1] = np.empty(self.scores.shape[0] // labels * features, np.int32)
        errors: cython.p_float = cython.address(self.errors[0])
        loss: cython.double = 0
        i: cython.Py_ssize_t
        t: cython.Py_ssize_t
        with cython.nogil:
            for i in range(order.shape[0]):
                at: cython.Py_ssize_t = self.offsets[order[i]]
                length: cython.Py_ssize_t = self.offsets[order[i] + 1] - at
                rows: cython.pointer[int32_t] = cython.address(kept[0])
                steps.drop_out(cython.address(self.unigram_rows[at, 0]), length * features, rows)
                self._prepare_transitions(at, length)
                loss += self._measure(at, length, rows, errors)
                if labels == 4:
                    steps.take_fours(rows, length, features, errors)
                else:
                    for t in range(length):
                        steps.take(rows + t * features, features, errors + t * labels)
                for t in range(1 if self.stride else 0, length if self.stride else 1):
                    pair_steps.take(
                        cython.address(self.bigram_rows[at + t if self.stride else 0, 0]),
                        self.bigram_rows.shape[1],
                        cython.address(self.pair_errors[t * self.stride]),
                    )
        return loss


@cython.final
@cython.cclass
class Steps:
    """AdaGrad (Duchi, Hazan and Singer 2011) on one table, with dropout and a penalty."""

    table: cython.float[:, ::1]
    first_hidden: cython.const[int64_t][::1]
    penalties: cython.const[cython.float][::1]
    sparse: cython.bint
    rate: cython.float
    random: uint64_t

    def __init__(self, table, rate, dropout, penalties, sparse, seed):
        """By row: `dropout` in 256ths, and each use's share of the L2 or `sparse` L1 penalty.

        Dropout never falls from row to row, so each of 256 draws hides the rows from one on.
        """
        self.table, self.rate = table, rate
        self.first_hidden = np.searchsorted(dropout, np.arange(256, dtype=np.uint8), "right")
        self.penalties, self.sparse, self.random = penalties, sparse, seed

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def drop_out(
        self,
        rows: cython.pointer[cython.const[int32_t]],
        count: cython.Py_ssize_t,
        kept: cython.pointer[int32_t],
    ) -> cython.void:
        absent: int32_t = cython.cast(int32_t, self.table.shape[0] - 1)
        multiplier: uint64_t = 0x5851F42D4C957F2D
        random: uint64_t = self.random
        touched: cython.volatile[cython.float] = 0
        i: cython.Py_ssize_t
        for i in range(count):
            random = random * multiplier + 1
            kept[i] = max(rows[i], absent * (rows[i] >= self.first_hidden[random >> 56]))
        self.random = random
        for i in range(count):  # a short loop, so that the rows' cache misses overlap
            touched = self.table[kept[i], 0]  # noqa: F841

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def take(
        self,
        rows: cython.pointer[cython.const[int32_t]],
        count: cython.Py_ssize_t,
        errors: cython.p_const_float,
    ) -> cython.void:
        width: cython.Py_ssize_t = self.table.shape[1] // 2
        wrong = cython.declare(int32_t[64])
        found: cython.Py_ssize_t = 0
        i: cython.Py_ssize_t
        j: cython.Py_ssize_t
        # Most labels are already right, and soon most tokens are: step only on the rest.
        for j in range(width):
            wrong[found] = cython.cast(int32_t, j)
            found += fabsf(errors[j]) > NEGLIGIBLE
            if found == 64 or (found and j == width - 1):
                for i in range(count):
                    if rows[i] < self.table.shape[0] - 1:
                        self._step(rows[i], wrong, found, errors)
                found = 0
        for i in range(count if self.penalties.shape[0] else 0):
            self._shrink(rows[i])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def take_fours(
        self,
        rows: cython.pointer[cython.const[int32_t]],
        length: cython.Py_ssize_t,
        count: cython.Py_ssize_t,
        errors: cython.p_const_float,
    ) -> cython.void:
        """`take` on each token, for four labels: a row is one vector, stepped without a branch."""
        own = cython.declare(cython.float[4])
        row = cython.declare(cython.float[8])
        table: cython.p_float = cython.address(self.table[0, 0])
        rate: cython.float = self.rate
        t: cython.Py_ssize_t
        i: cython.Py_ssize_t
        j: cython.Py_ssize_t
        for t in range(length):
            wrong: cython.bint = False
            for j in range(4):
                own[j] = errors[4 * t + j] * (fabsf(errors[4 * t + j]) > NEGLIGIBLE)
                wrong |= fabsf(errors[4 * t + j]) > NEGLIGIBLE
            for i in range(t * count, (t + wrong) * count):
                memcpy(row, table + 8 * cython.cast(int64_t, rows[i]), 32)
                for j in range(4):
                    row[4 + j] += own[j] * own[j]
                    row[j] -= rate * own[j] / sqrtf(row[4 + j])
                memcpy(table + 8 * cython.cast(int64_t, rows[i]), row, 32)
            for i in range(count if self.penalties.shape[0] else 0):
                self._shrink(rows[t * count + i])
        memset(table + 8 * (self.table.shape[0] - 1), 0, 16)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _step(
        self,
        row: int32_t,
        columns: cython.pointer[int32_t],
        count: cython.Py_ssize_t,
        errors: cython.p_const_float,
    ) -> cython.void:
        weights: cython.p_float = cython.address(self.table[row, 0])
        squares: cython.p_float = weights + self.table.shape[1] // 2
        i: cython.Py_ssize_t
        for i in range(count):
            j: int32_t = columns[i]
            squares[j] += errors[j] * errors[j]
            weights[j] -= self.rate * errors[j] / sqrtf(squares[j])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _shrink(self, row: int32_t) -> cython.void:
        width: cython.Py_ssize_t = self.table.shape[1] // 2
        weights: cython.p_float = cython.address(self.table[row, 0])
        j: cython.Py_ssize_t
        for j in range(width):
            amount: cython.float = self.rate * self.penalties[row] / sqrtf(weights[width + j])
            if self.sparse:
                weights[j] -= max(-amount, min(amount, weights[j]))
            else:
                weights[j] /= 1 + amount


def scatter(
    rows: cython.const[int32_t][:, ::1],
    errors: cython.const[cython.float][:, ::1],
    gradient: cython.float[:, ::1],
) -> None:
    """Add each position's errors to the gradient of each of its features."""
    width: cython.Py_ssize_t = errors.shape[1]
    table: cython.p_float = cython.address(gradient[0, 0])
    own = cython.declare(cython.float[4])
    row = cython.declare(cython.float[4])
    t: cython.Py_ssize_t
    i: cython.Py_ssize_t
    j: cython.Py_ssize_t
    with cython.nogil:
        for t in range(rows.shape[0]):
            if width == 4:  # Copied in and out, or GCC leaves the sum scalar.
                memcpy(own, cython.address(errors[t, 0]), 16)
                for i in range(rows.shape[1]):
                    target: cython.p_float = table + 4 * cython.cast(int64_t, rows[t, i])
                    memcpy(row, target, 16)
                    for j in range(4):
                        row[j] += own[j]
                    memcpy(target, row, 16)
            else:
                for i in range(rows.shape[1]):
                    target = table + width * rows[t, i]
                    for j in range(width):
                        target[j] += errors[t, j]
