"""The best projective tree under arc, sibling, stop and grandchild scores.

This is Eisner's algorithm with the sibling spans of McDonald and Pereira (2006), each span also
knowing its head's head as in Koo and Collins (2010). Spans are filled on demand, so forbidden arcs
cost nothing. The time is O(n³), or O(kn³) with grandchildren and k allowed heads for a word.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import int32_t

UNSEEN = cython.declare(int32_t, -1)


@cython.cclass
class Parts:
    """Scores of the parts larger than an arc: all zero, until a compiled subclass says otherwise.

    `grandchild` is called only if `grandparents` is set.
    """

    def sibling(self, head, inner, word):
        """`word` comes next outward from `inner`, which is `head` itself for the first."""
        return 0

    def stop(self, head, outermost, right):
        """One side of `head` ends with `outermost`, which is `head` itself if it is empty."""
        return 0

    def grandchild(self, grandparent, head, word):
        return 0


@cython.final
@cython.cclass
class ArrayParts(Parts):
    _siblings: cython.const[cython.double][:, :, ::1]
    _stops: cython.const[cython.double][:, :, ::1]
    _grandchildren: cython.const[cython.double][:, :, ::1]

    def __init__(self, siblings, stops, grandchildren):
        self._siblings = siblings
        self._stops = stops
        self.grandparents = grandchildren is not None
        self._grandchildren = grandchildren

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def sibling(self, head: int32_t, inner: int32_t, word: int32_t) -> cython.double:
        return self._siblings[head, inner, word]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def stop(self, head: int32_t, outermost: int32_t, right: cython.bint) -> cython.double:
        return self._stops[head, outermost, cython.cast(cython.int, right)]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def grandchild(self, grandparent: int32_t, head: int32_t, word: int32_t) -> cython.double:
        return self._grandchildren[grandparent, head, word]


@cython.final
@cython.cclass
class Chart:
    """Each kind of span has a score and a split, by the row of its head and by its other end."""

    arcs: cython.const[cython.double][:, ::1]
    parts: Parts
    rows: int32_t[:, ::1]
    scores: cython.double[:, :, ::1]
    splits: int32_t[:, :, ::1]
    heads: int32_t[::1]

    def __init__(self, arcs, parts: Parts):
        self.arcs = arcs
        self.parts = parts
        if parts.grandparents:
            allowed = arcs > -np.inf
            rows = np.where(allowed, allowed.cumsum().reshape(arcs.shape), 0)
        else:
            rows = np.tile(np.arange(len(arcs)), (len(arcs), 1))
        self.rows = rows.astype(np.int32)
        self.scores = np.empty((SPAN_KINDS, rows.max() + 1, len(arcs)))
        self.splits = np.full((SPAN_KINDS, rows.max() + 1, len(arcs)), UNSEEN, np.int32)
        self.heads = np.zeros(len(arcs), np.int32)

    def best_tree(self):
        """int32 [n + 1], or None if the allowed parts make no tree."""
        size: int32_t = len(self.heads) - 1
        best: cython.double = -INFINITY
        root: int32_t = 0
        word: int32_t
        with cython.nogil:
            for word in range(1, size + 1):
                score: cython.double = self.arcs[0, word]
                if score > -INFINITY:
                    score += self.parts.sibling(0, 0, word) + self.parts.stop(0, word, True)
                    score += self.complete(0, word, 1, -1) + self.complete(0, word, size, 1)
                if score > best:
                    best, root = score, word
            if root:
                self.trace_complete(0, root, 1)
                self.trace_complete(0, root, size)
        return np.asarray(self.heads) if root else None

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def complete(self, above: int32_t, head: int32_t, end: int32_t, step: int32_t) -> cython.double:
        """All that hangs on one side of `head`, reaching to `end`. `step` is 1 or -1."""
        if end == head:
            return self.parts.stop(head, head, step > 0)
        row: int32_t = self.rows[above, head]
        if self.splits[COMPLETE, row, end] == UNSEEN:
            best: cython.double = -INFINITY
            split: int32_t = 0
            word: int32_t = head
            while word != end:
                word += step
                if self.arcs[head, word] > -INFINITY:
                    score: cython.double = self.complete(head, word, end, step)
                    if score > -INFINITY:
                        score += self.incomplete(above, head, word, step)
                        score += self.parts.stop(head, word, step > 0)
                    if score > best:
                        best, split = score, word
            self.scores[COMPLETE, row, end] = best
            self.splits[COMPLETE, row, end] = split
        return self.scores[COMPLETE, row, end]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def incomplete(
        self, above: int32_t, head: int32_t, word: int32_t, step: int32_t
    ) -> cython.double:
        """The arc from `head` to `word`, and all that lies under it."""
        row: int32_t = self.rows[above, head]
        if self.splits[INCOMPLETE, row, word] == UNSEEN:
            best: cython.double = self.complete(head, word, head + step, -step)
            if best > -INFINITY:
                best += self.parts.sibling(head, head, word)
            split: int32_t = head
            inner: int32_t = head + step
            while inner != word:
                if self.arcs[head, inner] > -INFINITY:
                    score: cython.double = self.between(head, inner, word, step)
                    if score > -INFINITY:
                        score += self.incomplete(above, head, inner, step)
                    if score > -INFINITY:
                        score += self.parts.sibling(head, inner, word)
                    if score > best:
                        best, split = score, inner
                inner += step
            if self.parts.grandparents and best > -INFINITY:
                best += self.parts.grandchild(above, head, word)
            self.scores[INCOMPLETE, row, word] = best + self.arcs[head, word]
            self.splits[INCOMPLETE, row, word] = split
        return self.scores[INCOMPLETE, row, word]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def between(self, head: int32_t, inner: int32_t, word: int32_t, step: int32_t) -> cython.double:
        """The sides that two neighbouring dependents of `head` turn to each other."""
        row: int32_t = self.rows[head, word]
        if self.splits[BETWEEN, row, inner] == UNSEEN:
            best: cython.double = -INFINITY
            split: int32_t = 0
            edge: int32_t = inner
            while edge != word:
                score: cython.double = self.complete(head, inner, edge, step)
                if score > -INFINITY:
                    score += self.complete(head, word, edge + step, -step)
                if score > best:
                    best, split = score, edge
                edge += step
            self.scores[BETWEEN, row, inner] = best
            self.splits[BETWEEN, row, inner] = split
        return self.scores[BETWEEN, row, inner]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def trace_complete(self, above: int32_t, head: int32_t, end: int32_t) -> cython.void:
        """Write the heads of a complete span, from its outermost dependent inward."""
        step: int32_t = 1 if end > head else -1
        row: int32_t = self.rows[above, head]
        word: int32_t = head if end == head else self.splits[COMPLETE, row, end]
        while word != head:
            self.heads[word] = head
            inner: int32_t = self.splits[INCOMPLETE, row, word]
            self.trace_complete(head, word, end)
            end = head if inner == head else self.splits[BETWEEN, self.rows[head, word], inner]
            self.trace_complete(head, word, end + step)
            word = inner
