"""How likely each label is to produce a word, seen or not."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jufa.features.templates import Sequences, Templates, offsets_of
from jufa.features.weights import Weights
from jufa.taggers.kernels.columns import WordColumns
from jufa.taggers.lexicon import Lexicon
from jufa.taggers.template_sets import FIRST, FIRST_TWO, LAST, LAST_TWO, SHAPE, WORD
from jufa.text.folding import Folding

CLUES = ([SHAPE], [FIRST], [LAST], [FIRST, SHAPE], [LAST, SHAPE], [FIRST_TWO], [LAST_TWO])
TEMPLATES = Templates.numbered(([(0, c) for c in cells] for cells in ([WORD], *CLUES)), False)
RARE = 10
"""Words seen at most this often stand in for the unseen ones."""
CLUE_PRIOR = 3.0
"""How many words' worth of the rare words' labels are added to each clue's counts."""
CLUE_WEIGHT = 0.5
"""The clues overlap, so each counts for less than an independent one would."""
GUESS = 0.3
"""How many occurrences the guess from a word's form is worth."""


class Emissions:
    """A word's own counts, smoothed by naive Bayes on its first and last characters and shape."""

    def __init__(self, folding: Folding, words: Sequence[str], counts: NDArray[np.float32]) -> None:
        """`counts` is [words, labels]."""
        self._columns = WordColumns(folding, Lexicon.of((), folding))
        keys = self._keys(list(words))
        self._counts = Weights.of(keys[:, 0], counts)
        self._prior = _shares(counts.sum(axis=0) + 1)
        totals = counts.sum(axis=1, keepdims=True)
        rare = totals[:, 0] <= RARE
        types = counts[rare] / np.maximum(totals[rare], 1)
        self._rare_prior = _shares(types.sum(axis=0) + self._prior)
        self._clues = []
        for column in keys[rare, 1:].T:
            found = Weights.of(column, types)
            ratios = _shares(found.values + CLUE_PRIOR * self._rare_prior) / self._rare_prior
            self._clues.append(Weights(found.index, CLUE_WEIGHT * np.log(ratios)))

    def __call__(self, words: list[str]) -> NDArray[np.float32]:
        """[words, labels]: log P(word | label), up to a constant for each word."""
        keys = self._keys(words)
        evidence = sum(clue.sum(keys[:, i : i + 1]) for i, clue in enumerate(self._clues, 1))
        guess = _shares(self._rare_prior * np.exp(evidence, dtype=float))
        labels = _shares(self._counts.sum(keys[:, :1]) + GUESS * guess)
        return np.log(labels / self._prior).astype(np.float32)

    def _keys(self, words: list[str]) -> NDArray[np.uint64]:
        return TEMPLATES.keys(Sequences(self._columns.cells(words), offsets_of([len(words)])))


def _shares(counts: NDArray[np.float32]) -> NDArray[np.float32]:
    return counts / counts.sum(axis=-1, keepdims=True)
