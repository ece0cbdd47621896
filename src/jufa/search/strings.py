"""Many strings in two arrays, so that an index opens without making any of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Self

import numpy as np
from numpy.typing import NDArray

from jufa.state import State, require


@dataclass(frozen=True)
class Strings:
    utf8: NDArray[np.uint8]
    edges: NDArray[np.int64]

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        encoded = [string.encode(errors="surrogatepass") for string in strings]
        edges = np.fromiter(accumulate(map(len, encoded), initial=0), np.int64)
        return cls(np.frombuffer(b"".join(encoded), np.uint8), edges)

    def __len__(self) -> int:
        return len(self.edges[1:])

    def __getitem__(self, number: int) -> str:
        start, end = self.edges[number : number + 2]
        try:
            text = self.utf8[start:end].tobytes().decode(errors="surrogatepass")
        except UnicodeDecodeError:
            require(False, "a text is not UTF-8")
        return text

    @cached_property
    def all(self) -> list[str]:
        return [self[number] for number in range(len(self))]

    def to_state(self) -> State:
        return State(arrays={"utf8": self.utf8, "edges": self.edges})

    @classmethod
    def from_state(cls, state: State) -> Self:
        utf8 = state.array("utf8", np.uint8, None)
        return cls(utf8, state.array("edges", np.int64, None, below=len(utf8) + 1))
