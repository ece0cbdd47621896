"""Training data for a CRF, with its features counted and numbered."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from jufa.decode.chain import MAX_LABELS, viterbi
from jufa.errors import DataError
from jufa.features.kernels.index import KeyIndex
from jufa.features.templates import Sequences, Templates, shards
from jufa.features.weights import Weights
from jufa.learn.crf import CRF, bigram_keys
from jufa.parallel import ordered_map

SHARD_TOKENS = 1 << 15
UNKNOWN = -1


@dataclass(frozen=True)
class Examples:
    """Sequences, none of them empty, with their labels."""

    sequences: Sequences
    gold: NDArray[np.int32]
    """[tokens]: the index of each label, or UNKNOWN."""
    allowed: NDArray[np.bool_] | None = None
    """[tokens, labels]: what the marks allow. Needed if any label is UNKNOWN."""
    base_scores: NDArray[np.float32] | None = None
    """[tokens, labels], added to the scores: a mask, or a model being continued."""
    base_transitions: NDArray[np.float32] | None = None
    """[labels, labels], likewise."""

    def accuracy(self, crf: CRF) -> float:
        """The percentage of tokens to which `crf` gives a label that the marks allow."""
        scores, transitions = crf.scores(self.sequences), crf.transitions(self.sequences)
        scores += 0 if self.base_scores is None else self.base_scores
        transitions += 0 if self.base_transitions is None else self.base_transitions
        path = viterbi(scores, transitions, self.sequences.offsets)
        right = path == self.gold if self.allowed is None else self.allowed[range(len(path)), path]
        return 100 * float(np.mean(right))


@dataclass(frozen=True)
class Features:
    """Features from the most frequent down, which keeps the busy rows together in the cache."""

    index: KeyIndex
    counts: NDArray[np.int64]
    rows: NDArray[np.int32]
    """[tokens, templates]: the feature in each place, or `len(index)` for a dropped one."""

    @classmethod
    def collect(cls, blocks: Iterable[NDArray[np.uint64]], tokens: int, min_count: int) -> Self:
        index, at, rows = KeyIndex(), 0, np.zeros((tokens, 0), np.int32)
        views: list[NDArray[np.int32]] = []
        for keys in blocks:
            if not views:
                # Never zero columns, so that a kernel can always point at a row.
                rows = np.zeros((tokens, max(keys.shape[1], 1)), np.int32)
            views.append(rows[at : at + len(keys), : keys.shape[1]])
            views[-1][:] = index.add_all(keys)
            at += len(keys)
        counts = np.zeros(len(index), np.int64)
        for view in views:
            np.add.at(counts, view.ravel(), 1)
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= min_count)]
        renumbered = np.full(len(index), len(order), np.int32)
        renumbered[order] = np.arange(len(order))
        for view in views:
            view[:] = renumbered[view]
        return cls(KeyIndex(index.keys[order]), counts[order], rows)

    def table(self, width: int) -> NDArray[np.float32]:
        return np.zeros((len(self.index) + 1, width), np.float32)


class Problem:
    """Everything that the likelihood kernel reads."""

    def __init__(
        self,
        templates: Templates,
        labels: Sequence[str],
        examples: Examples,
        min_count: int = 1,
        threads: int = 1,
    ) -> None:
        sequences, size, tokens = examples.sequences, len(labels), len(examples.gold)
        if not tokens:
            raise DataError("there is nothing to learn from; give at least one labelled sentence")
        if size > MAX_LABELS:
            raise DataError(f"{size} labels, but at most {MAX_LABELS} fit; check the label column")
        templates.require_columns(sequences.cells.shape[1])
        self.templates, self.labels, self.offsets = templates, tuple(labels), sequences.offsets
        self.longest = int(np.diff(self.offsets).max())
        self.gold = examples.gold
        self.allowed = _shaped(examples.allowed, (tokens, size), (0, size), np.uint8)
        self.base_scores = _shaped(examples.base_scores, (tokens, size), (0, size), np.float32)
        pairs = size, size
        self.base_transitions = _shaped(examples.base_transitions, pairs, pairs, np.float32).ravel()
        lowest = UNKNOWN if len(self.allowed) else 0
        if (
            tokens != len(sequences.cells)
            or not lowest <= self.gold.min() <= self.gold.max() < size
            or np.diff(self.offsets).min() < 1
        ):
            raise ValueError("the labels do not fit the sequences")
        self.shards = shards(self.offsets, SHARD_TOKENS)

        def collect(keys: Callable[[Sequences], NDArray[np.uint64]]) -> Features:
            blocks = ordered_map(lambda shard: keys(sequences[shard]), self.shards, threads)
            return Features.collect(blocks, tokens, min_count)

        self.unigram = collect(templates.unigram.keys)
        if templates.bigram.columns:
            self.bigram = collect(templates.bigram.keys)
        else:
            self.bigram = Features.collect([bigram_keys(templates, sequences)], 1, 1)

    def model(self, unigram: NDArray[np.float32], bigram: NDArray[np.float32]) -> CRF:
        """The CRF whose tables, each with its last row of zeros, are these."""
        tables = Weights(self.unigram.index, unigram), Weights(self.bigram.index, bigram)
        return CRF(self.templates, self.labels, *tables)


def _shaped(
    array: NDArray[Any] | None, shape: tuple[int, int], otherwise: tuple[int, int], dtype: type
) -> NDArray[Any]:
    if array is None:
        return np.zeros(otherwise, dtype)
    return np.ascontiguousarray(array, dtype).reshape(shape)
