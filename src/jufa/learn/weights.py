"""The stored form of a linear model: pruned, quantised, and still able to learn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from jufa.features.kernels.index import KeyIndex
from jufa.features.weights import dense_table, int8_scale, sparse_arrays
from jufa.learn.kernels.linear import Linear
from jufa.state import State, require


@dataclass(frozen=True)
class LinearWeights:
    """Feature `keys[i]` has the weights `table[i] * scale`, one for each output.

    Unlike a CRF's `jufa.features.weights.Weights` it holds no index, which `linear` builds.
    """

    keys: NDArray[np.uint64]
    table: NDArray[np.int8]
    scale: float

    @classmethod
    def empty(cls, outputs: int) -> Self:
        return cls(np.zeros(0, np.uint64), np.zeros((0, outputs), np.int8), 1.0)

    @classmethod
    def of(cls, linear: Linear, limit: int) -> Self:
        """A trainer's averaged weights, cut to the `limit` strongest features."""
        return cls.quantised(linear.index.keys, linear.averaged(), limit)

    @classmethod
    def mean(cls, runs: Sequence[Self], limit: int) -> Self:
        """Runs in different orders make different mistakes, so their mean beats each of them."""
        index = KeyIndex()
        rows = [index.add_all(run.keys) for run in runs]
        weights = np.zeros((len(index), runs[0].table.shape[1]), np.float32)
        for run, places in zip(runs, rows, strict=True):
            weights[places] += run.table * np.float32(run.scale / len(runs))
        return cls.quantised(index.keys, weights, limit)

    @classmethod
    def quantised(cls, keys: NDArray[np.uint64], weights: NDArray[np.float32], limit: int) -> Self:
        strength = np.abs(weights).max(axis=1)
        scale = int8_scale(strength)
        # Strong features tend to be frequent, so this order also keeps the busy rows together.
        kept = np.argsort(-strength, kind="stable")[: min(limit, (strength > scale / 2).sum())]
        return cls(keys[kept], np.rint(weights[kept] / scale).astype(np.int8), scale)

    def linear(self, *, outputs: int = 0, rate: float = 0.0) -> Linear:
        """A model to run or to train further, widened with zeros to `outputs`."""
        table = np.pad(self.table, ((0, 0), (0, max(0, outputs - self.table.shape[1]))))
        return Linear(self.keys, table * np.float32(self.scale), rate)

    def to_state(self) -> State:
        return State({"scale": self.scale}, {"keys": self.keys, **sparse_arrays(self.table)})

    @classmethod
    def from_state(cls, state: State, outputs: int) -> Self:
        keys = state.array("keys", np.uint64, None)
        table = dense_table(state, len(keys), outputs)
        scale = state.setting("scale", float)
        require(0 < scale < 1e4, "a scale is out of range")
        return cls(keys, table, scale)


def dropout(random: np.random.Generator, share: float) -> int:
    """A fresh choice of features to hide, in the form that `Linear` takes."""
    return int(random.integers(1 << 55)) << 8 | round(share * 256) if share else 0
