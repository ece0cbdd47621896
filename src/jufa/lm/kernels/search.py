"""Beam search for the best paths through a lattice, under a weighted sum of language models."""

import cython
import numpy as np
from cython.cimports.jufa.lm.kernels.trie import Trie
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import int32_t, int64_t, uint64_t
from cython.cimports.libc.string import memcmp, memcpy


@cython.final
@cython.cclass
class Scorer:
    """One model's view of the edges, and the next model's."""

    trie: Trie
    weight: cython.double
    tokens: cython.const[int32_t][::1]
    offsets: cython.const[int64_t][::1]
    following: Scorer

    def __init__(self, trie, weight, tokens, offsets, following):
        """`tokens` and `offsets` are the edges' words, encoded as sentences."""
        self.trie, self.weight, self.following = trie, weight, following
        self.tokens, self.offsets = tokens, offsets

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def extend(
        self,
        states: cython.pointer[int32_t],
        edge: cython.Py_ssize_t,
        final: cython.bint,
        score: cython.double,
        floor: cython.double,
    ) -> cython.double:
        """Add an edge to `score`. Scores only fall, so it gives up below `floor`."""
        i: int64_t
        for i in range(self.offsets[edge] + 1, self.offsets[edge + 1] - 1 + final):
            if score < floor:
                return score
            score += self.weight * self.trie.step(states, self.tokens[i])
        if self.following is None:
            return score
        return self.following.extend(states + 1, edge, final, score, floor)


@cython.final
@cython.cclass
class Search:
    """Each node has `width` rows for paths. A path is its last edge and the row that it extends."""

    width: cython.Py_ssize_t
    wanted: cython.Py_ssize_t
    counts: int32_t[::1]
    best: cython.double[::1]
    floors: cython.double[::1]
    scores: cython.double[::1]
    texts: uint64_t[::1]
    states: int32_t[:, ::1]
    edges: int64_t[::1]
    previous: int64_t[::1]

    def __init__(self, nodes: int, start_states: list, width: int, wanted: int):
        rows = nodes * width + 1  # The last is for the path being tried.
        self.width, self.wanted = width, wanted
        self.counts = np.zeros(nodes, np.int32)
        self.best, self.floors = np.full(nodes, -np.inf), np.full(nodes, -np.inf)
        self.scores, self.texts = np.zeros(rows), np.zeros(rows, np.uint64)
        self.edges, self.previous = np.zeros(rows, np.int64), np.zeros(rows, np.int64)
        states = np.zeros((rows, len(start_states)), np.int32)
        states[0] = start_states
        self.states, self.counts[0] = states, 1

    def run(
        self,
        starts: cython.const[int64_t][::1],
        ends: cython.const[int64_t][::1],
        channel: cython.const[cython.double][::1],
        hashes: cython.const[uint64_t][:, ::1],
        scorer: Scorer,
        margin: cython.double,
    ) -> list:
        """The best (score, edges) with distinct texts. The edges are sorted by their start."""
        trial: cython.Py_ssize_t = self.scores.shape[0] - 1
        last: cython.Py_ssize_t = self.counts.shape[0] - 1
        states: cython.pointer[int32_t] = cython.address(self.states[trial, 0])
        edge: cython.Py_ssize_t
        row: cython.Py_ssize_t
        with cython.nogil:
            for edge in range(starts.shape[0]):
                start: cython.Py_ssize_t = starts[edge]
                end: cython.Py_ssize_t = ends[edge]
                for row in range(start * self.width, start * self.width + self.counts[start]):
                    floor: cython.double = max(self.floors[end], self.best[end] - margin)
                    score: cython.double = self.scores[row] + channel[edge]
                    if score < floor or self.scores[row] < self.best[start] - margin:
                        break
                    memcpy(states, cython.address(self.states[row, 0]), 4 * self.states.shape[1])
                    score = scorer.extend(states, edge, end == last, score, floor)
                    if score > floor:
                        self.scores[trial], self.edges[trial] = score, edge
                        self.texts[trial] = self.texts[row] * hashes[edge, 1] + hashes[edge, 0]
                        self.previous[trial] = row
                        self._admit(end, trial, end == last)
        paths = []
        for row in range(last * self.width, last * self.width + self.counts[last]):
            score, edges = self.scores[row], []
            while row:
                edges.append(self.edges[row])
                row = self.previous[row]
            paths.append((score, edges[::-1]))
        return paths

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _admit(
        self, node: cython.Py_ssize_t, trial: cython.Py_ssize_t, final: cython.bint
    ) -> cython.void:
        """Keep a node's rows sorted, with at most `wanted` texts for each future."""
        first: cython.Py_ssize_t = node * self.width
        end: cython.Py_ssize_t = first + self.counts[node]
        loser: cython.Py_ssize_t = min(end, first + self.width - 1)
        alike: cython.Py_ssize_t = 0
        row: cython.Py_ssize_t
        for row in range(first, end):
            if final or not memcmp(
                cython.address(self.states[row, 0]),
                cython.address(self.states[trial, 0]),
                4 * self.states.shape[1],
            ):
                alike += 1
                if alike == self.wanted or self.texts[row] == self.texts[trial]:
                    loser = row
                    break
        if loser == end:
            self.counts[node] += 1
        elif self.scores[loser] >= self.scores[trial]:
            return
        while loser > first and self.scores[loser - 1] < self.scores[trial]:
            self._copy(loser - 1, loser)
            loser -= 1
        self._copy(trial, loser)
        self.best[node] = self.scores[first]
        full: cython.bint = self.counts[node] == self.width
        self.floors[node] = self.scores[first + self.width - 1] if full else -INFINITY

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _copy(self, source: cython.Py_ssize_t, target: cython.Py_ssize_t) -> cython.void:
        self.scores[target], self.texts[target] = self.scores[source], self.texts[source]
        self.edges[target], self.previous[target] = self.edges[source], self.previous[source]
        model: cython.Py_ssize_t
        for model in range(self.states.shape[1]):
            self.states[target, model] = self.states[source, model]
