"""One ordered map: on threads here, on `processes`, or on a Dask `cluster`."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from jufa.parallel.ordered import Item, Result, ordered_map

__all__ = ["Remote", "ordered_map"]


class Remote(Protocol):
    """Workers elsewhere, such as a `Cluster`. Naming this in its place does not import Dask."""

    def map(
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]: ...
