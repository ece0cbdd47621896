"""Exact decoders of single-rooted dependency trees, and their arc marginals.

`arcs[h, d]` scores the arc from head h to word d, in an [n + 1, n + 1] array where 0 is the root
and -inf forbids an arc. Column 0 and the diagonal are ignored. A tree is int32 [n + 1]: cell d
holds the head of word d, and cell 0 is 0. Marginals have the shape of `arcs`.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jufa.decode.kernels.inside_outside import arc_marginals
from jufa.decode.kernels.projective import ArrayParts, Chart, Parts
from jufa.decode.kernels.spanning import Graph
from jufa.decode.kernels.transitions import OPEN_HEADS
from jufa.errors import DataError

Heads = NDArray[np.int32]
Scores = NDArray[np.float64]

FREE, NOT_ROOT = OPEN_HEADS
MAX_WORDS = 1000
SCORE_RANGE = 25.0


class NoTreeError(DataError):
    """Every tree holds a forbidden part."""


def eisner(arcs: ArrayLike, parts: Parts | None = None) -> Heads:
    """The best projective tree (Eisner 1996), also counting `parts`, a compiled scorer."""
    heads: Heads = _found(Chart(_checked(arcs), parts or Parts()).best_tree())
    return heads


def second_order_eisner(
    arcs: ArrayLike,
    siblings: ArrayLike,
    stops: ArrayLike = 0.0,
    grandchildren: ArrayLike | None = None,
) -> Heads:
    """As `eisner`, with the larger parts in arrays that broadcast to these shapes (m is n + 1).

    siblings[h, s, d]       [m, m, m]  d is the next dependent of h outward from s; s is h at first
    stops[h, s, side]       [m, m, 2]  s ends the left (0) or right (1) of h; s is h if it is empty
    grandchildren[g, h, d]  [m, m, m]  g heads h, and h heads d

    The root has no left side.
    """
    arcs = _checked(arcs)
    size = len(arcs)

    def filled(scores: ArrayLike, last: int) -> Scores:
        return np.ascontiguousarray(np.broadcast_to(scores, (size, size, last)), np.float64)

    grand = None if grandchildren is None else filled(grandchildren, size)
    return eisner(arcs, ArrayParts(filled(siblings, size), filled(stops, 2), grand))


def eisner_marginals(arcs: ArrayLike) -> Scores:
    """The probability of each arc, when that of a projective tree goes with exp(score)."""
    marginals: Scores = _found(arc_marginals(_checked(arcs)))
    return marginals


def spanning_tree(arcs: ArrayLike) -> Heads:
    """The best tree, crossing arcs allowed (McDonald, Pereira, Ribarov and Hajič 2005)."""
    heads: Heads = _found(Graph(_checked(arcs)).best_tree())
    return heads


def spanning_marginals(arcs: ArrayLike) -> Scores:
    """As `eisner_marginals`, over all trees, by the matrix-tree theorem (Koo et al. 2007).

    To keep the matrix invertible, an allowed arc counts as no more than SCORE_RANGE below the best
    arc into its word.
    """
    arcs = _checked(arcs)
    scores = arcs[:, 1:]
    allowed = scores > -np.inf
    if np.count_nonzero(allowed) < len(scores[0]) ** 2:
        spanning_tree(arcs)  # Rounding can hide a singular matrix, but not from this.
    best = scores[1:].max(axis=0)
    scores = scores - np.where(best > -np.inf, best, scores[0])
    scores[0] -= scores[0].max()
    weights = np.exp(np.maximum(scores, -SCORE_RANGE)) * allowed
    laplacian = np.diag(weights[1:].sum(axis=0)) - weights[1:]
    laplacian[0] = weights[0]
    inverse = np.linalg.inv(laplacian)
    marginals = np.zeros_like(arcs)
    marginals[0, 1:] = weights[0] * inverse[:, 0]
    inverse[:, 0] = 0
    marginals[1:, 1:] = weights[1:] * (inverse.diagonal() - inverse.T)
    return marginals.clip(0, 1)


def mask_fixed(arcs: ArrayLike, fixed: Heads | None, penalty: float = np.inf) -> Scores:
    """`arcs`, less `penalty` where they contradict `fixed`, a tree that may hold FREE or NOT_ROOT.

    With a large finite penalty, a projective decoder keeps as many fixed arcs as it can.
    """
    scores = np.asarray(arcs, np.float64)
    if fixed is None:
        return scores
    heads = np.arange(len(scores))[:, None]
    wrong = np.where(fixed >= 0, heads != fixed, (fixed == NOT_ROOT) & (heads == 0))
    return np.where(wrong, scores - penalty, scores)


def _checked(arcs: ArrayLike) -> Scores:
    scores = np.array(arcs, np.float64, order="C")
    if scores.ndim != 2 or not 2 <= len(scores) == scores.shape[1] <= MAX_WORDS + 1:
        raise ValueError(f"arc scores must be a square, for the root and 1 to {MAX_WORDS} words")
    np.fill_diagonal(scores, -np.inf)
    scores[:, 0] = -np.inf
    if not scores.max() < np.inf:
        raise ValueError("arc scores must be finite or -inf")
    return scores


def _found(result: Any) -> Any:
    if result is None:
        raise NoTreeError("no tree can be built from the allowed arcs; allow more of them")
    return result
