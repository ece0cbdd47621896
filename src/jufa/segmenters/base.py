"""What all segmenters share. An algorithm only scores the tags of units."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jufa.component import Component
from jufa.decode.chain import posterior, ranked_paths
from jufa.features.kernels.matcher import Matcher
from jufa.segmenters.kernels.cutter import Cutter
from jufa.segmenters.kernels.table import TableScorer
from jufa.segmenters.tagsets import GAP, JOIN, TagSet
from jufa.text import Column
from jufa.text.folding import Folding
from jufa.text.kernels.units import Scanner, Units

Scorer = TableScorer | Callable[[Units], NDArray[np.float32]]


class Lattice(NamedTuple):
    """The units of a text, and their masked tag scores."""

    symbols: NDArray[np.uint32]
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    edges: NDArray[np.uint8]
    scores: NDArray[np.float32]


def run_offsets(edges: NDArray[np.uint8]) -> NDArray[np.int64]:
    """Where each run of units without white space begins, with the number of units last."""
    return np.flatnonzero(edges & GAP).astype(np.int64)


class Segmenter(Component):
    task = "segmenter"

    def __init__(
        self, folding: Folding, tagset: TagSet, scorer: Scorer, transitions: NDArray[np.float32]
    ) -> None:
        self.folding, self.tagset, self.transitions = folding, tagset, transitions
        self.cutter = Cutter(Scanner(folding), scorer, tagset, transitions)

    @property
    def fills(self) -> tuple[Column, ...]:
        return ("words",)

    def cut(self, text: str, matcher: Matcher | None = None) -> list[str]:
        words: list[str] = self.cutter.cut(text, matcher)
        return words

    def lattice(self, text: str, matcher: Matcher | None = None) -> Lattice:
        units = self.cutter.units(text, matcher)
        symbols, starts, ends, edges = units.arrays()
        scores = self.cutter.scores(units) + self.tagset.masks(edges)
        return Lattice(symbols, starts, ends, edges, scores)

    def cut_probabilities(self, text: str, matcher: Matcher | None = None) -> NDArray[np.float32]:
        """[len(text) + 1]: the probability that a word begins or ends at each offset."""
        lattice = self.lattice(text, matcher)
        marginals, _ = posterior(lattice.scores, self.legal_transitions, run_offsets(lattice.edges))
        cuts = np.append(marginals[:, self.tagset.begins].sum(axis=1).clip(0, 1), np.float32(1))
        cuts[lattice.edges & JOIN > 0] = 0
        probabilities = np.zeros(len(text) + 1, np.float32)
        probabilities[lattice.starts], probabilities[lattice.ends] = cuts[:-1], cuts[1:]
        return probabilities

    def word_confidence(
        self, text: str, starts: list[int], ends: list[int], matcher: Matcher | None = None
    ) -> list[float]:
        """A word is as sure as the least sure decision at its edges or inside it."""
        cuts, edges = self.cut_probabilities(text, matcher).astype(float), np.array([starts, ends])
        at_edges = np.minimum(*cuts[edges])
        cuts[edges] = 0
        chances: list[float] = np.minimum(
            at_edges, 1 - np.maximum.reduceat(cuts, edges[0])
        ).tolist()
        return chances

    def ranked_cuts(
        self, text: str, matcher: Matcher | None = None
    ) -> Iterator[tuple[list[str], float]]:
        """Every segmentation with its probability, best first."""
        lattice = self.lattice(text, matcher)
        across_gap = (lattice.edges[:-1] & GAP > 0)[:, None, None]
        joined = lattice.edges[:-1] & JOIN > 0
        transitions = np.where(across_gap, np.float32(0), self.legal_transitions)
        for path, probability in ranked_paths(lattice.scores, transitions):
            begins = self.tagset.begins[path] & ~joined
            spans = zip(lattice.starts[begins], lattice.ends[np.roll(begins, -1)], strict=True)
            yield [text[start:end] for start, end in spans], probability

    @cached_property
    def legal_transitions(self) -> NDArray[np.float32]:
        """`transitions`, with the pairs of tags that cannot follow each other masked."""
        return self.transitions + self.tagset.transition_mask
