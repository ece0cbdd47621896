"""From lines of text to word numbers, without making a string of any known word."""

import cython
import numpy as np
from cython.cimports.cpython.unicode import PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
from cython.cimports.jufa.features.kernels.hashing import hash_code
from cython.cimports.jufa.features.kernels.index import KeyIndex
from cython.cimports.jufa.lm.kernels.trie import BEGIN, END, UNKNOWN
from cython.cimports.libc.stdint import int32_t, int64_t, uint8_t, uint32_t, uint64_t

PAST_SPACES = cython.declare(uint32_t, 0x3001)
# ARPA files cannot hold control characters, so they count as spaces.
_IN_CHARACTERS = np.array([c > 32 and not chr(c).isspace() for c in range(0x3002)], np.uint8)
_IN_WORDS = _IN_CHARACTERS.copy()
_IN_WORDS[0xA0] = 1  # stands for a word's own spaces


def encode(lines: list, index: KeyIndex, characters: cython.bint, new_words: list | None):
    """int32 [tokens], with each line between BEGIN and END, and int64 [lines + 1] offsets.

    A word that `index` lacks is UNKNOWN or, given `new_words`, is added to both.
    """
    total: cython.Py_ssize_t = 1
    longest: cython.Py_ssize_t = 0
    line: str
    for line in lines:
        total += len(line) + 2
        longest = max(longest, len(line))
    token_array, offset_array = np.empty(total, np.int32), np.zeros(len(lines) + 1, np.int64)
    tokens: int32_t[::1] = token_array
    offsets: int64_t[::1] = offset_array
    keys: uint64_t[::1] = np.empty(longest + 1, np.uint64)
    ends: int64_t[::1] = np.empty(longest + 1, np.int64)
    inside: uint8_t[::1] = _IN_CHARACTERS if characters else _IN_WORDS
    filled: cython.Py_ssize_t = 0
    number: cython.Py_ssize_t
    i: cython.Py_ssize_t
    for number in range(offsets.shape[0] - 1):
        line = lines[number]
        count = _hash_words(
            line, characters, cython.address(inside[0]), cython.address(keys[0]),
            cython.address(ends[0]),
        )  # fmt: skip
        tokens[filled] = BEGIN
        rows: cython.pointer[int32_t] = cython.address(tokens[filled + 1])
        known: int32_t = index.size
        index.find(cython.address(keys[0]), count, rows)
        if new_words is None:
            for i in range(count):
                rows[i] = UNKNOWN if rows[i] == known else rows[i]
        else:
            for i in range(count):
                if rows[i] == known:
                    size: cython.Py_ssize_t = index.size
                    rows[i] = index.add(keys[i])
                    if rows[i] == size:
                        start: cython.Py_ssize_t = ends[i - 1] if i else 0
                        while not inside[min(ord(line[start]), PAST_SPACES)]:
                            start += 1
                        new_words.append(line[start : ends[i]])
        rows[count] = END
        filled += count + 2
        offsets[number + 1] = filled
    return token_array[:filled], offset_array


@cython.cfunc
@cython.exceptval(check=False)
def _hash_words(
    line: str,
    characters: cython.bint,
    inside: cython.pointer[uint8_t],
    keys: cython.pointer[uint64_t],
    ends: cython.pointer[int64_t],
) -> cython.Py_ssize_t:
    """The keys are those of `hash_text`. No branch depends on where a word ends."""
    kind: cython.int = PyUnicode_KIND(line)
    data: cython.p_void = PyUnicode_DATA(line)
    base: uint64_t = hash_code(0).shift
    key: uint64_t = 0
    within: uint64_t = 0
    count: cython.Py_ssize_t = 0
    i: cython.Py_ssize_t
    code: uint32_t
    if characters:
        for i in range(len(line)):
            code = PyUnicode_READ(kind, data, i)
            keys[count], ends[count] = code + 1, i + 1
            count += inside[min(code, PAST_SPACES)]
        return count
    for i in range(len(line)):
        code = PyUnicode_READ(kind, data, i)
        now: uint64_t = inside[min(code, PAST_SPACES)]
        keys[count], ends[count] = key, i
        count += within & ~now
        key, within = (key * base + code + 1) & -now, now
    keys[count], ends[count] = key, len(line)
    return count + within
