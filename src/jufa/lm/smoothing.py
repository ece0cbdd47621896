"""Four ways to share probability between a context's own counts and the next shorter context.

Each gives P(w | h) = kept(h, w) / total(h) + left(h) * P(w | h without its first word), where
left(h) is what the kept counts leave of the total. See Chen and Goodman (1998).
"""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from jufa.lm.ngrams import Numbers

Weights = NDArray[np.float64]
FIXED_DISCOUNTS = (0.5, 1.0, 1.5)


@dataclass
class MaximumLikelihood:
    """Relative frequency. Only a context that was never seen falls back on a shorter one."""

    name: ClassVar[str] = "maximum-likelihood"

    def lower_counts(self, counts: Numbers, longer_suffixes: Numbers) -> Numbers:
        """What stands for the counts below the top order.

        `longer_suffixes` has, for each n-gram of the next order, its row among these.
        """
        return counts

    def kept(self, counts: Numbers) -> Weights:
        """Called once for each order, from the lowest."""
        return counts.astype(np.float64)

    def totals(self, sums: Weights, contexts: Numbers, counts: Numbers, vocabulary: int) -> Weights:
        """[contexts], from the sum of each one's counts."""
        return sums


@dataclass
class AddK(MaximumLikelihood):
    """Every word gets k more counts. Shorter contexts are uniform, so backing off is exact."""

    name: ClassVar[str] = "add-k"
    k: float = 1.0

    def lower_counts(self, counts: Numbers, longer_suffixes: Numbers) -> Numbers:
        return np.zeros_like(counts)

    def totals(self, sums: Weights, contexts: Numbers, counts: Numbers, vocabulary: int) -> Weights:
        return sums + self.k * vocabulary


@dataclass
class WittenBell(MaximumLikelihood):
    """The shorter context gets a count for each distinct word seen after this one."""

    name: ClassVar[str] = "witten-bell"

    def totals(self, sums: Weights, contexts: Numbers, counts: Numbers, vocabulary: int) -> Weights:
        return sums + np.bincount(contexts, counts > 0, len(sums))


@dataclass
class KneserNey(MaximumLikelihood):
    """Interpolated and modified, as in Heafield, Pouzyrevsky, Clark and Koehn (2013)."""

    name: ClassVar[str] = "kneser-ney"
    discounts: list[list[float]] = field(default_factory=list)
    """For each order, what is taken from counts of one, two, and three or more."""
    fixed_discounts: list[int] = field(default_factory=list)
    """The orders whose counts were too few to estimate them."""

    def lower_counts(self, counts: Numbers, longer_suffixes: Numbers) -> Numbers:
        return np.bincount(longer_suffixes, minlength=len(counts)).astype(np.int32)

    def kept(self, counts: Numbers) -> Weights:
        capped = np.minimum(counts, 5, dtype=np.intp)
        having = np.bincount(capped, minlength=5).tolist()
        found = []
        if all(having[1:4]):
            scale = having[1] / (having[1] + 2 * having[2])
            found = [c - (c + 1) * scale * having[c + 1] / having[c] for c in (1, 2, 3)]
        if min(found, default=0) <= 0:
            found = list(FIXED_DISCOUNTS)
            if len(counts):
                self.fixed_discounts.append(len(self.discounts) + 1)
        self.discounts.append(found)
        kept = np.array([0, *found]).take(capped, mode="clip")
        return np.subtract(counts, kept, out=kept)


SMOOTHINGS = {kind.name: kind for kind in (KneserNey, WittenBell, AddK, MaximumLikelihood)}
