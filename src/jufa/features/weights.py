"""A row of weights for each feature key."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from jufa.features.kernels.index import KeyIndex
from jufa.features.kernels.rows import RowSums
from jufa.state import State, require


def int8_scale(peaks: NDArray[np.float32]) -> float:
    return float(peaks.max(initial=0)) / 127 or 1.0


def sparse_arrays(table: NDArray[np.int8]) -> dict[str, NDArray[Any]]:
    """A mostly zero table as a bit for each cell and the values that are not zero."""
    used = table != 0
    return {"used": np.packbits(used), "values": table[used]}


def dense_table(state: State, rows: int, width: int) -> NDArray[np.int8]:
    packed = state.array("used", np.uint8, (rows * width + 7) // 8)
    used = np.flatnonzero(np.unpackbits(packed, count=rows * width).view(bool))
    table = np.zeros(rows * width, np.int8)
    table[used] = state.array("values", np.int8, len(used))
    return table.reshape(rows, width)


@dataclass(frozen=True, eq=False)
class Weights:
    index: KeyIndex
    values: NDArray[Any]
    """[keys + 1, width], float32 or int8. The last row is for absent keys."""
    scale: float = 1.0
    """What an int8 value of 1 stands for."""

    @classmethod
    def of(cls, keys: NDArray[np.uint64], rows: NDArray[Any]) -> Self:
        """Float weights from a row for each key; the rows of a repeated key add up."""
        index = KeyIndex(keys)
        values = np.zeros((len(index) + 1, rows.shape[1]), np.float32)
        if len(index) == len(keys):
            values[:-1] = rows
        else:
            np.add.at(values, index.find_all(keys), rows)
        return cls(index, values)

    @property
    def keys(self) -> NDArray[np.uint64]:
        keys: NDArray[np.uint64] = self.index.keys
        return keys

    @property
    def rows(self) -> NDArray[np.float32]:
        """[keys, width] as plain numbers."""
        return np.multiply(self.values[:-1], self.scale, dtype=np.float32)

    @cached_property
    def sums(self) -> RowSums:
        return RowSums(self.index, self.values, self.scale)

    def sum(self, keys: NDArray[np.uint64]) -> NDArray[np.float32]:
        """[positions, width] from keys [positions, features]."""
        scores: NDArray[np.float32] = self.sums.sum(np.ascontiguousarray(keys))
        return scores

    def __add__(self, other: "Weights") -> Self:
        return self.of(np.concatenate([self.keys, other.keys]), np.vstack([self.rows, other.rows]))

    @property
    def peaks(self) -> NDArray[np.float32]:
        """The size of each key's largest weight."""
        return np.multiply(np.abs(self.values[:-1]).max(axis=1), self.scale, dtype=np.float32)

    def compacted(self, threshold: float = 0.0) -> Self:
        """In int8, without the keys whose weights all lie within `threshold` of zero."""
        peaks = self.peaks
        scale = int8_scale(peaks)
        return self.quantised(np.flatnonzero(peaks > max(threshold, scale / 2)), scale)

    def quantised(self, rows: NDArray[np.intp], scale: float) -> Self:
        """These rows alone, in this order, in int8."""
        values = np.rint(self.values[np.append(rows, -1)] * (self.scale / scale)).astype(np.int8)
        return type(self)(KeyIndex(self.keys[rows]), values, scale)

    def to_state(self) -> State:
        arrays = {"keys": self.keys, "values": self.values}
        if self.values.dtype == np.int8 and np.count_nonzero(self.values) < self.values.size / 2:
            arrays = {"keys": self.keys, **sparse_arrays(self.values)}
        return State({"scale": self.scale}, arrays)

    @classmethod
    def from_state(cls, state: State, width: int) -> Self:
        index = KeyIndex(state.array("keys", np.uint64, None))
        values: NDArray[Any]
        if "used" in state.arrays:
            values = dense_table(state, len(index) + 1, width)
        else:
            exact = getattr(state.arrays.get("values"), "dtype", None) == np.float32
            values = state.array("values", np.float32 if exact else np.int8, len(index) + 1, width)
        scale = state.setting("scale", float)
        require(0 < scale < 1e6, "a scale is out of range")
        return cls(index, values, scale)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.index, self.values, self.scale)
