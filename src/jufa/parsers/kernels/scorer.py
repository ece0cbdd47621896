"""Templates and weights applied to one sentence. Every linear parser scores through this."""

import cython
from cython.cimports.jufa.features.kernels.slots import MAX_GROUP, SlotTable
from cython.cimports.jufa.learn.kernels.linear import Linear
from cython.cimports.jufa.parsers.kernels.words import Words
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.libc.string import memset

MEMO_BITS = cython.declare(cython.int, 11)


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
        keys = cython.declare(uint64_t[MAX_GROUP])
        count: cython.Py_ssize_t
        group: cython.Py_ssize_t
        i: cython.Py_ssize_t
        memset(scores, 0, self.linear.outputs * cython.sizeof(cython.float))
        for group in range(self.templates.groups):
            if not self._memos:
                count = self.templates.keys(group, self.words.cells, slots, keys)
                self.linear.add_scores(keys, count, self._dropout, scores)
                continue
            signature: uint64_t = self.templates.signature(group, slots)
            memo: cython.pointer[Memo] = self._memos + (signature >> (64 - MEMO_BITS))
            if memo.signature != signature:
                memset(memo, 0, cython.sizeof(Memo))
                memo.signature = signature
                count = self.templates.keys(group, self.words.cells, slots, keys)
                self.linear.add_scores(keys, count, self._dropout, memo.scores)
            for i in range(self.linear.outputs):
                scores[i] += memo.scores[i]

    def update(self, slots, gradient, grow):
        keys = cython.declare(uint64_t[MAX_GROUP])
        group: cython.Py_ssize_t
        for group in range(self.templates.groups):
            count: cython.Py_ssize_t = self.templates.keys(group, self.words.cells, slots, keys)
            self.linear.update(keys, count, self._dropout, gradient, grow)
        return 0
