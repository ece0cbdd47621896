"""A polynomial hash of text, which stored models depend on: it must never change.

The hash of a + b is `a.value * b.shift + b.value`, so a template's key comes from the hashes of its
pieces and no feature string is ever built.
"""

import cython
import numpy as np
from cython.cimports.libc.stdint import uint64_t

BASE = cython.declare(uint64_t, 0xD6E8FEB86659FD93)


def hash_code(code):
    return append(Hash(0, 1), code)


def append(prefix, code):
    return Hash(prefix.value * BASE + code + 1, prefix.shift * BASE)


def hash_codes(codes, count):
    result: Hash = Hash(0, 1)
    i: cython.Py_ssize_t
    for i in range(count):
        result = append(result, codes[i])
    return result


def hash_text(text):
    result: Hash = Hash(0, 1)
    character: cython.Py_UCS4
    for character in text:
        result = append(result, character)
    return result


def hash_cells(texts: list) -> np.ndarray:
    """uint64 [texts, 2]: the value and the shift of each text."""
    cells = np.empty((len(texts), 2), np.uint64)
    view: uint64_t[:, ::1] = cells
    i: cython.Py_ssize_t
    for i in range(len(texts)):
        if not isinstance(texts[i], str):
            raise TypeError(f"expected str, not {type(texts[i]).__name__}")
        hashed: Hash = hash_text(texts[i])
        view[i, 0] = hashed.value
        view[i, 1] = hashed.shift
    return cells


def hash_strings(texts: list) -> np.ndarray:
    """uint64 [texts]: the key of each text."""
    return hash_cells(texts)[:, 0].copy()


def hash_characters(codes: np.ndarray) -> np.ndarray:
    """uint64 [..., 2]: as `hash_cells` on the character of each code point."""
    cells = np.full((*codes.shape, 2), BASE, np.uint64)
    np.add(codes, 1, out=cells[..., 0], casting="unsafe")
    return cells
