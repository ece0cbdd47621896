"""Score units from a character table, looking each symbol and each pair up once.

A symbol's row holds its weights for all five places in the window, and a pair's row for all four,
so the nine features around a unit cost two lookups.

Cache misses set the speed, and a hash table would scatter the common pairs over megabytes. So pairs
of the `COMMON` most frequent symbols are found in a bitmap by the symbols' ranks, where the busy
ones share cache lines. Each 32 bits come with the row of their first pair. Rows are sorted by rank,
so a pair's row is that one plus the number of bits set below its own.
"""

import cython
import numpy as np
from cython.cimports.libc.stdint import int8_t, int16_t, int32_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcpy

from jufa.state import require

# What lies 2 and 1 places before a sequence, and 1 and 2 after: white space is never a symbol.
PADDING = (9, 10, 11, 12)
FIRST_PAD = cython.declare(uint32_t, PADDING[0])


@cython.final
@cython.cclass
class TableScorer:
    def __init__(self, table):
        """`table` is a compacted `CharacterTable`."""
        singles, pairs, skips = table.shapes
        self._tags, self._bias, self._scale = len(table.bias), table.bias, pairs.scale
        self._singles = singles.values.astype(np.int16)
        self._pair_index, self._pairs = pairs.index, pairs.values
        self._skip_index, self._skips = skips.index, skips.values
        # The last item stands for every symbol beyond it.
        symbols = np.arange(min(singles.keys.max(initial=0), 0x10FFFF) + 2, dtype=np.uint64)
        self._ranks = singles.index.find_all(symbols)
        self._groups = np.zeros((COMMON * COMMON // 32, 2), np.uint32)
        previous: cython.Py_ssize_t = -1
        row: uint32_t
        for row in range(self._pair_index.size):
            key: uint64_t = self._pair_index._keys[row]
            first: cython.Py_ssize_t = self._rank(cython.cast(uint32_t, key >> 21))
            second: cython.Py_ssize_t = self._rank(key & 0x1FFFFF)
            if first << 32 | second <= previous or max(first, second) == self._singles.shape[0] - 1:
                require(False, "the character table is out of order")
            previous = first << 32 | second
            if max(first, second) < COMMON:
                group = cython.address(self._groups[(first * COMMON + second) // 32, 0])
                group[1] = group[1] if group[0] else row
                group[0] |= cython.cast(uint32_t, 1) << second % 32

    def score(self, symbols, length, scores):
        """Fill `scores` [length, tags] for one run of units without white space."""
        window = cython.declare(uint32_t[WINDOW])
        first: cython.Py_ssize_t = 0
        at: cython.Py_ssize_t
        while first < length:
            size: cython.Py_ssize_t = min(WINDOW - 4, length - first)
            window[0], window[1] = FIRST_PAD, FIRST_PAD + 1
            for at in range(max(first - 2, 0), min(first + size + 2, length)):
                window[at - first + 2] = symbols[at]
            for at in range(length, first + size + 2):
                window[at - first + 2] = FIRST_PAD + 2 + cython.cast(uint32_t, at - length)
            if self._tags == 4:  # a constant, so that the loops over tags become vector code
                self._score_tile(window, size, 4, scores + first * 4)
            else:
                self._score_tile(window, size, self._tags, scores + first * self._tags)
            first += size

    def _score_tile(self, window, length, tags, scores):
        ranks = cython.declare(int32_t[WINDOW])
        rows = cython.declare(int32_t[WINDOW])
        pairs = cython.declare(int8_t[MAX_VOTES])
        votes = cython.declare(int16_t[MAX_VOTES])
        bias = cython.declare(cython.float[MAX_TAGS])
        scale: cython.float = self._scale
        i: cython.Py_ssize_t
        j: cython.Py_ssize_t
        tag: cython.Py_ssize_t
        for i in range(length + 4):
            ranks[i] = self._rank(window[i])
        self._find_pairs(window, ranks, length + 3, rows)
        # Short loops let many cache misses overlap.
        for i in range(length + 3):
            memcpy(pairs + i * 4 * tags, cython.address(self._pairs[rows[i], 0]), 4 * tags)
        for i in range(length + 4):
            memcpy(votes + i * 5 * tags, cython.address(self._singles[ranks[i], 0]), 10 * tags)
        for i in range(length + 3):
            for j in range(4 * tags):
                votes[i * 5 * tags + j] += pairs[i * 4 * tags + j]
        memcpy(bias, cython.address(self._bias[0]), 4 * tags)
        for i in range(length):
            for tag in range(tags):
                total: int16_t = 0
                for j in range(5):
                    total += votes[((i + j) * 5 + j) * tags + tag]
                scores[i * tags + tag] = total * scale + bias[tag]
        if self._skip_index.size:
            keys = cython.declare(uint64_t[WINDOW])
            for i in range(length):
                keys[i] = cython.cast(uint64_t, window[i + 1]) << 21 | window[i + 3]
            self._skip_index.find(keys, length, rows)
            for i in range(length):
                for tag in range(tags):
                    scores[i * tags + tag] += self._skips[rows[i], tag] * scale

    def _find_pairs(self, window, ranks, count, rows):
        groups: cython.pointer[uint32_t] = cython.address(self._groups[0, 0])
        absent: uint32_t = cython.cast(uint32_t, self._pair_index.size)
        last_cell: cython.size_t = COMMON * COMMON - 1
        bits = cython.declare(uint32_t[WINDOW])
        firsts = cython.declare(uint32_t[WINDOW])
        i: cython.Py_ssize_t
        for i in range(count):
            cell: cython.size_t = min(
                ranks[i] * cython.cast(cython.size_t, COMMON) + ranks[i + 1], last_cell
            )
            bits[i], firsts[i] = (
                groups[cell // 32 * 2] << 31 - cell % 32,
                groups[cell // 32 * 2 + 1],
            )
        for i in range(count):  # The pair's own bit is now the top one.
            rows[i] = firsts[i] + _count_bits(bits[i]) - 1 if bits[i] >> 31 else absent
        for i in range(count):
            if max(ranks[i], ranks[i + 1]) >= COMMON:
                key: uint64_t = cython.cast(uint64_t, window[i]) << 21 | window[i + 1]
                rows[i] = self._pair_index.row_of(key)

    def _rank(self, symbol):
        return self._ranks[min(symbol, self._ranks.shape[0] - 1)]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _count_bits(bits: uint32_t) -> uint32_t:
    bits -= bits >> 1 & 0x55555555
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333)
    bits = bits + (bits >> 4) & 0x0F0F0F0F
    bits += bits >> 8
    return bits + (bits >> 16) & 0x3F
