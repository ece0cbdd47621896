"""An editable map from strings to numbers that finds all its strings in a text.

It is a trie whose edges live in a `KeyIndex`: the key is (parent, character) and the row is the
child. Searches and edits both hold the GIL, so one thread may edit while another searches.
"""

import cython
from cython.cimports.jufa.features.kernels.index import KeyIndex
from cython.cimports.jufa.text.kernels.units import code_points
from cython.cimports.libc.stdint import int32_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import free, malloc, realloc
from cython.cimports.libc.string import memset

ROOT = cython.declare(int32_t, -1)
NO_VALUE = cython.declare(int32_t, -1)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _edge(parent: int32_t, code: uint32_t) -> uint64_t:
    return cython.cast(uint64_t, parent + 1) << 21 | code


@cython.final
@cython.cclass
class Matches:
    def __dealloc__(self):
        free(self.items)

    def _reserve(self, more):
        items = realloc(self.items, (self.count + more) * cython.sizeof(Match))
        if not items:
            raise MemoryError
        self.items = cython.cast(cython.pointer[Match], items)
        return 0


@cython.final
@cython.cclass
class Matcher:
    def __cinit__(self):
        self._edges = KeyIndex()

    def __dealloc__(self):
        free(self._values)

    def __len__(self) -> int:
        return self.size

    def add(self, word: str, value: int32_t = 0) -> None:
        if not word or value < 0:
            raise ValueError("a word cannot be empty, nor its value negative")
        needed: cython.Py_ssize_t = self._edges.size + len(word) + 1
        if needed > self._capacity:
            values = realloc(self._values, 8 * needed)
            if not values:
                raise MemoryError
            self._values = cython.cast(cython.pointer[int32_t], values)
            memset(self._values + self._capacity, NO_VALUE, 4 * (2 * needed - self._capacity))
            self._capacity = 2 * needed
        node: int32_t = ROOT
        character: cython.Py_UCS4
        for character in word:
            node = self._edges.add(_edge(node, character))
        self.size += self._values[node] == NO_VALUE
        self._values[node] = value

    def discard(self, word: str) -> None:
        node: int32_t = self._node(word)
        if node != ROOT and self._values[node] != NO_VALUE:
            self._values[node] = NO_VALUE
            self.size -= 1

    def get(self, word: str) -> int | None:
        node: int32_t = self._node(word)
        return None if node == ROOT or self._values[node] == NO_VALUE else self._values[node]

    def find_all(self, text: str) -> list:
        """Every (start, end, value), overlaps included: shortest first, then left to right."""
        codes: cython.pointer[uint32_t] = code_points(text, 0)
        try:
            found: Matches = self.search(codes, len(text))
        finally:
            free(codes)
        return [(m.start, m.end, m.value) for m in found.items[: found.count]]

    def _node(self, word):
        node: int32_t = ROOT
        character: cython.Py_UCS4
        for character in word:
            node = self._edges.row_of(_edge(node, character))
            if node == self._edges.size:
                return ROOT
        return node

    def search(self, codes, length):
        """Walk from every position at once, a character a round, so that lookups come in batches.

        `codes[length]` must be readable.
        """
        found: Matches = Matches.__new__(Matches)
        if not self.size or not length:
            return found
        keys = cython.cast(cython.pointer[uint64_t], malloc(16 * length))
        if not keys:
            raise MemoryError
        nodes = cython.cast(cython.pointer[int32_t], keys + length)
        starts: cython.pointer[int32_t] = nodes + length
        absent: cython.Py_ssize_t = self._edges.size
        alive: cython.Py_ssize_t = length
        depth: int32_t = 0
        i: int32_t
        for i in range(length):
            keys[i], starts[i] = _edge(ROOT, codes[i]), i
        try:
            while alive:
                depth += 1
                self._edges.find(keys, alive, nodes)
                found._reserve(alive)
                kept: cython.Py_ssize_t = 0
                for i in range(alive):
                    node: int32_t = nodes[i]
                    if (node != absent) & (self._edges._keys[min(node, absent - 1)] != keys[i]):
                        node = self._edges.row_of(keys[i])  # fingerprints collided
                    end: int32_t = starts[i] + depth
                    # Write always and count by the test: branches here would be unpredictable.
                    found.items[found.count] = Match(starts[i], end, self._values[node])
                    found.count += self._values[node] != NO_VALUE
                    keys[kept], starts[kept] = _edge(node, codes[end]), starts[i]
                    kept += (node != absent) & (end < length)
                alive = kept
        finally:
            free(keys)
        return found
