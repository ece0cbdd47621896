"""Refuse a run that would not fit in memory, before the memory is asked for."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jufa.errors import DataError
from jufa.memory import available_memory

INDEX_BYTES = 24
"""What a `KeyIndex` takes for each key."""
MARGIN = 0.9
"""The share of the free memory that a suggested threshold may fill, as that figure moves."""


def require_room(needed: int, remedy: str) -> None:
    if needed > (free := available_memory()):
        raise _refusal(needed, free, remedy)


def require_room_for_weights(
    tables: Sequence[tuple[NDArray[np.int64], int]], scratch: int, copies: int
) -> None:
    """`tables` holds each kind of feature's counts, and its number of float32 weights."""

    def needed(min_count: int) -> int:
        return scratch + sum(
            (INDEX_BYTES + 4 * copies * width) * int(np.sum(counts >= min_count))
            for counts, width in tables
        )

    if needed(1) <= (free := available_memory()):
        return
    for count in np.unique(np.concatenate([counts for counts, _ in tables])).tolist():
        if needed(count) <= MARGIN * free:
            remedy = f"a frequency threshold of {count} (-f {count}) would fit"
            raise _refusal(needed(1), free, remedy)
    raise _refusal(needed(1), free, "use fewer labels, fewer threads or shorter sentences")


def _refusal(needed: int, free: int, remedy: str) -> DataError:
    problem = f"training needs about {needed / 1e6:,.0f} MB, but {free / 1e6:,.0f} MB is free"
    return DataError(f"{problem}; {remedy}")
