"""Scoring with the arrays of `jufa.lm.ngrams.Ngrams`, as they are stored.

A context's children are distinct and sorted, so word w is among the first w + 1 of them. Frequent
words have low numbers, which makes most binary searches a few steps long. Batches also go by a
guide, a byte for each n-gram, that says where to begin.
"""

import cython
import numpy as np
from cython.cimports.libc.stdint import int32_t, uint64_t

MARKERS = UNKNOWN, BEGIN, END


@cython.final
@cython.cclass
class Trie:
    """A state is the node of the longest context that can still matter."""

    def __init__(
        self, order, nodes: cython.const[int32_t][:, ::1], contexts: cython.const[int32_t][:, ::1]
    ):
        self.order, self.context_count = order, contexts.shape[0] - 1
        self.nodes = cython.cast(cython.pointer[Node], cython.address(nodes[0, 0]))
        self.contexts = cython.cast(cython.pointer[Context], cython.address(contexts[0, 0]))
        self._arrays = nodes, contexts

    def link(self) -> np.ndarray:
        """Find each context's longest proper suffix, which `step` needs and `score` does not."""
        suffix_array = np.zeros(self.context_count, np.int32)
        suffixes: int32_t[::1] = suffix_array
        parent: int32_t
        node: int32_t
        with cython.nogil:
            for parent in range(1, self.context_count):
                for node in range(
                    self.contexts[parent].start,
                    min(self.contexts[parent + 1].start, self.context_count),
                ):
                    shorter: int32_t = parent
                    while not suffixes[node]:
                        shorter = suffixes[shorter]
                        suffixes[node] = self.child(shorter, self.nodes[node].word)
        if self._suffix_array is None:  # Another thread may be stepping with its own by now.
            self._suffix_array, self.suffixes = suffix_array, suffixes
        return self._suffix_array

    def child(self, node, word):
        """The node of this context and word, or 0."""
        if not node:
            return word + 1
        low: int32_t = self.contexts[node].start
        length: int32_t = min(self.contexts[node + 1].start - low, word + 1)
        if not length:
            return 0
        while length > 1:
            half: int32_t = length >> 1
            low += half * (self.nodes[low + half].word <= word)
            length -= half
        return low * (self.nodes[low].word == word)

    def step(self, state, word):
        """log10 P(word | state), moving the state past the word."""
        context: int32_t = state[0]
        score: cython.float = 0
        node: int32_t = self.child(context, word)
        while not node:
            score += self.contexts[context].backoff
            context = self.suffixes[context]
            node = self.child(context, word)
        score += self.nodes[node].score
        if self.order == 1:
            return score
        while not 0 < node < self.context_count:
            context = self.suffixes[context]
            node = self.child(context, word)
        while (
            node
            and self.contexts[node].start == self.contexts[node + 1].start
            and not self.contexts[node].backoff
        ):
            node = self.suffixes[node]
        state[0] = node
        return score

    def advance(self, state: int32_t, word: int32_t) -> tuple:
        score = self.step(cython.address(state), word)
        return score, state

    def advance_all(self, states: np.ndarray, words: cython.const[int32_t][:]) -> tuple:
        """`advance` on int32 [n] states and words: float32 [n] scores, and the next states."""
        states, scores = np.array(states, np.int32), np.empty(len(states), np.float32)
        moving: int32_t[::1] = states
        out: cython.float[::1] = scores
        i: cython.Py_ssize_t
        with cython.nogil:
            for i in range(out.shape[0]):
                out[i] = self.step(cython.address(moving[i]), words[i])
        return scores, states

    def score(self, tokens: cython.const[int32_t][::1]) -> np.ndarray:
        """float32 [tokens]: the log10 probabilities of sentences between BEGIN and END."""
        if self.order > 1 and not self.scale:
            self._make_guide()
        scores = np.empty(tokens.shape[0], np.float32)
        out: cython.float[::1] = scores
        i: cython.Py_ssize_t
        with cython.nogil:
            for i in range(out.shape[0]):
                out[i] = self.nodes[tokens[i] + 1].score * (tokens[i] != BEGIN)
            # Backwards, so that a token's longer n-grams overrule its shorter ones.
            end: cython.Py_ssize_t = out.shape[0]
            while end:
                count: int32_t = min(end, TILE)
                end -= count
                self._score_tile(cython.address(tokens[end]), count, cython.address(out[end]))
        return scores

    def _bucket(self, first, length, word):
        """A quarter of the node where a word should be among these children. It never falls.

        The guess is the share of all bigrams that begin with a lower word.
        """
        lower: uint64_t = self.contexts[word + 1].start - self.contexts[1].start
        return (first + (lower * self.scale * length >> 31)) >> 2

    def _make_guide(self):
        """For each bucket, the first node that is not in an earlier one."""
        size: int32_t = self.contexts[self.context_count].start
        guide: int32_t[::1] = np.full(size // 4 + 2, size, np.int32)
        if self.scale:  # NumPy let go of the GIL, and another thread is scoring with its own.
            return 0
        bigrams: int32_t = self.contexts[self.contexts[1].start].start - self.contexts[1].start
        self.guide, self.scale = guide, max(0x80000000 // (bigrams + 1), 1)
        parent: int32_t
        node: int32_t
        for parent in range(self.context_count - 1, 0, -1):
            first: int32_t = self.contexts[parent].start
            end: int32_t = self.contexts[parent + 1].start
            for node in range(end - 1, first - 1, -1):
                guide[self._bucket(first, end - first, self.nodes[node].word)] = node
        for node in range(guide.shape[0] - 2, -1, -1):
            guide[node] = min(guide[node], guide[node + 1])
        return 0

    def _score_tile(self, tokens, count, out):
        """Lengthen all the n-grams that start in the tile together, a word at a time.

        The trie is read only in loops that do nothing else, so that many cache misses overlap.
        """
        nodes = cython.declare(int32_t[TILE])
        positions = cython.declare(int32_t[TILE])
        words = cython.declare(int32_t[TILE])
        lengths = cython.declare(int32_t[TILE])
        contexts = cython.declare(Context[TILE])
        ends = cython.declare(int32_t[TILE])
        found = cython.declare(Node[TILE])
        matches = cython.declare(int32_t[TILE])
        live: int32_t = 0
        i: int32_t
        for i in range(count):
            nodes[live], positions[live] = tokens[i] + 1, i + 1
            live += tokens[i] != END
        _level: int32_t
        for _level in range(1, self.order):
            guide: cython.pointer[int32_t] = cython.address(self.guide[0])
            for i in range(live):
                contexts[i], ends[i] = self.contexts[nodes[i]], self.contexts[nodes[i] + 1].start
            for i in range(live):
                out[positions[i]] += contexts[i].backoff
                words[i] = tokens[positions[i]]
                length: int32_t = ends[i] - contexts[i].start
                # A short list is searched whole, which spares a cache miss in the guide.
                nodes[i] = self._bucket(contexts[i].start, length, words[i]) * (length > FEW)
            for i in range(live):
                nodes[i], lengths[i] = guide[nodes[i]], guide[nodes[i] + 1]
            for i in range(live):
                guided: int32_t = ends[i] - contexts[i].start > FEW
                first: int32_t = max(contexts[i].start, nodes[i] * guided)
                lengths[i] = min(ends[i], max(lengths[i], ends[i] * (1 - guided))) - first
                nodes[i] = first * (lengths[i] > 0)  # Node 0 matches no word.
            _narrow(self.nodes, nodes, lengths, words, live)
            for i in range(live):
                found[i] = self.nodes[nodes[i]]
            count, live = live, 0
            for i in range(count):
                matches[live] = i
                live += found[i].word == words[i]
            count, live = live, 0
            for i in range(count):
                row: int32_t = matches[i]
                out[positions[row]] = found[row].score
                nodes[live], positions[live] = nodes[row], positions[row] + 1
                live += words[row] != END


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _narrow(
    trie: cython.pointer[Node],
    nodes: cython.pointer[int32_t],
    lengths: cython.pointer[int32_t],
    words: cython.pointer[int32_t],
    count: int32_t,
) -> cython.void:
    """Binary searches that take turns. Each ends on the last node whose word is not too high."""
    rows = cython.declare(int32_t[TILE])
    low = cython.declare(int32_t[TILE])
    length = cython.declare(int32_t[TILE])
    wanted = cython.declare(int32_t[TILE])
    middle = cython.declare(int32_t[TILE])
    i: int32_t
    for i in range(count):
        rows[i] = i
    while count:
        left: int32_t = 0
        for i in range(count):
            row: int32_t = rows[i]
            rows[left] = row
            left += lengths[row] > 1
        count = left
        for i in range(count):
            low[i], length[i], wanted[i] = nodes[rows[i]], lengths[rows[i]], words[rows[i]]
        for _ in range(3):  # Weeding out the finished ones costs more than a few idle steps.
            for i in range(count):
                middle[i] = low[i] + (length[i] >> 1)
            for i in range(count):
                middle[i] = trie[middle[i]].word
            for i in range(count):
                half: int32_t = length[i] >> 1
                low[i] += half & -cython.cast(cython.int, middle[i] <= wanted[i])
                length[i] -= half
        for i in range(count):
            nodes[rows[i]], lengths[rows[i]] = low[i], length[i]
