"""Templates with their weights: the trained part of every linear parser, and of the labeller."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from jufa.features.kernels.index import KeyIndex
from jufa.features.kernels.rows import RowSums
from jufa.features.slots import Slots
from jufa.learn.kernels.linear import Linear
from jufa.learn.weights import LinearWeights
from jufa.parsers.kernels.scorer import Scorer, keys_of
from jufa.parsers.kernels.words import Words
from jufa.state import State, require


class Model:
    def __init__(self, slots: Slots, templates: Sequence[str], weights: LinearWeights) -> None:
        self.templates = list(templates)
        self.table = slots.compile(templates)
        self.weights = weights

    @cached_property
    def linear(self) -> Linear:
        return self.weights.linear()

    def scorer(self, words: Words, *, dropout: int = 0, remember: bool = False) -> Scorer:
        return Scorer(self.table, self.linear, words, dropout, remember)

    def score_all(self, words: Words, slots: NDArray[np.int32]) -> NDArray[np.float32]:
        """[decisions, outputs]. With many outputs, rows left in int8 miss the cache far less."""
        return self._sums.sum(keys_of(self.table, words, slots))

    @cached_property
    def _sums(self) -> RowSums:
        index = KeyIndex(self.weights.keys)
        require(len(index) == len(self.weights.keys), "a key is repeated")
        return RowSums(index, np.pad(self.weights.table, ((0, 1), (0, 0))), self.weights.scale)

    def to_state(self) -> State:
        return State({"templates": self.templates}).with_parts(weights=self.weights.to_state())

    @classmethod
    def from_state(cls, state: State, slots: Slots, outputs: int) -> Self:
        weights = LinearWeights.from_state(state.part("weights"), outputs)
        return cls(slots, state.strings("templates"), weights)
