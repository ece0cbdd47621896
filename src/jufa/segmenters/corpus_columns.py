"""A last column, which says how the training corpus itself cuts each pair of symbols.

In training, each stretch of the corpus sees only the counts of the other stretches. So the model
meets unseen pairs as often as it will in new text, and learns how far to trust a seen one.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jufa.features.kernels.hashing import hash_characters
from jufa.features.kernels.index import KeyIndex
from jufa.segmenters.columns import ROLES, Columns, LexiconRoles, Symbols, pair_keys
from jufa.segmenters.examples import MarkedText
from jufa.segmenters.kernels.table import PADDING
from jufa.segmenters.tagsets import CUT

FOLDS = 10
OFTEN = 4
APART = len(ROLES)
"""The role of a pair with a cut in it. The others are numbered as a lexicon's are."""
WIDTH = APART + 1


def following_symbols(symbols: Symbols, offsets: NDArray[np.int64]) -> Symbols:
    following = np.roll(symbols, -1)
    following[offsets[1:] - 1] = PADDING[2]
    return following


class CorpusColumns(Columns):
    def __init__(self, lexicons: Sequence[LexiconRoles], text: MarkedText) -> None:
        super().__init__(lexicons)
        self.spans.append(2)
        self._index = KeyIndex()
        following = following_symbols(text.symbols, text.offsets)
        rows = self._index.add_all(pair_keys(text.symbols, following))
        before, between, after = text.marks[:-1], text.marks[1:], np.roll(text.marks[1:], -1)
        roles = np.where(between & CUT, APART, (after & CUT == 0) + 2 * (before & CUT == 0))
        known = (between & CUT > 0) | (before > 0) & (between > 0) & (after > 0)

        def counts(stretch: slice) -> NDArray[np.int64]:
            cells = (rows[stretch] * WIDTH + roles[stretch])[known[stretch]]
            return np.bincount(cells, minlength=(len(self._index) + 1) * WIDTH).reshape(-1, WIDTH)

        totals = counts(slice(None))
        self._classes = _classes(totals)
        size = len(rows) // FOLDS + 1
        stretches = (slice(first, first + size) for first in range(0, len(rows) + 1, size))
        self._held_out = np.concatenate([_classes(totals - counts(s))[rows[s]] for s in stretches])

    def cells(self, symbols: Symbols, following: Symbols) -> NDArray[np.uint64]:
        classes = self._classes[self._index.find_all(pair_keys(symbols, following))]
        cells = super().cells(symbols, following)
        last = hash_characters(classes[:, None].astype(np.uint32))
        padding = np.isin(symbols, PADDING)
        last[padding] = cells[padding, :1]
        return np.hstack([cells, last])

    def hold_out(self, cells: NDArray[np.uint64], units: slice) -> None:
        """Make the cells of these units of the training text into those that training may see."""
        cells[:, -1:] = hash_characters(self._held_out[units, None].astype(np.uint32))


def _classes(counts: NDArray[np.int64]) -> NDArray[np.uint8]:
    """One number for whether a pair had each role never, seldom or often."""
    levels = (counts > 0).astype(np.uint8) + (counts >= OFTEN)
    return levels @ 3 ** np.arange(WIDTH, dtype=np.uint8)
