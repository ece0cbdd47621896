"""The rules of writing: split text into the units that no segmenter may cut inside.

A unit is a grapheme cluster, a number, a word in an alphabet, an ellipsis or dash, a URL or an
e-mail address. A model sees each as one symbol: its folded character, or a stand-in from
`STAND_INS`, which is safe because letters and digits never reach it as themselves.
"""

import cython
import numpy as np
from cython.cimports.jufa.text.kernels.addresses import email_end, email_start, url_end
from cython.cimports.jufa.text.kernels.numerals import join_numerals
from cython.cimports.libc.stdint import int32_t, uint8_t, uint32_t
from cython.cimports.libc.stdlib import free, malloc

from jufa.errors import DataError
from jufa.text.folding import unicode_table

EDGES = CUT, JOIN, GAP
STAND_INS = {
    **{str(size): f"{size}-digit number" for size in range(1, 5)},
    "5": "long number",
    "6": "decimal number",
    "7": "percentage",
    "a": "lower-case word",
    "x": "small letter",
    "A": "capital letter",
    "B": "capitalised word",
    "C": "acronym",
    "E": "emoji",
    "U": "address",
}
MAX_LENGTH = cython.declare(cython.Py_ssize_t, 2**31 - 16)
LOOK_AHEAD = cython.declare(cython.Py_ssize_t, 4)
JOINER = cython.declare(uint32_t, 0x200D)
KEYCAP = cython.declare(uint32_t, 0x20E3)
EMOJI_STYLE = cython.declare(uint32_t, 0xFE0F)
KIND_TABLE = cython.declare(cython.const[uint8_t][::1], unicode_table("kinds"))


def kind_of(code):
    return KIND_TABLE[code]


def code_points(text, spare):
    """A malloc'd copy of the text, then `LOOK_AHEAD` spaces, then `spare` bytes for the caller."""
    if text is None:
        raise TypeError("expected a str, not None")
    length: cython.Py_ssize_t = len(text)
    if length > MAX_LENGTH:
        raise DataError(f"a text holds at most {MAX_LENGTH:,} characters; pass it in parts")
    codes = cython.cast(cython.pointer[uint32_t], malloc(4 * (length + LOOK_AHEAD) + spare))
    if not codes:
        raise MemoryError
    PyUnicode_AsUCS4(text, cython.cast(cython.pointer[cython.Py_UCS4], codes), length, 0)
    i: cython.Py_ssize_t
    for i in range(length, length + LOOK_AHEAD):
        codes[i] = ord(" ")
    return codes


@cython.final
@cython.cclass
class Units:
    """The units of one text. `edges` has one more item than the others, for the end."""

    def __dealloc__(self):
        free(self.codes)

    def arrays(self) -> tuple:
        """Copies of the symbols, starts, ends and edges."""
        symbols = np.empty(self.count, np.uint32)
        spans = np.empty((2, self.count), np.int32)
        edges = np.full(self.count + 1, CUT | GAP, np.uint8)
        symbol_view: uint32_t[::1] = symbols
        span_view: int32_t[:, ::1] = spans
        edge_view: uint8_t[::1] = edges
        i: cython.Py_ssize_t
        for i in range(self.count):
            symbol_view[i], edge_view[i] = self.symbols[i], self.edges[i]
            span_view[0, i], span_view[1, i] = self.starts[i], self.ends[i]
        return symbols, spans[0], spans[1], edges


