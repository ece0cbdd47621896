"""Parsing the n-gram lines of an ARPA file, without making a string of any known word."""

import cython
import numpy as np
from cython.cimports.cpython.unicode import PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
from cython.cimports.jufa.features.kernels.hashing import hash_code
from cython.cimports.jufa.features.kernels.index import KeyIndex
from cython.cimports.libc.math import INFINITY, NAN
from cython.cimports.libc.stdint import int32_t, int64_t, uint32_t, uint64_t

# Rounding can leave a certain word's log probability just above zero.
HIGHEST_SCORE = cython.declare(cython.double, 1e-5)


@cython.final
@cython.cclass
class Block:
    """Whole lines, read from the top. Fields are apart by spaces and tabs alone, since other tools
    make words of U+3000 and U+00A0.
    """

    text: str
    data: cython.p_void
    kind: cython.int
    base: uint64_t
    position: cython.Py_ssize_t
    next_number = cython.declare(int64_t, visibility="readonly")
    lines_left = cython.declare(int64_t, visibility="readonly")
    unknown_word = cython.declare(object, visibility="readonly")

    def __init__(self, text: str, next_number: int):
        """What follows the last line end is ignored."""
        self.text, self.data, self.kind = text, PyUnicode_DATA(text), PyUnicode_KIND(text)
        self.next_number, self.lines_left = next_number, text.count("\n")
        self.base = hash_code(0).shift

    def line(self) -> str:
        start, self.position = self.position, self.text.index("\n", self.position) + 1
        self.next_number += 1
        self.lines_left -= 1
        return self.text[start : self.position - 1]

    def ngrams(self, n: cython.Py_ssize_t, index: KeyIndex, names: list) -> tuple:
        """int32 [rows, n] words, float64 [rows] scores and back-offs, and int64 [rows] lines.

        It stops before a line that is neither blank nor an n-gram, perhaps for an `unknown_word`.
        The words of unigrams are added to `index` and `names`.
        """
        size = self.lines_left
        arrays = np.empty((size, n), np.int32), np.empty(size), np.empty(size), np.empty(size, "i8")
        words: int32_t[:, ::1] = arrays[0]
        scores: cython.double[::1] = arrays[1]
        backoffs: cython.double[::1] = arrays[2]
        lines: int64_t[::1] = arrays[3]
        row: cython.Py_ssize_t = 0
        while self.lines_left:
            start: cython.Py_ssize_t = self.position
            scores[row], lines[row] = self._number(NAN), self.next_number
            if scores[row] <= HIGHEST_SCORE and self._words(words, row, index, names):
                backoffs[row] = self._number(0)
                if backoffs[row] < INFINITY and self._field() == 10:
                    self.position += 1
                    self.next_number += 1
                    self.lines_left -= 1
                    row += 1
                    continue
            self.position = start
            if self.text[start : self.text.index("\n", start)].strip():
                break
            self.line()
        return tuple([array[:row] for array in arrays])

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _field(self) -> uint32_t:
        """Move to the next field or the line's end, and give the character there."""
        while (code := PyUnicode_READ(self.kind, self.data, self.position)) in (32, 9):
            self.position += 1
        return code

    @cython.cfunc
    @cython.exceptval(-1)
    def _words(
        self, words: int32_t[:, ::1], row: cython.Py_ssize_t, index: KeyIndex, names: list
    ) -> cython.int:
        k: cython.Py_ssize_t
        for k in range(words.shape[1]):
            code: uint32_t = self._field()
            if code == 10:
                return False
            start: cython.Py_ssize_t = self.position
            key: uint64_t = 0
            while code not in (32, 9, 10):
                key = key * self.base + code + 1  # as `hash_text`
                self.position += 1
                code = PyUnicode_READ(self.kind, self.data, self.position)
            words[row, k] = index.row_of(key)
            if words[row, k] == index.size:
                if words.shape[1] > 1:
                    self.unknown_word = self.text[start : self.position]
                    return False
                index.add(key)
                names.append(self.text[start : self.position])
        return True

    @cython.cfunc
    def _number(self, default: cython.double) -> cython.double:
        """The next field, or NaN if it is no number. Python reads all but plain decimals."""
        code: uint32_t = self._field()
        if code == 10:
            return default
        start: cython.Py_ssize_t = self.position
        digits: cython.double = 0
        divisor: cython.double = -1 if code == 45 else 1
        step: cython.double = 1
        plain: cython.bint = True
        self.position += code == 45
        first: cython.Py_ssize_t = self.position
        while (code := PyUnicode_READ(self.kind, self.data, self.position)) not in (32, 9, 10):
            if 48 <= code <= 57:
                digits, divisor = 10 * digits + (code - 48), divisor * step
            else:
                plain &= code == 46 and step == 1 and self.position > first
                step = 10
            self.position += 1
        if plain and first < self.position < first + 30:
            return digits / divisor
        try:
            return float(self.text[start : self.position])
        except ValueError:
            return NAN
