"""Counting n-grams in sorted order, in time linear in the text.

Occurrences sorted by their last n - 1 words need only one stable pass, on their first word, to be
sorted by all n.
"""

import cython
import numpy as np
from cython.cimports.jufa.lm.kernels.trie import BEGIN, UNKNOWN
from cython.cimports.libc.stdint import int32_t


@cython.final
@cython.cclass
class Counter:
    """Gives the distinct n-grams of one order after another, sorted."""

    tokens: cython.const[int32_t][::1]
    positions: int32_t[::1]
    suffixes: int32_t[::1]
    row_at: int32_t[::1]
    vocabulary: int32_t
    live: int32_t

    def __init__(self, tokens: np.ndarray, vocabulary: int):
        """`tokens` holds sentences between BEGIN and END, with every word but UNKNOWN."""
        self.tokens, self.vocabulary, self.live = tokens, vocabulary, len(tokens)
        self.positions = np.arange(len(tokens), dtype=np.int32)
        self.suffixes = np.zeros(len(tokens), np.int32)
        self.row_at = np.zeros(len(tokens), np.int32)

    def next_order(self) -> tuple:
        """int32 [n-grams] each: rows in the order below without the last word and without the
        first, and the count. A unigram's row is its word.
        """
        arrays = tuple([np.zeros(self.live + 1, np.int32) for _ in range(3)])
        parents: int32_t[::1] = arrays[0]
        suffixes: int32_t[::1] = arrays[1]
        counts: int32_t[::1] = arrays[2]
        firsts: int32_t[::1] = np.empty(self.live, np.int32)
        ends: int32_t[::1] = np.zeros(self.vocabulary + 1, np.int32)
        ordered: int32_t[:, ::1] = np.empty((self.live, 2), np.int32)
        row: int32_t = UNKNOWN if self.live == self.tokens.shape[0] else -1  # It never occurs.
        kept: int32_t = 0
        i: int32_t
        word: int32_t
        with cython.nogil:
            for i in range(self.live):
                firsts[i] = self.tokens[self.positions[i]]
            for i in range(self.live):
                ends[firsts[i] + 1] += 1
            for word in range(self.vocabulary):
                ends[word + 1] += ends[word]
            for i in range(self.live):
                place: int32_t = ends[firsts[i]]
                ends[firsts[i]] = place + 1
                ordered[place, 0], ordered[place, 1] = self.positions[i], self.suffixes[i]
            for word in range(BEGIN, self.vocabulary):
                previous: int32_t = -1
                for i in range(ends[word - 1], ends[word]):
                    position: int32_t = ordered[i, 0]
                    row += ordered[i, 1] != previous
                    previous = suffixes[row] = ordered[i, 1]
                    parents[row] = self.row_at[position]
                    counts[row] += 1
                    self.row_at[position] = self.suffixes[kept] = row
                    self.positions[kept] = position - 1
                    kept += word != BEGIN
        self.live = kept
        return tuple([array[: row + 1] for array in arrays])
