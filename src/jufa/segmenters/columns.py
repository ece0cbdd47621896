"""The columns that segmenter templates read.

Column 0 is the symbol and column 1 its type. Each lexicon adds `LEXICON_COLUMNS` more. Every cell
depends on one symbol or on that symbol and the next, which is what lets a trained model be folded
into a character table that needs no lexicon.
"""

import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from jufa.features.kernels.expansion import outside_text
from jufa.features.kernels.hashing import hash_cells, hash_characters
from jufa.features.kernels.index import KeyIndex
from jufa.formats.word_lists import Entry
from jufa.segmenters.kernels.table import PADDING
from jufa.segmenters.tagsets import GAP
from jufa.text.kernels.units import Scanner

Symbols = NDArray[np.uint32]
OWN_COLUMNS = 2
ROLES = ("whole", "prefix", "suffix", "inside")
LEXICON_COLUMNS = 2 * len(ROLES)


def pair_keys(first: Symbols, second: Symbols) -> NDArray[np.uint64]:
    return first.astype(np.uint64) << np.uint64(21) | second


def split_pairs(keys: NDArray[np.uint64]) -> tuple[Symbols, Symbols]:
    first, second = np.divmod(keys, np.uint64(1 << 21))
    return first.astype(np.uint32), second.astype(np.uint32)


def symbol_type(symbol: str) -> str:
    if symbol.isascii() and symbol.isalnum():
        return "0" if symbol.isdigit() else "a"
    if symbol in "○〇零一二三四五六七八九十百千万亿两":
        return "n"
    if symbol in "年月日时分秒":
        return "d"
    return "p" if symbol <= "\uffff" and unicodedata.category(symbol)[0] in "PS" else "h"


def typed_symbols() -> NDArray[np.uint64]:
    """Every symbol that is not of the ordinary type "h"."""
    return np.array([c for c in range(0x10000) if symbol_type(chr(c)) != "h"], np.uint64)


class Roles:
    """How often each key is a whole entry, a prefix, a suffix or inside one, on a log scale."""

    def __init__(
        self,
        keys: NDArray[np.uint64],
        opens: NDArray[np.bool_],
        closes: NDArray[np.bool_],
        frequencies: NDArray[np.float64],
    ) -> None:
        self.index = KeyIndex()
        rows = self.index.add_all(keys)
        role = ~closes + 2 * ~opens
        size = len(ROLES) * (len(self.index) + 1)
        totals = np.bincount(rows * len(ROLES) + role, frequencies, size).reshape(-1, len(ROLES))
        self.frequencies = totals.sum(axis=1)[:-1]
        self.classes = np.ceil(np.log1p(totals)).astype(np.uint8)

    def __getitem__(self, keys: NDArray[np.uint64]) -> NDArray[np.uint8]:
        classes: NDArray[np.uint8] = self.classes[self.index.find_all(keys)]
        return classes


class LexiconRoles:
    def __init__(self, entries: Iterable[Entry], scanner: Scanner) -> None:
        entries = list(entries)
        words = ["".join(entry.word.split()) for entry in entries]
        symbols, starts, _, edges = scanner.scan(" ".join(words)).arrays()
        entry_at = np.searchsorted(np.cumsum([len(word) + 1 for word in words]), starts, "right")
        frequencies = np.array([entry.frequency or 1 for entry in entries], float)[entry_at]
        opens, closes = edges[:-1] & GAP > 0, edges[1:] & GAP > 0
        self.singles = Roles(symbols.astype(np.uint64), opens, closes, frequencies)
        at = np.flatnonzero(~closes)
        keys = pair_keys(symbols[at], symbols[at + 1])
        self.pairs = Roles(keys, opens[at], closes[at + 1], frequencies[at])


class Columns:
    def __init__(self, lexicons: Sequence[LexiconRoles] = ()) -> None:
        self.lexicons = lexicons
        self.spans = [1] * OWN_COLUMNS + ([1] * len(ROLES) + [2] * len(ROLES)) * len(lexicons)
        """How many symbols each column depends on."""

    def cells(self, symbols: Symbols, following: Symbols) -> NDArray[np.uint64]:
        """[symbols, columns, 2]. Padding reads as it does in CRF++."""
        distinct = KeyIndex()
        rows = distinct.add_all(symbols.astype(np.uint64))
        types = np.array([ord(symbol_type(chr(code))) for code in distinct.keys.tolist()], np.uint8)
        codes: list[NDArray[np.unsignedinteger]] = [symbols[:, None], types[rows, None]]
        for lexicon in self.lexicons:
            codes.append(lexicon.singles[symbols.astype(np.uint64)])
            codes.append(lexicon.pairs[pair_keys(symbols, following)])
        cells: NDArray[np.uint64] = hash_characters(np.hstack(codes))
        for pad, distance in zip(PADDING, (-2, -1, 1, 2), strict=True):
            cells[symbols == pad] = hash_cells([outside_text(distance)])
        return cells
