"""What templates can know about each word. Stored models depend on what each column means.

Row 0 is the root, and rows 1 to n are the words. A clause here is the text between commas.

    word first last   the folded word, and its first and last character
    upos xpos tag     the two tags, and both together
    length shape      characters, up to 5; the kind of reduplication (AA, AAB, ABB, AABB, A不A...)
    mark              one bit that stands for the tag, so that a number can hold a set of tags
    position verbs commas puncts des joins
                      counters: words, verbs, clause ends, punctuation, 的 and conjunctions so far
    depth             open brackets and quotes
    behind opener     verbs earlier in the clause, and whether a comma came before; its first word
    ahead closer      what is left of the clause (verbs, 的, the closing mark); its last word
    rest verb         clauses still to come; the next verb in the clause
    pattern           the tags of the whole clause, which parallel clauses share
"""

import cython
import numpy as np
from cython.cimports.jufa.decode.kernels.transitions import NOBODY
from cython.cimports.jufa.features.kernels.hashing import hash_codes, hash_text
from cython.cimports.libc.stdint import uint32_t, uint64_t

COLUMNS = (
    *("word", "upos", "xpos", "tag", "first", "last", "length", "shape", "mark"),
    *("position", "verbs", "commas", "puncts", "des", "joins", "depth"),
    *("behind", "opener", "ahead", "closer", "rest", "verb", "pattern"),
)
MIXER = cython.declare(uint64_t, 0xE7037ED1A0B428DB)
VERB_TAGS = cython.declare(frozenset, frozenset({"VERB", "VV", "VC", "VE", "VA", "v", "V"}))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _shape(codes: cython.pointer[uint32_t], length: cython.Py_ssize_t) -> uint64_t:
    """A bit for each pair of equal characters that are one or two apart."""
    shape: uint64_t = 0
    i: cython.Py_ssize_t
    if length <= 4 and codes[0] >= 0x3400:
        for i in range(1, length):
            shape = shape * 4 + (codes[i] == codes[i - 1]) * 2
            shape += i > 1 and codes[i] == codes[i - 2]
    return shape * 8 + length if shape else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _count_mark(row: cython.pointer[uint64_t], character: cython.Py_UCS4) -> cython.void:
    row[COMMAS] = character in ",;:。.!?"
    row[DES] = character in "的之"
    row[JOINS] = character in "、和与及或"
    row[DEPTH] = (character in "([“‘「『《〈【") - (character in ")]”’」』》〉】")
    row[PUNCTS] = row[COMMAS] or row[DEPTH] or character in '、"'


@cython.final
@cython.cclass
class Words:
    def __init__(self, words: list, upos: list, xpos: list, folding: cython.const[uint32_t][::1]):
        if not len(words) == len(upos) == len(xpos):
            raise ValueError("a sentence's columns differ in length")
        self.size = len(words)
        # Two rows of margin lie on each side of the sentence, and of the row for an empty slot.
        self._array = np.zeros((self.size + 6 - NOBODY, COLUMN_COUNT), np.uint64)
        table: uint64_t[:, ::1] = self._array
        self.cells = cython.address(table[2 - NOBODY, 0])
        codes = cython.declare(uint32_t[32])
        character: cython.Py_UCS4
        i: cython.Py_ssize_t
        column: cython.int
        for column in range(LENGTH):
            self.cells[column] = 1
            self.cells[(self.size + 1) * COLUMN_COUNT + column] = 2
        for i in range(self.size):
            row: cython.pointer[uint64_t] = self.cells + (i + 1) * COLUMN_COUNT
            word: str = str(words[i])[:32] or " "
            length: cython.Py_ssize_t = 0
            for character in word:
                code: uint32_t = character
                codes[length] = folding[code] if code < folding.shape[0] else code
                length += 1
            coarse: str = str(upos[i] or "")
            row[WORD] = hash_codes(codes, length).value
            row[UPOS] = hash_text(coarse).value
            row[XPOS] = hash_text(str(xpos[i] or "")).value
            row[TAG] = row[UPOS] * MIXER + row[XPOS]
            row[FIRST] = codes[0]
            row[LAST] = codes[length - 1]
            row[LENGTH] = min(length, 5)
            row[SHAPE] = _shape(codes, length)
            row[MARK] = 1 << (row[UPOS] * MIXER >> 32) % 31
            row[VERBS] = coarse in VERB_TAGS
            if length == 1:
                _count_mark(row, codes[0])
        self._look_ahead()
        self._look_behind()

    def verbs(self) -> np.ndarray:
        """bool [n + 1]: which rows are verbs."""
        return np.diff(self._array[1 - NOBODY : self.size + 3 - NOBODY, VERBS]) > 0

    def _look_ahead(self):
        verbs: cython.int = 0
        de: uint64_t = 0
        end: uint64_t = 0
        rest: cython.int = 0
        verb: uint64_t = 0
        closer: uint64_t = 0
        pattern: uint64_t = 0
        i: cython.Py_ssize_t
        for i in range(self.size, 0, -1):
            row: cython.pointer[uint64_t] = self.cells + i * COLUMN_COUNT
            row[AHEAD] = end * 16 + de * 4 + min(verbs, 2)
            row[CLOSER] = closer
            row[REST] = min(rest, 3)
            row[VERB] = verb
            if row[COMMAS]:
                rest += i < self.size
                end = row[FIRST]
                verbs = de = verb = closer = pattern = 0
            else:
                closer = closer or row[WORD]
                pattern = pattern * MIXER + row[UPOS]
            row[PATTERN] = pattern
            if row[VERBS]:
                verbs += 1
                verb = row[WORD]
                de = 2 if de else 0
            if row[DES]:
                de = 1

    def _look_behind(self):
        """Also turns the flags of single words into running counts."""
        verbs: cython.int = 0
        opening: cython.pointer[uint64_t] = self.cells + COLUMN_COUNT
        i: cython.Py_ssize_t
        column: cython.int
        for i in range(1, self.size + 2):
            row: cython.pointer[uint64_t] = self.cells + i * COLUMN_COUNT
            before: cython.pointer[uint64_t] = row - COLUMN_COUNT
            row[BEHIND] = min(verbs, 2) * 2 + (before[COMMAS] > 0)
            row[OPENER] = opening[WORD]
            row[PATTERN] = opening[PATTERN]
            verbs += row[VERBS]
            if row[COMMAS]:
                verbs = 0
                opening = row + COLUMN_COUNT
            row[POSITION] = 1
            for column in range(POSITION, DEPTH + 1):
                row[column] += before[column]
