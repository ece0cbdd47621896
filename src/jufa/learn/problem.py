"""Training data for a CRF, with its features counted and numbered."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from jufa.decode.chain import MAX_LABELS
from jufa.errors import DataError
from jufa.features.kernels.index import KeyIndex
from jufa.features.templates import Sequences, Templates
from jufa.features.weights import Weights
from jufa.learn.crf import CRF, bigram_keys, chain_shards
from jufa.learn.footprint import INDEX_BYTES, require_room
from jufa.parallel import ordered_map

UNKNOWN = -1
COUNTING_BYTES = 80
"""For each distinct feature: its place in an index that is doubling, or being sorted by count."""
Table = NDArray[np.float32]
Rows = NDArray[np.int32]


class Round(NamedTuple):
    """What an optimiser yields after each pass or iteration."""

    objective: float
    tables: Callable[[], tuple[Table, Table]]
    """Gives the unigram and bigram weights, which later rounds will leave alone."""
    expected: int
    """How many rounds there will probably be."""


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
        path = crf.predict(self.sequences, self.base_scores, self.base_transitions)
        right = path == self.gold if self.allowed is None else self.allowed[range(len(path)), path]
        return 100 * float(np.mean(right))


@dataclass(frozen=True)
class Features:
    """Features from the most frequent down, which keeps the busy rows together in the cache."""

    keys: NDArray[np.uint64]
    counts: NDArray[np.int64]
    rows: NDArray[np.int32]
    """[tokens, templates]: the feature in each place, or `len(keys)` for a dropped one."""

    @classmethod
    def collect(
        cls,
        blocks: Iterable[NDArray[np.uint64]],
        shape: tuple[int, int],
        min_count: int = 1,
        unused: NDArray[np.int64] | None = None,
    ) -> Self:
        """`blocks` of keys make up `shape`. The features of `unused` tokens are not counted."""
        remedy = "use fewer templates or less data"
        require_room(4 * shape[0] * shape[1], remedy)
        # Never zero columns, so that a kernel can always point at a row.
        rows = np.full((shape[0], max(shape[1], 1)), 0, np.int32)
        index, at, checked, views = KeyIndex(), 0, 0, []
        for keys in blocks:
            if len(index) + keys.size > checked:
                checked = (len(index) + keys.size) * 5 // 4
                require_room(COUNTING_BYTES * checked - INDEX_BYTES * len(index), remedy)
            views.append(rows[at : at + len(keys), : shape[1]])
            found = index.find_all(keys)  # much faster than adding, as its cache misses overlap
            new = np.flatnonzero(found == len(index))
            found.put(new, index.add_all(keys.take(new)))
            views[-1][:] = found
            at += len(keys)
        keys, counts = index.keys, np.zeros(len(index), np.int64)
        del index
        for view in views:
            np.add.at(counts, view.ravel(), 1)
        if unused is not None:
            np.subtract.at(counts, rows[unused], 1)
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= min_count)]
        renumbered = np.full(len(keys), len(order), np.int32)
        renumbered[order] = np.arange(len(order))
        for view in views:
            view[:] = renumbered.take(view)
        return cls(keys[order], counts[order], rows)

    @cached_property
    def index(self) -> KeyIndex:
        """Only a model needs it, so it takes no memory while training is at its peak."""
        return KeyIndex(self.keys)

    def table(self, width: int) -> NDArray[np.float32]:
        return np.zeros((len(self.keys) + 1, width), np.float32)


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
        self.shards = chain_shards(templates, size, self.offsets)

        def collect(kind: Templates, unused: NDArray[np.int64] | None = None) -> Features:
            blocks = ordered_map(lambda shard: kind.keys(sequences[shard]), self.shards, threads)
            return Features.collect(blocks, (tokens, len(kind)), min_count, unused)

        self.unigram = collect(templates.unigram)
        if templates.bigram.columns:  # No label comes before a sequence's first.
            self.bigram = collect(templates.bigram, self.offsets[:-1])
        else:
            keys = bigram_keys(templates, sequences)
            self.bigram = Features.collect([keys], (1, len(templates.bigram)))
        if templates.unigram and not len(self.unigram.keys):
            raise DataError(f"no feature occurs {min_count} times; lower the threshold (-f)")

    @property
    def size(self) -> int:
        """The length of a vector that holds both tables."""
        labels = len(self.labels)
        return (len(self.unigram.keys) + 1) * labels + (len(self.bigram.keys) + 1) * labels**2

    @property
    def scratch_bytes(self) -> int:
        """What one thread needs for the longest sequence, and for the errors of three shards."""
        width = len(self.labels) ** (2 if self.templates.bigram.columns else 1)
        shard = max(self.offsets[s.stop] - self.offsets[s.start] for s in self.shards)
        return width * (32 * self.longest + 12 * int(shard))

    def tables(self, vector: NDArray[np.float32]) -> tuple[Table, Table]:
        labels = len(self.labels)
        unigram, bigram = np.split(vector, [(len(self.unigram.keys) + 1) * labels])
        return unigram.reshape(-1, labels), bigram.reshape(-1, labels**2)

    def rows(self, tokens: slice) -> tuple[Rows, Rows]:
        """Their unigram and bigram features. Bare transitions have one row for all tokens."""
        own = tokens if self.templates.bigram.columns else slice(None)
        return self.unigram.rows[tokens], self.bigram.rows[own]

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
