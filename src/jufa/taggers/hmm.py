"""Hidden Markov taggers, with transitions smoothed by deleted interpolation (Brants 2000)."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from jufa.component import Training
from jufa.decode.chain import FORBIDDEN, MAX_LABELS, viterbi
from jufa.errors import DataError
from jufa.features.templates import offsets_of
from jufa.learn.problem import UNKNOWN
from jufa.state import State, require
from jufa.taggers.base import Chain, Tagger
from jufa.taggers.emissions import Emissions, PreviousLabel
from jufa.taggers.labels import Labels
from jufa.text import Sentence
from jufa.text.folding import Folding

Counts = NDArray[np.int32]
"""A row for each distinct tuple of indices: the indices, then how often they occur."""
BEAM = 10.0


class BigramTagger(Tagger):
    algorithm = "hmm-bigram"
    order: ClassVar[int] = 2
    max_labels: ClassVar[int] = MAX_LABELS

    def __init__(
        self, folding: Folding, labels: Labels, words: list[str], uses: Counts, ngrams: Counts
    ) -> None:
        """`uses` counts (word, label before, label). A sentence's edge is the last label + 1."""
        self.folding, self.labels = folding, labels
        self.words, self.uses, self.ngrams = words, uses, ngrams
        size = len(labels.names)
        self._emissions = Emissions(folding, words, _dense(uses[:, [0, 2, 3]], (len(words), size)))
        self._moves = np.log(_interpolated(_dense(ngrams, (size + 1,) * self.order)))
        self._transitions = self._moves[(slice(size),) * self.order].reshape(-1, size).copy()

    def chain(self, words: list[str]) -> Chain:
        scores = self._emissions(words)
        scores[:1] += self._moves[-1, :-1]
        scores[-1:] += self._moves[:-1, -1]
        return scores, self._transitions

    def best(self, words: list[str]) -> list[int]:
        path: list[int] = viterbi(*self.chain(words), beam=BEAM).tolist()
        return path

    @classmethod
    def train(cls, sentences: Sequence[Sentence], training: Training) -> Self:
        """Counts words and n-grams of labels. A word without its tags is left out of both."""
        labels = Labels.collect(sentences)
        edge = len(labels.names)
        if edge > cls.max_labels:
            raise DataError(f"{edge} labels, but {cls.algorithm} takes {cls.max_labels}; use crf")
        gold, _ = labels.encode(sentences)
        numbers: dict[str, int] = {}
        words = [numbers.setdefault(word, len(numbers)) for s in sentences for word in s.words]
        edges = offsets_of(filter(None, map(len, sentences)))
        padded = np.insert(gold, np.repeat(edges, cls.order - 1), edge)
        ngrams = np.lib.stride_tricks.sliding_window_view(padded, cls.order)
        ngrams = ngrams[(ngrams[:, -2:] != edge).any(axis=1)]
        before = np.roll(gold, 1)
        before[edges[:-1]] = edge
        before[before == UNKNOWN] = edge
        uses = np.column_stack([words, before, gold])
        return cls(Folding.standard(), labels, list(numbers), _counted(uses), _counted(ngrams))

    def to_state(self) -> State:
        settings = {"labels": list(self.labels.names), "words": self.words}
        state = State(settings, {"uses": self.uses, "ngrams": self.ngrams})
        return state.with_parts(folding=self.folding.to_state())

    @classmethod
    def from_state(cls, state: State) -> Self:
        names, words = state.strings("labels"), state.strings("words")
        require(0 < len(names) <= cls.max_labels, "the number of labels is out of range")

        def counts(name: str, *shape: int) -> Counts:
            rows = state.array(name, np.int32, None, len(shape) + 1, below=2**31)
            require(bool((rows[:, :-1] < shape).all()), f"array {name!r} is out of range")
            return rows

        uses = counts("uses", len(words), len(names) + 1, len(names))
        ngrams = counts("ngrams", *[len(names) + 1] * cls.order)
        return cls(Folding.from_state(state.part("folding")), Labels(names), words, uses, ngrams)


class TrigramTagger(BigramTagger):
    algorithm = "hmm"
    order = 3
    max_labels = 255

    def chain(self, words: list[str]) -> Chain:
        emissions, moves = self._pair_emissions(words), self._moves
        scores = emissions[:, :-1].copy()
        # The chain has no label for the edge. Label 0 plays the one before the first word, and
        # the second word's scores put the edge's own move in place of label 0's.
        scores[:1, 0] = emissions[:1, -1] + moves[-1, -1, :-1]
        scores[:1, 1:] = FORBIDDEN
        scores[1:2] += moves[-1, :-1, :-1] - moves[0, :-1, :-1]
        scores[-1:] += moves[:-1, :-1, -1] if len(words) > 1 else moves[-1, :-1, -1]
        return scores.reshape(len(words), len(self._transitions)), self._transitions

    def _pair_emissions(self, words: list[str]) -> NDArray[np.float32]:
        """[words, labels + 1, labels]: as `_emissions`, given the label before too."""
        size = len(self.labels.names)
        changes = self._previous(self._emissions.rows(words)).reshape(len(words), size + 1, size)
        return changes + self._emissions(words)[:, None]

    @cached_property
    def _previous(self) -> PreviousLabel:
        uses = self.uses.copy()
        uses[:, 0] = self._emissions.rows(self.words)[uses[:, 0]]
        return PreviousLabel(_counted(uses[:, :-1], uses[:, -1]), len(self.labels.names))


def _counted(rows: NDArray[np.integer], repeats: NDArray[np.int32] | None = None) -> Counts:
    known = (rows != UNKNOWN).all(axis=1)
    rows = rows[known]
    shape = tuple(rows.max(axis=0, initial=0) + 1)
    cells, which = np.unique(np.ravel_multi_index(tuple(rows.T), shape), return_inverse=True)
    counts = np.bincount(which, None if repeats is None else repeats[known])
    return np.column_stack([*np.unravel_index(cells, shape), counts]).astype(np.int32)


def _dense(counts: Counts, shape: tuple[int, ...]) -> NDArray[np.float32]:
    table = np.zeros(shape, np.float32)
    np.add.at(table, tuple(counts.T[:-1]), counts[:, -1])
    return table


def _interpolated(counts: NDArray[np.float32]) -> NDArray[np.float32]:
    """P(last label | the others), mixed over all lengths of history.

    Each n-gram votes for the length that would predict it best were it seen once less.
    """
    estimates: list[NDArray[np.floating]] = []
    held_out = []
    for dropped in reversed(range(counts.ndim)):
        shorter = counts.sum(axis=tuple(range(dropped)))
        totals = shorter.sum(axis=-1, keepdims=True)
        if estimates:
            estimates.append(np.where(totals > 0, shorter / np.maximum(totals, 1), estimates[-1]))
        else:
            estimates.append((shorter + 1) / (totals + len(shorter)))
        held_out.append(((shorter - 1) / np.maximum(totals - 1, 1) + 0 * counts)[counts > 0])
    votes = np.bincount(np.argmax(held_out, axis=0), counts[counts > 0], counts.ndim) + 1
    mixed = sum(vote * estimate for vote, estimate in zip(votes, estimates, strict=True))
    return np.asarray(mixed / votes.sum(), np.float32)
