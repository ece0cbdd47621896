"""Numbers in Han characters, such as 二十七 and 二〇二四.

Their characters also end and begin ordinary words (统一, 千克), so a number is not a unit. Only
the edges that are surely inside it are joined, and the model decides the others.
"""

import cython
from cython.cimports.jufa.text.kernels.units import JOIN
from cython.cimports.libc.stdint import uint8_t

DIGIT = cython.declare(uint8_t, 1)
PLACE = cython.declare(uint8_t, 2)
CLASSES = cython.declare(uint8_t[0x10000])
for _character in "一二三四五六七八九两":
    CLASSES[ord(_character)] = DIGIT
for _character in "十百千万亿零〇○":
    CLASSES[ord(_character)] = PLACE


def join_numerals(symbols, count, edges):
    """In each run of three or more numerals that has a place value or a zero."""
    at: cython.Py_ssize_t = 2
    i: cython.Py_ssize_t
    while at < count:  # No such run can hide between every third symbol.
        if _class_of(symbols[at]):
            first: cython.Py_ssize_t = at
            while not edges[first] and _class_of(symbols[first - 1]):
                first -= 1
            while not edges[at + 1] and _class_of(symbols[at + 1]):
                at += 1
            classes: uint8_t = 0
            for i in range(first, at + 1):
                classes |= _class_of(symbols[i])
            if at - first >= 2 and classes & PLACE:
                before: cython.uint = 0 if edges[first] else symbols[first - 1]
                for i in range(first + 1, at + 1):
                    doubtful: cython.bint = (
                        i == first + 1 and _may_end_a_word(before, symbols[first])
                    ) or (i == at and _may_begin_a_word(symbols[i - 1], symbols[i]))
                    edges[i] = 0 if doubtful else JOIN
        at += 3


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _class_of(symbol: cython.uint) -> uint8_t:
    return CLASSES[min(symbol, 0xFFFF)]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _may_end_a_word(before: cython.uint, numeral: cython.uint) -> cython.bint:
    """统一十二年, 周三十点"""
    if numeral == ord("一"):
        return before != 0 and before != ord("第")
    return before in (ord("周"), ord("期"), ord("拜"), ord("初"), ord("高"), ord("大"), ord("老"))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _may_begin_a_word(before: cython.uint, numeral: cython.uint) -> cython.bint:
    """五万千瓦, 五十两, 一百一斤"""
    if _class_of(numeral) == DIGIT:
        return numeral == ord("两") or before in (ord("百"), ord("千"), ord("万"), ord("亿"))
    return numeral in (ord("百"), ord("千"), ord("零"))
