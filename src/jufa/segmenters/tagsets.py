"""Tags for a unit's place in its word (Xue 2003; six tags: Zhao et al. 2006)."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from jufa.decode.chain import FORBIDDEN
from jufa.errors import UsageError
from jufa.text.kernels.units import EDGES

CUT, JOIN, GAP = EDGES
M, E, B, S = range(4)


class TagSet:
    """Four tags are the pairs (cut before, cut after) in binary order; six add B2 and B3."""

    def __init__(self, size: int) -> None:
        if size not in (4, 6):
            raise UsageError(f"a segmenter has 4 or 6 tags, not {size}")
        self.labels = ("M", "E", "B", "S", "B2", "B3")[:size]
        self.begins = np.isin(self.labels, ["B", "S"])
        self.ends = np.isin(self.labels, ["E", "S"])
        self._by_depth = np.array([B, *range(4, size), M], np.int32)

    def __len__(self) -> int:
        return len(self.labels)

    def encode(self, cuts: NDArray[np.bool_]) -> NDArray[np.int32]:
        """The tag of each unit, given whether a word begins before each unit and at the end."""
        positions = np.arange(len(cuts) - 1)
        depth = positions - np.maximum.accumulate(positions * cuts[:-1])
        open_tags = self._by_depth[np.minimum(depth, len(self._by_depth) - 1)]
        return np.where(cuts[1:], np.where(depth, E, S), open_tags).astype(np.int32)

    @cached_property
    def transition_mask(self) -> NDArray[np.float32]:
        """[tags, tags]: 0 for the pairs that can follow each other."""
        legal = np.outer(self.ends, self.begins)
        legal[self._by_depth, E] = legal[self._by_depth, [*self._by_depth[1:], M]] = True
        return _mask(legal)

    def for_viterbi(self, transitions: NDArray[np.float32]) -> NDArray[np.float32]:
        """Four tags decode as a second-order chain of cuts, which has only the 8 legal moves."""
        if len(self) == 4:
            return transitions[self.transition_mask == 0].reshape(4, 2)
        return transitions + self.transition_mask

    @cached_property
    def edge_masks(self) -> NDArray[np.float32]:
        """[edge before, edge after, tags]: 0 for the tags that a unit can take between them."""
        edges = np.arange(2 * GAP)[:, None]
        cut = edges & (CUT | GAP) > 0
        join = ~cut & (edges & JOIN > 0)
        before, after = (~(cut & ~side | join & side) for side in (self.begins, self.ends))
        return _mask(before[:, None] & after[None, :])

    def masks(self, edges: NDArray[np.uint8]) -> NDArray[np.float32]:
        """[units, tags], from the edges around them."""
        return self.edge_masks[edges[:-1], edges[1:]]


def _mask(allowed: NDArray[np.bool_]) -> NDArray[np.float32]:
    return np.where(allowed, 0, FORBIDDEN).astype(np.float32)
