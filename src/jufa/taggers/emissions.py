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
BACK_OFF = 3.0
"""Occurrences kept back for unseen words, for each different word after a pair of labels."""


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

    def rows(self, words: list[str]) -> NDArray[np.int32]:
        """A number for each word, the same for words that fold alike and for all unseen ones."""
        return self._counts.index.find_all(self._keys(words)[:, 0])

    def _keys(self, words: list[str]) -> NDArray[np.uint64]:
        return TEMPLATES.keys(Sequences(self._columns.cells(words), offsets_of([len(words)])))


class PreviousLabel:
    """How the label before a word changes P(word | label) (Thede and Harper 1999)."""

    def __init__(self, uses: NDArray[np.int32], labels: int) -> None:
        """Each row of `uses` is a word's number, the label before it, its label and a count."""
        words, before, own, counts = uses[np.argsort(uses[:, 0], kind="stable")].T.astype(np.int64)
        self._words, self._pairs = words, before * labels + own
        size = (labels + 1) * labels
        totals = np.bincount(self._pairs, counts, size)
        # Witten-Bell: a pair of labels with many different words says little about any one.
        reserved = BACK_OFF * np.bincount(self._pairs, minlength=size) + 1
        self._unseen = np.log(reserved / (totals + reserved), dtype=np.float32)
        use = np.unique(words * labels + own, return_inverse=True)[1]
        plain = np.bincount(use, counts)[use] / np.bincount(own, counts)[own]
        self._gains = np.log1p(counts / (reserved[self._pairs] * plain))

    def __call__(self, words: NDArray[np.int32]) -> NDArray[np.float32]:
        """[words, (labels + 1) * labels], to add to the log-probabilities."""
        scores = np.tile(self._unseen, (len(words), 1))
        firsts, lasts = (np.searchsorted(self._words, words, side) for side in ("left", "right"))
        for row, first, last in zip(scores, firsts.tolist(), lasts.tolist(), strict=True):
            row[self._pairs[first:last]] += self._gains[first:last]
        return scores


def _shares(counts: NDArray[np.float32]) -> NDArray[np.float32]:
    return counts / counts.sum(axis=-1, keepdims=True)
