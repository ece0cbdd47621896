"""Words that a large corpus tags one way only. They are half of a text, and need no scoring."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jufa.features.kernels.index import KeyIndex
from jufa.learn.problem import UNKNOWN
from jufa.state import State, require

MIN_COUNT = 10
MIN_SHARE = 0.98
LEAD = 8.0
"""What a settled label gains, in log-probability, where every label is scored."""


@dataclass(frozen=True, eq=False)
class SettledWords:
    index: KeyIndex = field(default_factory=KeyIndex)
    """Folded words."""
    labels: NDArray[np.int32] = field(default_factory=lambda: np.full(1, UNKNOWN, np.int32))
    """[words + 1]: the last, for all other words, is `UNKNOWN`."""

    @classmethod
    def of(cls, keys: NDArray[np.uint64], labels: NDArray[np.int32]) -> Self:
        """From the key and the label of each word in a corpus."""
        totals = Counter(keys.tolist())
        settled = {
            key: label
            for (key, label), count in Counter(
                zip(keys.tolist(), labels.tolist(), strict=True)
            ).most_common()
            if count >= max(MIN_COUNT, MIN_SHARE * totals[key])
        }
        return cls._of_arrays(list(settled), list(settled.values()))

    @classmethod
    def _of_arrays(cls, keys: ArrayLike, labels: ArrayLike) -> Self:
        return cls(KeyIndex(keys), np.append(labels, UNKNOWN).astype(np.int32))

    def __call__(self, keys: NDArray[np.uint64]) -> NDArray[np.int32]:
        """The label of each word, or `UNKNOWN`."""
        return self.labels[self.index.find_all(keys)]

    def without_contradicted(self, keys: NDArray[np.uint64], labels: NDArray[np.int32]) -> Self:
        """Leaves out each word that another corpus ever tags otherwise."""
        kept = ~np.isin(self.index.keys, keys[self(keys) != labels])
        return self._of_arrays(self.index.keys[kept], self.labels[:-1][kept])

    def to_state(self) -> State:
        return State(arrays={"keys": self.index.keys, "labels": self.labels})

    @classmethod
    def from_state(cls, state: State, labels: int) -> Self:
        index = KeyIndex(state.array("keys", np.uint64, None))
        chosen = state.array("labels", np.int32, len(index) + 1)
        require(UNKNOWN <= chosen.min() <= chosen.max() < labels, "a word has an unknown label")
        return cls(index, chosen)
