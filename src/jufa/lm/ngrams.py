"""A back-off model's n-grams, as a trie in two arrays that are scored just as they are stored."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from jufa.lm.kernels.trie import Trie
from jufa.lm.packing import pack, unpack
from jufa.state import State, require

Numbers = NDArray[np.int32]
IMPOSSIBLE = -99.0
"""ARPA's log10 of zero."""
PACKED_STEP = 1 / 20
HIGHEST_ORDER = 100
"""Of a model from another tool."""


class Ngrams:
    """Node 0 is the empty context, and word w alone is node w + 1.

    Each order follows the one below, sorted by context and then by last word. The nodes below the
    top order are contexts: the children of node i are the nodes `starts[i]` to `starts[i + 1]`.
    """

    def __init__(self, order: int, nodes: Numbers, contexts: Numbers) -> None:
        """[nodes, 2] and [contexts + 1, 2]. A row is a number and the bits of a float32."""
        self.order, self.nodes, self.contexts = order, nodes, contexts
        self.words = nodes[:, 0]
        """The last word, or -1 for node 0."""
        self.scores = nodes[:, 1].view(np.float32)
        """log10 P(last word | the others)."""
        self.starts = contexts[:, 0]
        self.backoffs = contexts[:-1, 1].view(np.float32)
        """log10 of the weight of the next shorter context."""
        self.trie = Trie(order, nodes, contexts)

    @classmethod
    def unscored(cls, parents: Sequence[Numbers], words: Sequence[Numbers]) -> Self:
        """From each order's n-grams in turn, sorted, as their context's node and last word."""
        size = 1 + sum(map(len, words))
        nodes, contexts = (
            np.zeros((size, 2), np.int32),
            np.ones((size - len(words[-1]) + 1, 2), np.int32),
        )
        np.concatenate([[-1], *words], out=nodes[:, 0])
        contexts[:, 1], starts, first = 0, contexts[:, 0], 0
        for level, size in zip(parents, [1, *map(len, words)], strict=False):
            starts[first + 1 : first + 1 + size] = np.bincount(level - first, minlength=size)
            first += size
        np.cumsum(starts, out=starts)
        return cls(len(words), nodes, contexts)

    @classmethod
    def covering(
        cls, tables: Sequence[Numbers], vocabulary: int
    ) -> tuple[Self, list[NDArray[np.int64]]]:
        """An unscored trie of every word, these n-grams and their contexts, and each row's node.

        `tables[n - 1]` is [rows, n] words.
        """
        nodes = [table[:, 0].astype(np.int64) + 1 for table in tables]
        parents, words = [np.zeros(vocabulary, np.int32)], [np.arange(vocabulary, dtype=np.int32)]
        first = 1 + vocabulary
        for k in range(1, len(tables)):
            keys = [n << 32 | table[:, k] for n, table in zip(nodes[k:], tables[k:], strict=True)]
            distinct, rows = np.unique(np.concatenate(keys), return_inverse=True)
            nodes[k:] = np.split(
                first + rows, np.cumsum([len(part) for part in keys[:-1]], dtype=int)
            )
            parents.append((distinct >> 32).astype(np.int32))
            words.append(distinct.astype(np.int32))
            first += len(distinct)
        return cls.unscored(parents, words), nodes

    @cached_property
    def levels(self) -> list[slice]:
        """The nodes of each order."""
        bounds = [1]
        for _ in range(self.order):
            bounds.append(int(self.starts[bounds[-1]]))
        return [slice(*pair) for pair in pairwise(bounds)]

    @cached_property
    def suffixes(self) -> Numbers:
        """[contexts]: the node that each backs off to."""
        return self.trie.link()

    @property
    def stepper(self) -> Trie:
        """The trie, ready to go from state to state."""
        _ = self.suffixes
        return self.trie

    def parents(self) -> Numbers:
        """[nodes]: the context of each."""
        children = np.diff(self.starts)
        children[0] += 1  # Node 0 stands for its own.
        return np.repeat(np.arange(len(children), dtype=np.int32), children)

    def tables(self) -> list[Numbers]:
        """[n-grams, n] words for each order n."""
        parents, tables, first = self.parents(), [np.empty((1, 0), np.int32)], 0
        for level in self.levels:
            tables.append(np.column_stack([tables[-1][parents[level] - first], self.words[level]]))
            first = level.start
        return tables[1:]

    def backed_off(self, contexts: Numbers, words: Numbers) -> NDArray[np.float32]:
        """log10 P(word | the context without its first word)."""
        return self.stepper.advance_all(self.suffixes[contexts], words)[0]

    def to_state(self, packed: bool = False) -> State:
        """`packed` rounds the scores to 0.05 and compresses everything, to about a quarter."""
        if not packed:
            return State({"order": self.order}, {"nodes": self.nodes, "contexts": self.contexts})
        gaps = np.diff(self.words, prepend=np.int32(-1))
        eldest = self.starts[:-1][np.diff(self.starts) > 0]
        gaps[eldest] = self.words[eldest]
        return State({"order": self.order, "step": PACKED_STEP}).with_parts(
            gaps=pack(gaps),
            children=pack(np.diff(self.starts)),
            scores=pack(np.rint(self.scores / -PACKED_STEP)),
            backoffs=pack(np.rint(self.backoffs / -PACKED_STEP)),
        )

    @classmethod
    def from_state(cls, state: State, vocabulary: int) -> Self:
        state = _unpacked(state) if "step" in state.settings else state
        order = state.setting("order", int)
        nodes, contexts = (state.array(name, np.int32, None, 2) for name in ("nodes", "contexts"))
        require(1 <= order <= HIGHEST_ORDER, "its order is out of range")
        require(len(nodes) > 1 and len(contexts) > 1, "it has no n-grams")
        ngrams = cls(order, np.ascontiguousarray(nodes), np.ascontiguousarray(contexts))
        words, starts, backoffs = ngrams.words, ngrams.starts, ngrams.backoffs
        finite = np.isfinite(ngrams.scores).all() and np.isfinite(backoffs).all()
        require(bool(finite), "a probability is not finite")
        require(
            starts[:2].tolist() == [1, vocabulary + 1]
            and bool((starts[:-1] <= starts[1:]).all())
            and np.array_equal(words[: vocabulary + 1], np.arange(-1, vocabulary))
            and 0 <= words[1:].min() <= words.max() < vocabulary,
            "its n-grams are out of order",
        )
        first = 1
        for _ in range(order - 1):
            require((first := starts[first]) < len(starts), "its orders do not add up")
        require(first == len(backoffs) and starts[-1] == len(words), "its orders do not add up")
        return ngrams


