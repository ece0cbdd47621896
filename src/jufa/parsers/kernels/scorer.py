"""Templates and weights applied to one sentence. Every linear parser scores through this."""

import cython
import numpy as np
from cython.cimports.jufa.features.kernels.slots import MAX_TEMPLATES, SlotTable
from cython.cimports.jufa.learn.kernels.linear import Linear
from cython.cimports.jufa.parsers.kernels.words import Words
from cython.cimports.libc.stdint import int32_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.libc.string import memset

MEMO_BITS = cython.declare(cython.int, 11)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add(
    memo: cython.pointer[Memo], scores: cython.p_float, count: cython.Py_ssize_t
) -> cython.void:
    i: cython.Py_ssize_t
    for i in range(count):
        scores[i] += memo.scores[i]


@cython.final
@cython.cclass
class Scorer:
    """With `remember`, a group of templates is scored once for each filling of its slots.

    That pays in a search, whose hypotheses mostly differ in a slot or two. It needs a model of at
    most four outputs, and later updates do not reach what is remembered.
    """

    def __init__(
        self, templates: SlotTable, linear: Linear, words: Words, dropout=0, remember=False
    ):
        self.templates = templates
        self.linear = linear
        self.words = words
        self._dropout = dropout
        if remember and linear.outputs <= 4:
            # If this fails, nothing is remembered and the scores are the same.
            self._memos = cython.cast(
                cython.pointer[Memo], calloc(1 << MEMO_BITS, cython.sizeof(Memo))
            )

    def __dealloc__(self):
        free(self._memos)

    def score(self, slots, scores):
        keys = cython.declare(uint64_t[MAX_TEMPLATES])
        rows = cython.declare(int32_t[MAX_TEMPLATES])
        memset(scores, 0, self.linear.outputs * cython.sizeof(cython.float))
        if not self._memos:
            self.templates.all_keys(self.words.cells, slots, keys)
            self.linear.find(keys, self.templates.size, self._dropout, rows)
            self.linear.add_rows(rows, self.templates.size, scores)
            return
        # All that is not remembered is looked up in one batch, so that the cache misses overlap.
        pending = cython.declare(Pending[MAX_TEMPLATES])
        missed: cython.Py_ssize_t = 0
        size: cython.Py_ssize_t
        count: cython.Py_ssize_t = 0
        group: cython.Py_ssize_t
        for group in range(self.templates.groups):
            signature: uint64_t = self.templates.signature(group, slots)
            memo: cython.pointer[Memo] = self._memos + (signature >> (64 - MEMO_BITS))
            if memo.signature == signature:
                _add(memo, scores, self.linear.outputs)
            else:
                size = self.templates.keys(group, self.words.cells, slots, keys + count)
                pending[missed] = Pending(memo, signature, count, size)
                missed += 1
                count += size
        if missed:
            self.linear.find(keys, count, self._dropout, rows)
        for group in range(missed):
            memo = pending[group].memo
            memset(memo, 0, cython.sizeof(Memo))
            memo.signature = pending[group].signature
            self.linear.add_rows(rows + pending[group].first, pending[group].size, memo.scores)
            _add(memo, scores, self.linear.outputs)

    def update(self, slots, gradient, grow):
        keys = cython.declare(uint64_t[MAX_TEMPLATES])
        self.templates.all_keys(self.words.cells, slots, keys)
        return self.linear.update(keys, self.templates.size, self._dropout, gradient, grow)

    def score_all(self, slots: cython.const[int32_t][:, ::1]) -> np.ndarray:
        """float32 [decisions, outputs], for int32 [decisions, slots]."""
        result = np.empty((slots.shape[0], self.linear.outputs), np.float32)
        scores: cython.float[:, ::1] = result
        i: cython.Py_ssize_t
        with cython.nogil:
            for i in range(slots.shape[0]):
                self.score(cython.address(slots[i, 0]), cython.address(scores[i, 0]))
        return result

    def update_all(self, slots: cython.const[int32_t][:, ::1], gradients: np.ndarray) -> None:
        """Follow `gradients`, [decisions, outputs]. Only a reward gives a new feature a row."""
        steps: cython.float[:, ::1] = np.ascontiguousarray(gradients, np.float32)
        active: cython.uchar[::1] = gradients.any(axis=1).view(np.uint8)
        rewarded: cython.uchar[::1] = (gradients > 0).any(axis=1).view(np.uint8)
        i: cython.Py_ssize_t
        with cython.nogil:
            for i in range(slots.shape[0]):
                if active[i]:
                    self.update(
                        cython.address(slots[i, 0]), cython.address(steps[i, 0]), rewarded[i]
                    )


def keys_of(templates: SlotTable, words: Words, slots: cython.const[int32_t][:, ::1]) -> np.ndarray:
    """uint64 [decisions, templates], for int32 [decisions, slots]."""
    result = np.empty((slots.shape[0], templates.size), np.uint64)
    keys: uint64_t[:, ::1] = result
    i: cython.Py_ssize_t
    for i in range(slots.shape[0]):
        templates.all_keys(words.cells, cython.address(slots[i, 0]), cython.address(keys[i, 0]))
    return result
