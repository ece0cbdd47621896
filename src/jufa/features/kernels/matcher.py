"""An editable map from strings to numbers that finds all its strings in a text.

It is a trie in a hash table. A node's key is its edge, (the parent's slot, a character). Cache
misses set the speed, so a step reads one cache line, a bucket of four nodes. Each node also has a
bit for each class of characters that leads nowhere, which ends most walks a step early. The first
step needs no hash: the table opens with a slot for each 16-bit character.

Searches and edits both hold the GIL, so one thread may edit while another searches.
"""

import cython
import numpy as np
from cython.cimports.jufa.text.kernels.units import code_points
from cython.cimports.libc.stdint import int32_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import free, malloc, realloc

# An unused node has every bit set: no edge, no value and no way on.
UNUSED = cython.declare(uint64_t, 0xFFFFFFFFFFFFFFFF)
NO_VALUE = cython.declare(int32_t, -1)
ROOT = cython.declare(uint32_t, 0xFFFFFFFF)
DIRECT = cython.declare(uint32_t, 0x10000)
MAX_NODES = 2**29


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _edge(parent: uint32_t, code: uint32_t) -> uint64_t:
    return cython.cast(uint64_t, parent) << 32 | code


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
    def __len__(self) -> int:
        return self.size

    def add(self, word, value=0):
        if not word or value < 0:
            raise ValueError("a word cannot be empty, nor its value negative")
        self._reserve(len(word))
        slot: uint32_t = ROOT
        character: cython.Py_UCS4
        for character in word:
            code: uint32_t = character
            if slot != ROOT:
                self._nodes[slot].dead_ends &= ~(cython.cast(uint32_t, 1) << code % 32)
            edge: uint64_t = _edge(slot, code)
            slot = self._probe(edge)
            if self._nodes[slot].edge == UNUSED:
                self._nodes[slot].edge = edge
                self._arrivals[self._used] = slot
                self._used += 1
        self.size += self._nodes[slot].value == NO_VALUE
        self._nodes[slot].value = value

    def add_all(self, words: list, values) -> None:
        self._reserve(2 * len(words))  # Chinese words need about 1.5 nodes each.
        for word, value in zip(words, values, strict=True):
            self.add(word, value)

    def items(self) -> list:
        """Every (word, value)."""
        found: list = []
        i: cython.Py_ssize_t
        for i in range(self._used):
            slot: uint32_t = self._arrivals[i]
            value: int32_t = self._nodes[slot].value
            backwards: str = ""
            while value != NO_VALUE and slot != ROOT:
                edge: uint64_t = self._nodes[slot].edge
                backwards += chr(edge & ROOT)
                slot = cython.cast(uint32_t, edge >> 32)
            if backwards:
                found.append((backwards[::-1], value))
        return found

    def discard(self, word: str) -> None:
        node: cython.pointer[Node] = self._node(word)
        if node:
            node.value = NO_VALUE
            self.size -= 1

    def get(self, word: str) -> int | None:
        node: cython.pointer[Node] = self._node(word)
        return node.value if node else None

    def find_all(self, text: str) -> list:
        """Every (start, end, value), overlaps included: shortest first, then left to right."""
        codes: cython.pointer[uint32_t] = code_points(text, 0)
        try:
            found: Matches = self.search(codes, len(text))
        finally:
            free(codes)
        return [(m.start, m.end, m.value) for m in found.items[: found.count]]

    def search(self, codes, length):
        """Walk from every position at once, a character a round, so that cache misses overlap.

        `codes[length]` must be readable.
        """
        found: Matches = Matches.__new__(Matches)
        if not self.size or not length:
            return found
        edges = cython.cast(cython.pointer[uint64_t], malloc(24 * length))
        if not edges:
            raise MemoryError
        slots = cython.cast(cython.pointer[uint32_t], edges + length)
        starts = cython.cast(cython.pointer[int32_t], slots + length)
        values: cython.pointer[int32_t] = starts + length
        going: cython.pointer[int32_t] = values + length
        nodes: cython.pointer[Node] = self._nodes
        alive: cython.Py_ssize_t = length
        depth: int32_t = 0
        i: int32_t
        start: int32_t
        value: int32_t
        goes: int32_t
        slot: uint32_t
        for i in range(length):
            slot = codes[i] if codes[i] < DIRECT else self._probe(_edge(ROOT, codes[i]))
            starts[i], values[i], edges[i] = i, nodes[slot].value, _edge(slot, codes[i + 1])
            going[i] = ~nodes[slot].dead_ends >> codes[i + 1] % 32 & 1
        going[length - 1] = 0
        try:
            while alive:
                depth += 1
                found._reserve(alive)
                matches: cython.pointer[Match] = found.items + found.count
                kept: cython.Py_ssize_t = 0
                # Write always and count by the test: branches here would be unpredictable.
                for i in range(alive):
                    start, value, goes = starts[i], values[i], going[i]
                    edges[kept], starts[kept] = edges[i], start
                    matches[0] = Match(start, start + depth, value)
                    matches += value != NO_VALUE
                    kept += goes
                found.count, alive = matches - found.items, kept
                for i in range(alive):
                    slots[i] = self._bucket(edges[i])
                for i in range(alive):  # This short loop pulls many buckets into the cache at once.
                    values[i] = nodes[slots[i]].value
                for i in range(alive):
                    edge: uint64_t = edges[i]
                    bucket: cython.pointer[Node] = nodes + slots[i]
                    late: uint32_t = bucket[3].edge == edge
                    slot = slots[i] + ((bucket[1].edge == edge) | late)
                    slot += 2 * ((bucket[2].edge == edge) | late)
                    # Bit 31 is set in UNUSED only: this asks "not found, and the bucket is full?"
                    if (nodes[slot].edge != edge) * (~bucket[3].edge >> 31 & 1):
                        slot = self._probe(edge)
                    there: int32_t = nodes[slot].edge == edge
                    end: int32_t = starts[i] + depth + 1
                    values[i], edges[i] = nodes[slot].value | there - 1, _edge(slot, codes[end])
                    going[i] = there & (end < length) & ~nodes[slot].dead_ends >> codes[end] % 32
        finally:
            free(edges)
        return found

    def _node(self, word):
        """The node that holds this word's value, or NULL."""
        if not self.size:
            return cython.NULL
        slot: uint32_t = ROOT
        character: cython.Py_UCS4
        for character in word:
            slot = self._probe(_edge(slot, character))
            if self._nodes[slot].edge == UNUSED:
                break
        if slot == ROOT or self._nodes[slot].value == NO_VALUE:
            return cython.NULL
        return self._nodes + slot

    def _bucket(self, edge):
        multiplier: uint64_t = 0x9E3779B97F4A7C15
        edge *= multiplier
        mixed: uint64_t = (edge ^ edge >> 32) * multiplier
        return DIRECT + cython.cast(uint32_t, 4 * ((mixed >> 32) * self._buckets >> 32))

    def _probe(self, edge):
        """The slot of this edge's node, or the unused one where it belongs."""
        if edge - _edge(ROOT, 0) < DIRECT:
            return cython.cast(uint32_t, edge)
        slot: uint32_t = self._bucket(edge)
        while self._nodes[slot].edge != edge and self._nodes[slot].edge != UNUSED:
            slot = DIRECT if slot + 1 == DIRECT + 4 * self._buckets else slot + 1
        return slot

    def _reserve(self, more):
        """Keep the table at most half full."""
        if self._used + more <= 2 * self._buckets:
            return 0
        if self._used + more > MAX_NODES:
            raise MemoryError("too many words for one dictionary")
        buckets: cython.Py_ssize_t = max(2 * self._buckets, (self._used + more) // 2 + 64)
        node_array = np.full(2 * (DIRECT + 4 * buckets) + 8, UNUSED, np.uint64)
        aligned: uint64_t[::1] = node_array[-node_array.ctypes.data % 64 // 8 :]
        arrivals: uint32_t[::1] = np.empty(2 * buckets, np.uint32)
        # NumPy let go of the GIL, so another editor may have grown the table first.
        if buckets > self._buckets:
            old: cython.pointer[Node] = self._nodes
            self._nodes = cython.cast(cython.pointer[Node], cython.address(aligned[0]))
            self._buckets = buckets
            i: cython.Py_ssize_t
            # A parent arrived before its children, and leaves them its new slot.
            for i in range(self._used):
                node: Node = old[self._arrivals[i]]
                parent = cython.cast(uint32_t, node.edge >> 32)
                if parent != ROOT:
                    node.edge = _edge(old[parent].dead_ends, cython.cast(uint32_t, node.edge))
                arrivals[i] = old[self._arrivals[i]].dead_ends = self._probe(node.edge)
                self._nodes[arrivals[i]] = node
            self._arrivals = arrivals
            self._node_array = node_array
        return self._reserve(more)
