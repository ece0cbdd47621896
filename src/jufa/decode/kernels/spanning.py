"""The maximum spanning tree (Chu, Liu and Edmonds) in O(n²), after Tarjan (1977).

A path grows backwards along the best arcs, and each cycle that it closes shrinks to one node.
Taking an arc from the root only when there is no other gives the best tree with a single root.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import int32_t

WAITING = cython.declare(int32_t, 0)
ON_PATH = cython.declare(int32_t, 1)
ROOTED = cython.declare(int32_t, 2)
MERGED = cython.declare(int32_t, 3)


@cython.final
@cython.cclass
class Graph:
    """A shrunken cycle takes over the row and column of one of its members."""

    size: int32_t
    weights: cython.double[:, ::1]
    originals: int32_t[:, ::1]  # the arc behind each weight, as head * size + word
    status: int32_t[::1]
    path: int32_t[::1]
    # Words and cycles are the nodes of a forest, with the newest cycles at the top.
    nodes: int32_t[::1]
    parents: int32_t[::1]
    entering: int32_t[::1]
    node_count: int32_t

    def __init__(self, arcs):
        self.size = self.node_count = len(arcs)
        self.weights = np.array(arcs)
        self.originals = np.arange(arcs.size, dtype=np.int32).reshape(arcs.shape)
        self.status, self.path, self.parents, self.entering = np.zeros((4, 2 * len(arcs)), np.int32)
        self.nodes = np.arange(len(arcs), dtype=np.int32)

    def best_tree(self):
        """int32 [n + 1], or None if the allowed arcs make no single-rooted tree."""
        result = np.full(self.size, -1, np.int32)
        heads: int32_t[::1] = result
        possible: cython.bint = True
        node: int32_t
        with cython.nogil:
            self.status[0] = ROOTED
            for node in range(1, self.size):
                if possible and self.status[node] == WAITING:
                    possible = self.grow_path(node)
            # The arc into a cycle displaces the arcs into the nodes that lie on its way down.
            for node in range(self.node_count - 1, 0, -1):
                if possible and self.entering[node] >= 0:
                    inner: int32_t = self.entering[node] % self.size
                    heads[inner] = self.entering[node] // self.size
                    while inner != node:
                        self.entering[inner] = -1
                        inner = self.parents[inner]
            heads[0] = 0
        return result if possible and np.count_nonzero(result) == self.size - 2 else None

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def grow_path(self, word: int32_t) -> cython.bint:
        length: int32_t = 0
        other: int32_t
        while self.status[word] != ROOTED:
            if self.status[word] == ON_PATH:
                length = self.shrink(word, length)
            self.status[word] = ON_PATH
            self.path[length] = word
            length += 1
            head: int32_t = 0
            best: cython.double = -INFINITY
            for other in range(1, self.size):
                outside: cython.bint = other != word and self.status[other] != MERGED
                if outside and self.weights[other, word] > best:
                    best, head = self.weights[other, word], other
            best = self.weights[head, word]
            if best == -INFINITY:
                return False
            self.entering[self.nodes[word]] = self.originals[head, word]
            for other in range(self.size):
                self.weights[other, word] -= best
            word = head
        for other in range(length):
            self.status[self.path[other]] = ROOTED
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def shrink(self, keeper: int32_t, length: int32_t) -> int32_t:
        """Merge the end of the path into `keeper`, and return the length of what comes before."""
        member: int32_t = 0
        other: int32_t
        while member != keeper:
            length -= 1
            member = self.path[length]
            self.parents[self.nodes[member]] = self.node_count
            self.status[member] = MERGED
            for other in range(self.size):
                if self.weights[other, member] > self.weights[other, keeper]:
                    self.weights[other, keeper] = self.weights[other, member]
                    self.originals[other, keeper] = self.originals[other, member]
                if self.weights[member, other] > self.weights[keeper, other]:
                    self.weights[keeper, other] = self.weights[member, other]
                    self.originals[keeper, other] = self.originals[member, other]
        self.nodes[keeper] = self.node_count
        self.node_count += 1
        return length
