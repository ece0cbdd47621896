"""What a parser is shown of a source tree, when it converts that tree to another scheme.

Stored conversions depend on what each number means: add new ones, and change none.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jufa.features.kernels.hashing import hash_strings
from jufa.text import Sentence
from jufa.text.tree import dependents_of, top_down
from jufa.treebank.forest import Forest

Numbers = NDArray[Any]
WORD_NUMBERS = ("rel", "up", "side", "rank", "left", "right", "kids", "edge")
PAIR_NUMBERS = ("path", "d_top", "h_top", "gap", "h_gap", "between", "faces", "higher")
NUMBERS = (*(f"{end}_{name}" for end in "dh" for name in WORD_NUMBERS), *PAIR_NUMBERS)
"""Of the dependent and of the head:

    rel up       its relation, and that of its source head
    side rank    its side of that head; whether siblings of its relation precede it, follow it
    left right   the relations of its outermost dependents
    kids edge    its dependents' relations; whether its subtree starts, ends the sentence

Of the two together:

    path         steps up from the dependent to their common ancestor, and down to the head
    d_top h_top  the relations of that ancestor's children on the two ways
    gap h_gap    words between their subtrees; between the head and the dependent's subtree
    between      words between them that are dependents of that ancestor, punctuation apart
    faces        whether the head's subtree ends on the dependent's side where its parent's does
    higher       words between them that lie higher than the head
"""


class Guide:
    """Arrays have a row for the root and for each word."""

    def __init__(self, source: Sentence) -> None:
        size = len(source) + 1
        self.heads = heads = np.array([0, *source.heads])
        words = np.arange(size)
        labels = ["<root>", *(deprel or "" for deprel in source.deprels)]
        first, last = Forest([source.heads]).extents()
        self._first, self._last = np.r_[0, first + 1], np.r_[size - 1, last + 1]
        self._rel = _numbered(labels)

        dependents = dependents_of(source)
        rank = np.zeros(size, np.int32)
        alike = Counter(zip(heads[1:].tolist(), labels[1:], strict=True))
        seen: Counter[tuple[int, str]] = Counter()
        for word, head in enumerate(heads[1:].tolist(), 1):
            seen[kind := (head, labels[word])] += 1
            rank[word] = 2 * (seen[kind] > 1) + (seen[kind] < alike[kind])
        left = [labels[d[0]] if d and d[0] < word else "" for word, d in enumerate(dependents)]
        right = [labels[d[-1]] if d and d[-1] > word else "" for word, d in enumerate(dependents)]
        kids = [" ".join(sorted({labels[d] for d in below})) for below in dependents]
        edge = 2 * (self._first == 1) + (self._last >= size - 2)
        cells = [
            self._rel,
            self._rel[heads],
            heads < words,
            rank,
            *map(_numbered, [left, right, kids]),
        ]
        self._cells = np.stack([*cells, edge], axis=1, dtype=np.int32, casting="unsafe")

        order = top_down(dependents)
        self._depth = np.zeros(size, np.intp)
        self._common = np.zeros((size, size), np.intp)
        """The lowest common ancestor of two words."""
        self._line = np.zeros((size, size + 1), np.intp)
        """A word's ancestor at each depth, down to itself; then the root."""
        for word in order:
            self._depth[word] = self._depth[heads[word]] + 1
            self._line[word] = self._line[heads[word]]
            self._line[word, self._depth[word]] = word
        for word in order:
            below = self._line[:, self._depth[word]] == word
            self._common[word] = np.where(below, word, self._common[heads[word]])
        content = np.r_[False, [any(map(str.isalnum, word)) for word in source.words]]
        self._children = ((heads == words[:, None]) & content).cumsum(axis=1)
        self._higher = (self._depth < self._depth[:, None]).cumsum(axis=1)

    def numbers(self, heads: Numbers, words: Numbers) -> NDArray[np.int32]:
        """[arcs, NUMBERS], for the arcs from `heads` to `words`."""
        first, last, depth = self._first, self._last, self._depth
        common = self._common[heads, words]
        up, down = depth[words] - depth[common], depth[heads] - depth[common]
        after = heads < words
        low, high = np.minimum(heads, words), np.maximum(heads, words)
        parents = self.heads[heads]
        pair = [
            4 * np.minimum(up, 3) + np.minimum(down, 3),
            self._rel[self._line[words, depth[common] + 1]],
            self._rel[self._line[heads, depth[common] + 1]],
            np.where(after, first[words] - last[heads], first[heads] - last[words]).clip(0, 4),
            np.where(after, first[words] - heads, heads - last[words]).clip(0, 4),
            (self._children[common, high - 1] - self._children[common, low]).clip(0, 3),
            np.where(after, last[heads] == last[parents], first[heads] == first[parents]),
            (self._higher[heads, high - 1] - self._higher[heads, low]).clip(0, 2),
        ]
        columns = np.stack(pair, axis=1, dtype=np.int32, casting="unsafe")
        return np.hstack([self._cells[words], self._cells[heads], columns])


def _numbered(texts: Sequence[str]) -> NDArray[np.int32]:
    return (hash_strings(list(texts)) % np.uint64(2**31 - 1)).astype(np.int32)
