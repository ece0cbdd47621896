"""Memory-based learning (Nivre, Hall and Nilsson 2004): the seven nearest stored choices vote.

Nearness is the overlap in templates, each weighted by how much it tells about the action.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from jufa.component import Training
from jufa.features.kernels.index import KeyIndex
from jufa.parsers.classifiers.base import Classifier, Lessons
from jufa.parsers.kernels.greedy import MemoryPolicy
from jufa.parsers.kernels.stack import ACTIONS
from jufa.parsers.kernels.words import Words
from jufa.parsers.stack import ATOMIC_TEMPLATES, SLOTS
from jufa.state import State, require

TEMPLATES = ["s0.upos b0.upos", *ATOMIC_TEMPLATES]
MAX_WEIGHT = 1000


class Memory(Classifier):
    """The arrays are those of `MemoryPolicy`, with `keys` for its index."""

    arrays: dict[str, NDArray[Any]]

    def __init__(
        self,
        templates: Sequence[str],
        keys: NDArray[np.uint64],
        cases: NDArray[np.int32],
        actions: NDArray[np.uint8],
        weights: NDArray[np.int32],
    ) -> None:
        self.templates = list(templates)
        self.table = SLOTS.compile(templates)
        self.index = KeyIndex(keys)
        self.starts = np.searchsorted(cases[:, 0], np.arange(len(keys) + 2)).astype(np.int32)
        self.arrays = {"cases": cases, "actions": actions, "weights": weights}

    @classmethod
    def train(cls, lessons: Lessons, training: Training) -> Self:
        keys, actions = lessons.examples(TEMPLATES)
        index = KeyIndex()
        cases = index.add_all(keys)
        gains = np.array([_gain_ratio(column, actions) for column in cases.T])
        weights = MAX_WEIGHT * np.sqrt(gains / (gains.max() or 1))
        order = np.argsort(cases[:, 0], kind="stable")
        kept = cases[order], actions[order].astype(np.uint8), weights.astype(np.int32)
        return cls(TEMPLATES, index.keys, *kept)

    def policy(self, words: Words) -> MemoryPolicy:
        return MemoryPolicy(self.table, words, self.index, starts=self.starts, **self.arrays)

    def to_state(self) -> State:
        return State({"templates": self.templates}, {"keys": self.index.keys, **self.arrays})

    @classmethod
    def from_state(cls, state: State) -> Self:
        templates = state.strings("templates")
        width = SLOTS.compile(templates).size
        keys = state.array("keys", np.uint64, None)
        cases = state.array("cases", np.int32, None, width, below=len(keys))
        require(bool((np.diff(cases[:, 0]) >= 0).all()), "the stored cases are out of order")
        actions = state.array("actions", np.uint8, len(cases), below=ACTIONS)
        weights = state.array("weights", np.int32, width, below=MAX_WEIGHT + 1)
        return cls(templates, keys, cases, actions, weights)


def _gain_ratio(values: NDArray[np.int32], actions: NDArray[np.int32]) -> float:
    spread = _entropy(values)
    gain = spread + _entropy(actions) - _entropy(values * ACTIONS + actions)
    return max(gain, 0) / spread if spread else 0


def _entropy(values: NDArray[np.int32]) -> float:
    shares = np.unique(values, return_counts=True)[1] / max(len(values), 1)
    return float(-(shares * np.log(shares)).sum())
