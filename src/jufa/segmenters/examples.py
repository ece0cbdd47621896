"""Segmented sentences, wholly or partly marked, as units with tags."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from jufa.decode.chain import posterior
from jufa.features.templates import offsets_of
from jufa.learn.problem import UNKNOWN
from jufa.segmenters.base import Segmenter, run_offsets
from jufa.segmenters.tagsets import CUT, JOIN, TagSet
from jufa.text import Sentence
from jufa.text.kernels.units import Scanner, Units

SURE = 0.9


class MarkedText:
    """Sentences end to end. Of the `partial` ones only the fixed words are known to be right."""

    def __init__(
        self, scanner: Scanner, sentences: Sequence[Sentence], partial: Sequence[Sentence] = ()
    ) -> None:
        everything = [sentence for sentence in chain(sentences, partial) if sentence.words]
        self.text = "\n".join(sentence.text for sentence in everything)
        self.complete = bool(sentences)
        """Whether some sentences are wholly marked."""
        self._scanner = scanner
        self.symbols, self.starts, _, self.edges = self.units.arrays()
        self.offsets = run_offsets(self.edges)
        firsts = offsets_of(s.ends[-1] - s.starts[0] + 1 for s in everything)[:-1]
        firsts -= np.array([s.starts[0] for s in everything], np.int64)
        shifts = np.repeat(firsts, np.array(list(map(len, everything)), np.int64))
        starts = np.fromiter(chain.from_iterable(s.starts for s in everything), np.int64) + shifts
        ends = np.fromiter(chain.from_iterable(s.ends for s in everything), np.int64) + shifts
        known = np.ones(len(starts), bool)
        marked = [i in s.fixed.get("words", ()) for s in partial for i in range(len(s))]
        known[len(known) - len(marked) :] = marked
        self.marks = self._marks(starts[known], ends[known])
        """`edges` with what the annotation says; where the two disagree, the text rules win."""

    @property
    def units(self) -> Units:
        """Scanned afresh, which is quick, rather than held twice all through training."""
        return self._scanner.scan(self.text)

    def _marks(self, starts: NDArray[np.int64], ends: NDArray[np.int64]) -> NDArray[np.uint8]:
        depth = np.zeros(len(self.text) + 2, np.int8)
        depth[starts] += 1
        depth[ends] -= 1
        by_offset = np.cumsum(depth, dtype=np.int8).view(np.uint8) * np.uint8(JOIN)
        by_offset[starts] = by_offset[ends] = CUT
        marks = np.append(by_offset[self.starts], np.uint8(CUT))
        return np.where(self.edges, self.edges, marks)

    def assume_sure_cuts(self, model: Segmenter) -> None:
        """Where the marks are silent, take what the model is sure of, given the marks.

        People mark long words, so marks alone would teach a model to join everything.
        """
        tagset, marks = model.tagset, self.marks[:-1]
        scores = model.cutter.scores(self.units) + tagset.masks(self.marks)
        found = posterior(scores, model.legal_transitions, self.offsets)
        cuts = found.marginals[:, tagset.begins].sum(axis=1)
        marks[(marks == 0) & (cuts > SURE)] = CUT
        marks[(marks == 0) & (cuts < 1 - SURE)] = JOIN

    def tags(self, tagset: TagSet) -> tuple[NDArray[np.int32], NDArray[np.bool_] | None]:
        """The gold tag of each unit and, if some are unknown, the tags that each may take."""
        gold = tagset.encode(self.marks & CUT > 0)
        if self.marks.all():
            return gold, None
        open_runs = np.logical_or.reduceat(self.marks[:-1] == 0, self.offsets[:-1])
        gold[np.repeat(open_runs, np.diff(self.offsets))] = UNKNOWN
        return gold, tagset.masks(self.marks) == 0

    def f_score(self, words: list[int]) -> float:
        """Word F of a segmentation of `text`, given as the start of each word."""
        gold = self.starts[self.marks[:-1] & CUT > 0].tolist()
        spans = [set(zip(starts, [*starts[1:], -1], strict=True)) for starts in (gold, words)]
        return 200 * len(spans[0] & spans[1]) / (len(gold) + len(words))
