"""The columns that tagger templates read: a folded word, its ends, shape and lexicon tags."""

import cython
import numpy as np
from cython.cimports.jufa.features.kernels.hashing import Hash, append, hash_code
from cython.cimports.jufa.text.kernels.units import kind_of
from cython.cimports.libc.stdint import int32_t, uint32_t, uint64_t


@cython.final
@cython.cclass
class WordColumns:
    def __init__(self, folding, lexicon):
        self._folded, self._index, self._classes = folding.table, lexicon.index, lexicon.classes
        self.count = OWN_COLUMNS + lexicon.classes.shape[1]

    def cells(self, words: list) -> np.ndarray:
        """uint64 [words, columns, 2]"""
        cells = np.empty((len(words), self.count, 2), np.uint64)
        view: uint64_t[:, :, ::1] = cells
        if words:
            hashes = cython.cast(cython.pointer[Hash], cython.address(view[0, 0, 0]))
            self.fill(words, hashes)
        return cells

    def fill(self, words, cells):
        first: cython.Py_ssize_t = 0
        last: cython.Py_ssize_t = len(words)
        keys = cython.declare(uint64_t[64])
        rows = cython.declare(int32_t[64])
        i: cython.Py_ssize_t
        lexicon: cython.Py_ssize_t
        while first < last:
            size: cython.Py_ssize_t = min(64, last - first)
            for i in range(size):
                if not isinstance(words[first + i], str):
                    raise TypeError(f"a word must be a str, not {words[first + i]!r}")
                self._describe(words[first + i], cells + i * self.count)
                keys[i] = cells[i * self.count + WORD].value
            self._index.find(keys, size, rows)
            for i in range(size):
                for lexicon in range(self._classes.shape[1]):
                    cell = hash_code(self._classes[rows[i], lexicon])
                    cells[i * self.count + OWN_COLUMNS + lexicon] = cell
            first, cells = first + size, cells + size * self.count
        return 0

    def _describe(self, word, cells):
        whole: Hash = Hash(0, 1)
        before: uint32_t = 0
        code: uint32_t = 0
        shape: uint32_t = 0
        size: cython.Py_ssize_t = 0
        character: cython.Py_UCS4
        cells[FIRST] = cells[FIRST_TWO] = whole
        for character in word:
            before, code = code, character
            shape |= 8 << kind_of(code)
            code = self._folded[code] if code < self._folded.shape[0] else code
            whole = append(whole, code)
            size += 1
            if size <= 2:
                cells[FIRST if size == 1 else FIRST_TWO] = whole
        cells[WORD], cells[LAST] = whole, hash_code(code)
        cells[LAST_TWO] = append(hash_code(before), code)
        if size <= 2:  # These would only repeat the word.
            cells[FIRST_TWO] = cells[LAST_TWO] = Hash(0, 1)
        repeats: uint32_t = before == code
        cells[SHAPE] = hash_code(2 * (shape | cython.cast(uint32_t, min(size, 5))) + repeats)
