"""Grouping more records by key than memory holds."""

from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

Records = NDArray[Any]
PARTS = 256
_PART_STARTS = np.arange(PARTS, dtype=np.uint64) << np.uint64(56)


class Spill:
    """Runs of records on disk, each in the order of its `key`, an evenly spread uint64."""

    def __init__(self, file: IO[bytes], dtype: np.dtype[Any]) -> None:
        self._file = file
        self._dtype = dtype
        self._edges: list[NDArray[np.intp]] = []
        """For each run, the byte where each part starts, and where the last ends."""

    def add(self, run: Records) -> None:
        starts = np.append(np.searchsorted(run["key"], _PART_STARTS), len(run))
        self._edges.append(self._file.tell() + starts * self._dtype.itemsize)
        self._file.write(run.tobytes())

    def parts(self) -> Iterator[Records]:
        """All records, in parts that no key spans."""
        for part in range(PARTS):
            data = bytearray()
            for edges in self._edges:
                self._file.seek(edges[part])
                data += self._file.read(edges[part + 1] - edges[part])
            if data:
                yield np.frombuffer(data, self._dtype)