def _unpacked(state: State) -> State:
    step = np.float32(-state.setting("step", float))
    gaps, children = unpack(state.part("gaps")), unpack(state.part("children"))
    require(
        children.min(initial=0) >= 0 and children.sum() == len(gaps) - 1, "its orders do not add up"
    )
    starts = np.cumsum(np.append(1, children), dtype=np.int32)
    sums = np.cumsum(gaps, dtype=np.int32)  # Overflow cancels out in the next line.
    words = np.append(np.int32(-1), sums[1:] - np.repeat(sums[starts[:-1] - 1], children))
    scores, backoffs = (unpack(state.part(name)) for name in ("scores", "backoffs"))
    require(len(scores) == len(words) and len(backoffs) == len(children), "a score is missing")

    def paired(numbers: Numbers, steps: Numbers) -> Numbers:
        return np.column_stack([numbers, (steps.astype(np.float32) * step).view(np.int32)])

    arrays = {"nodes": paired(words, scores), "contexts": paired(starts, np.append(backoffs, 0))}
    return State(state.settings, arrays)


def log10(probabilities: NDArray[np.float64]) -> NDArray[np.float32]:
    out = probabilities.astype(np.float32)
    with np.errstate(divide="ignore"):
        return np.maximum(np.log10(out, out=out), IMPOSSIBLE, out=out)
