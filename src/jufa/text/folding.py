"""Folding of script, width, case and digits. Features see folded text; users never do."""

from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from jufa.state import State

CODE_POINTS = 0x110000


def unicode_table(name: str) -> NDArray[Any]:
    """A table that the package build generated."""
    with np.load(Path(__file__).with_name("unicode.npz")) as tables:
        table: NDArray[Any] = tables[name]
    return table


class Folding:
    """A map of single characters. Each model keeps its own, so new Unicode data cannot alter it."""

    def __init__(self, pairs: NDArray[np.uint32]) -> None:
        self.pairs = pairs

    @staticmethod
    @cache
    def standard() -> "Folding":
        """Traditional to simplified, full to half width, upper to lower case, digits to 0."""
        return Folding(unicode_table("folded"))

    @cached_property
    def table(self) -> NDArray[np.uint32]:
        """Indexed by code point, for kernels. Characters past its end stay as they are."""
        table = np.arange(self.pairs[:, 0].max(initial=0) + 1, dtype=np.uint32)
        table[self.pairs[:, 0]] = self.pairs[:, 1]
        return table

    @cached_property
    def _translation(self) -> dict[int, int]:
        return dict(self.pairs.tolist())

    def __call__(self, text: str) -> str:
        return text.translate(self._translation)

    def to_state(self) -> State:
        return State(arrays={"pairs": self.pairs})

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(state.array("pairs", np.uint32, None, 2, below=CODE_POINTS))