@cython.final
@cython.cclass
class Scanner:
    def __init__(self, folding):
        self._folded = folding.table

    def scan(self, text):
        units: Units = Units.__new__(Units)
        units.text = text
        units.length = len(text)
        units.codes = code_points(text, 13 * units.length + 1)
        units.symbols = units.codes + units.length + LOOK_AHEAD
        units.starts = cython.cast(cython.pointer[int32_t], units.symbols + units.length)
        units.ends = units.starts + units.length
        units.edges = cython.cast(cython.pointer[uint8_t], units.ends + units.length)
        if units.length < LONG_TEXT:
            self._scan(units)
        else:
            with cython.nogil:
                self._scan(units)
        return units

    def _scan(self, units):
        codes: cython.pointer[uint32_t] = units.codes
        symbols: cython.pointer[uint32_t] = units.symbols
        starts: cython.pointer[int32_t] = units.starts
        ends: cython.pointer[int32_t] = units.ends
        edges: cython.pointer[uint8_t] = units.edges
        count: cython.Py_ssize_t = 0
        start: cython.Py_ssize_t = 0
        after_address: cython.Py_ssize_t = 0
        edge: uint8_t = CUT | GAP
        kinds: cython.pointer[cython.const[uint8_t]] = cython.address(KIND_TABLE[0])
        folded: cython.pointer[cython.const[uint32_t]] = cython.address(self._folded[0])
        folds: cython.Py_ssize_t = self._folded.shape[0]
        length: cython.Py_ssize_t = units.length
        while start < length:
            code: uint32_t = codes[start]
            kind: uint8_t = kinds[code]
            end: cython.Py_ssize_t = start + 1
            if kind == SPACE:
                start, edge = end, CUT | GAP
                continue
            symbol: uint32_t = folded[code] if code < folds else code
            following: uint8_t = 0
            # Han characters and the marks of Chinese punctuation are units by themselves.
            alone: cython.bint = (kind == HAN) | (kind == OTHER) & (code >= 0x3000)
            if not alone or kinds[codes[end]] == MARK:
                end = _unit_end(codes, start, cython.address(symbol))
                if code == ord("@") and email_end(codes, start) > start:
                    first: cython.Py_ssize_t = email_start(codes, start, after_address)
                    if first < start:
                        end, symbol = _skip_marks(codes, email_end(codes, start)), ord("U")
                        while count and ends[count - 1] > first:
                            count -= 1
                            start, edge = starts[count], edges[count]
                if symbol == ord("U") or symbol == ord("E"):
                    edge, following, after_address = edge | CUT, CUT, end
            symbols[count], edges[count] = symbol, edge
            starts[count] = cython.cast(int32_t, start)
            ends[count] = cython.cast(int32_t, end)
            count, start, edge = count + 1, end, following
        edges[count] = CUT | GAP
        units.count = count
        join_numerals(symbols, count, edges)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _unit_end(
    codes: cython.pointer[uint32_t], start: cython.Py_ssize_t, symbol: cython.pointer[uint32_t]
) -> cython.Py_ssize_t:
    """Where the unit at `start` ends. Replaces `symbol` if the unit has a stand-in."""
    while kind_of(codes[start]) == PREPEND and kind_of(codes[start + 1]) != SPACE:
        start += 1
    code: uint32_t = codes[start]
    kind: uint8_t = kind_of(code)
    end: cython.Py_ssize_t = start + 1
    if kind in (EMOJI, FLAG_HALF) or _is_keycap(codes, start):
        symbol[0] = ord("E")
        end = _emoji_end(codes, start)
    elif kind == DIGIT or _is_letter(code):
        if kind == DIGIT:
            end = _number_end(codes, start, symbol)
        if kind != DIGIT or _goes_on_as_word(codes, start, end):
            end = _word_end(codes, start, symbol)
        address_end: cython.Py_ssize_t = url_end(codes, start)
        if address_end:
            symbol[0], end = ord("U"), max(end, address_end)
    elif code in (ord("…"), ord("⋯"), ord("—"), ord("─"), ord(".")):
        while codes[end] == code:
            end += 1
        if code == ord("⋯") or (code == ord(".") and end > start + 1):
            symbol[0] = ord("…")
    return _skip_marks(codes, end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _emoji_end(codes: cython.pointer[uint32_t], start: cython.Py_ssize_t) -> cython.Py_ssize_t:
    if kind_of(codes[start]) == FLAG_HALF:
        return start + 1 + (kind_of(codes[start + 1]) == FLAG_HALF)
    end: cython.Py_ssize_t = _skip_marks(codes, start + 1)
    while codes[end - 1] == JOINER and kind_of(codes[end]) == EMOJI:
        end = _skip_marks(codes, end + 1)
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _number_end(
    codes: cython.pointer[uint32_t], start: cython.Py_ssize_t, symbol: cython.pointer[uint32_t]
) -> cython.Py_ssize_t:
    """Digits, with decimal points, thousands commas, an exponent and a per cent sign."""
    end: cython.Py_ssize_t = _skip_digits(codes, start)
    symbol[0] = ord("0") + cython.cast(uint32_t, min(end - start, 5))
    while True:
        code: uint32_t = codes[end]
        after: cython.Py_ssize_t = end + 1
        if code in (ord("e"), ord("E")) and codes[after] in (ord("-"), ord("+")):
            after += 1
        digits: cython.Py_ssize_t = _skip_digits(codes, after) - after
        if digits and code in (ord("."), ord("．"), ord("e"), ord("E")):
            symbol[0] = ord("6")
        elif digits == 3 and code == ord(","):
            symbol[0] = ord("5")
        else:
            break
        end = after + digits
    if codes[end] in (ord("%"), ord("％"), ord("‰")):
        symbol[0] = ord("7")
        end += 1
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _goes_on_as_word(
    codes: cython.pointer[uint32_t], start: cython.Py_ssize_t, end: cython.Py_ssize_t
) -> cython.bint:
    """5G and 3f2a are words. In 10km and 220V the letters are a unit, and the model decides."""
    if _skip_digits(codes, start) != end or not _is_letter(codes[end]):
        return False
    if end == start + 1 and kind_of(codes[end]) == UPPER:
        return True
    while _is_letter(codes[end]):
        end += 1
    return _is_digit(codes, end)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _word_end(
    codes: cython.pointer[uint32_t], start: cython.Py_ssize_t, symbol: cython.pointer[uint32_t]
) -> cython.Py_ssize_t:
    """Letters and the digits among them, through an inner . _ or ' (v1.2, Node.js, don't)."""
    end: cython.Py_ssize_t = start
    small: cython.bint = False
    while True:
        code: uint32_t = codes[end]
        if _is_letter(code) or _is_digit(codes, end):
            small |= kind_of(code) == LETTER
            end = _skip_marks(codes, end + 1)
        elif code in (ord("."), ord("_"), ord("'"), ord("’")) and (
            _is_letter(codes[end + 1]) or (code != ord("’") and _is_digit(codes, end + 1))
        ):
            end += 1
        else:
            break
    if kind_of(codes[start]) == DIGIT:
        symbol[0] = ord("C")
    elif kind_of(codes[start]) != UPPER:
        symbol[0] = ord("x") if end == start + 1 else ord("a")
    else:
        symbol[0] = ord("A") if end == start + 1 else ord("B") if small else ord("C")
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_letter(code: uint32_t) -> cython.bint:
    return kind_of(code) == LETTER or kind_of(code) == UPPER


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_digit(codes: cython.pointer[uint32_t], at: cython.Py_ssize_t) -> cython.bint:
    return kind_of(codes[at]) == DIGIT and not _is_keycap(codes, at)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_keycap(codes: cython.pointer[uint32_t], at: cython.Py_ssize_t) -> cython.bint:
    at += 1 + (codes[at + 1] == EMOJI_STYLE)
    return codes[at] == KEYCAP


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _skip_digits(codes: cython.pointer[uint32_t], at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    while _is_digit(codes, at):
        at = _skip_marks(codes, at + 1)
    return at


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _skip_marks(codes: cython.pointer[uint32_t], at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    while kind_of(codes[at]) == MARK:
        at += 1
    return at
