"""Spelling out the lines of an ARPA file, which in Python would take longer than training."""

import cython
import numpy as np
from cython.cimports.jufa.lm.kernels.trie import Trie
from cython.cimports.libc.stdint import int32_t, int64_t, uint8_t, uint32_t
from cython.cimports.libc.string import memcpy

# A short word is copied as 16 bytes, the surplus to be overwritten: faster than a counted copy.
SHORT = cython.declare(cython.Py_ssize_t, 16)


@cython.final
@cython.cclass
class Speller:
    trie: Trie
    text: cython.const[uint8_t][::1]
    offsets: int64_t[::1]
    buffer: object
    line_bytes: cython.Py_ssize_t

    def __init__(self, trie: Trie, text: bytes):
        """`text` has the words in order, each followed by a space."""
        self.trie, self.text = trie, text + bytes(SHORT)
        offsets = np.append(0, np.flatnonzero(np.frombuffer(text, np.uint8) == 32) + 1)
        self.offsets = offsets.astype(np.int64)
        self.line_bytes = trie.order * np.diff(offsets).max() + 64
        self.buffer = np.empty(self.line_bytes + (1 << 18), np.uint8)

    def lines(self, path: int32_t[::1], end: int32_t):
        """A bufferful of lines, for the nodes from `path[-1]` to `end`.

        `path` holds a node of each order, none past the next line's prefixes, and is moved on.
        """
        trie: Trie = self.trie
        buffer: uint8_t[::1] = self.buffer
        start: cython.pointer[uint8_t] = cython.address(buffer[0])
        out: cython.pointer[uint8_t] = start
        last: cython.Py_ssize_t = path.shape[0] - 1
        k: cython.Py_ssize_t
        with cython.nogil:
            while path[last] < end and out - start + self.line_bytes <= buffer.shape[0]:
                node: int32_t = path[last]
                for k in range(last - 1, -1, -1):
                    path[k] += trie.contexts[path[k] + 1].start <= path[k + 1]
                    while trie.contexts[path[k] + 1].start <= path[k + 1]:
                        path[k] += 1
                out = _number(out, trie.nodes[node].score)
                out[0] = 9
                out += 1
                for k in range(last + 1):
                    offset: int64_t = self.offsets[trie.nodes[path[k]].word]
                    size: int64_t = self.offsets[trie.nodes[path[k]].word + 1] - offset
                    memcpy(out, cython.address(self.text[offset]), 16)
                    if size > SHORT:
                        memcpy(out, cython.address(self.text[offset]), size)
                    out += size
                if node < trie.context_count:
                    (out - 1)[0] = 9
                    out = _number(out, trie.contexts[node].backoff) + 1
                (out - 1)[0] = 10
                path[last] += 1
        return self.buffer[: out - start].data


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _number(out: cython.pointer[uint8_t], value: cython.double) -> cython.pointer[uint8_t]:
    """Six decimals, and two digits at most before them."""
    millionths: uint32_t = cython.cast(cython.uint, min(abs(value), 99.0) * 1e6 + 0.5)
    out[0] = 45
    out += value < 0
    out[0] = 48 + millionths // 10000000
    out += millionths >= 10000000
    out[0], out[1] = 48 + millionths // 1000000 % 10, 46
    high: uint32_t = millionths // 1000 % 1000
    low: uint32_t = millionths % 1000
    out[2], out[3], out[4] = 48 + high // 100, 48 + high // 10 % 10, 48 + high % 10
    out[5], out[6], out[7] = 48 + low // 100, 48 + low // 10 % 10, 48 + low % 10
    return out + (8 if millionths else 1)
