"""Many trees as one set of arrays, for measures that would be slow word by word."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import chain
from typing import TypeVar

import numpy as np

from jufa.evaluate.corpus import Indices, Mask

BATCH_WORDS = 50_000
Tree = TypeVar("Tree", bound=Sized)


def batches(trees: Iterable[Tree]) -> Iterator[list[Tree]]:
    batch, words = [], 0
    for tree in trees:
        batch.append(tree)
        if (words := words + len(tree)) >= BATCH_WORDS:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch


class Forest:
    """Sound trees end to end. Every array is of shape (words,), and holds indices into them."""

    def __init__(self, trees: Sequence[Sequence[int | None]]) -> None:
        """Takes each sentence's column of heads."""
        sizes = np.fromiter(map(len, trees), np.intp, len(trees))
        self.sentence_of = np.repeat(np.arange(len(trees)), sizes)
        self.first = (sizes.cumsum() - sizes)[self.sentence_of]
        """The first word of each word's sentence."""
        self.words = np.arange(len(self.first))
        given = np.fromiter(chain.from_iterable(trees), np.intp, len(self.first))
        self.is_root: Mask = given == 0
        self.heads: Indices = np.where(self.is_root, self.words, self.first + given - 1)
        """A root is its own head."""

    def crossing(self) -> Mask:
        """The words whose arc crosses another, or passes over the root."""
        lowest, highest = np.minimum(self.words, self.heads), np.maximum(self.words, self.heads)
        long = np.flatnonzero(highest - lowest > 1)
        left, right = lowest[long], highest[long]
        np.minimum.at(lowest, self.heads, self.words)
        np.maximum.at(highest, self.heads, self.words)
        lowest[self.is_root] = -1
        # An arc is crossed if a word under it has a head or a dependent beyond its ends.
        under = np.stack([left + 1, right], axis=1).ravel()
        crossed = np.zeros(len(self.words), bool)
        crossed[long] = (np.minimum.reduceat(lowest, under)[::2] < left) | (
            np.maximum.reduceat(highest, under)[::2] > right
        )
        return crossed

    def extents(self) -> tuple[Indices, Indices]:
        """The first and the last word of each word's subtree."""
        first, last, ancestors = self.words.copy(), self.words.copy(), self.heads
        while True:  # Each round doubles the depth that has been seen.
            np.minimum.at(first, ancestors, first.copy())
            np.maximum.at(last, ancestors, last.copy())
            if self.is_root[ancestors].all():
                return first, last
            ancestors = ancestors[ancestors]
