"""The words that a segmenter finds likely enough to be worth a search."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import inf, log
from typing import NamedTuple

import numpy as np

from jufa.decode.chain import posterior, viterbi
from jufa.segmenters.base import Segmenter, run_offsets
from jufa.segmenters.tagsets import JOIN
from jufa.text.kernels.units import Units

LEAST_CHANCE = 0.005


class Span(NamedTuple):
    """A candidate word. The next one starts at `after`, which is past any white space."""

    start: int
    end: int
    after: int


Candidates = dict[Span, float]
"""The log-probability of each word, given that a word starts where it does."""


class Cuts:
    """A segmenter's posterior, as a Markov chain over the places between units."""

    def __init__(self, segmenter: Segmenter, units: Units) -> None:
        _, starts, ends, edges = units.arrays()
        tagset = segmenter.tagset
        scores = segmenter.cutter.scores(units) + tagset.masks(edges)
        transitions = segmenter.transitions + tagset.transition_mask
        marginals, _ = posterior(scores, transitions, run_offsets(edges))
        joined = edges & JOIN > 0  # Across white space, a join is not in the tags.
        before, after = tagset.begins & ~joined[:-1, None], tagset.ends & ~joined[1:, None]
        self.chances = (marginals * before).sum(axis=1)
        """[units]: the probability that a word starts with each."""
        self._best = before[
            np.arange(len(starts)), viterbi(scores, transitions, run_offsets(edges))
        ]
        self._single = (marginals * (before & after)).sum(axis=1).tolist()
        inside = (marginals * ~before).sum(axis=1) + 1e-12
        self._closing = ((marginals * (~before & after)).sum(axis=1) / inside).tolist()
        self._starts, self._ends = starts.tolist(), ends.tolist()

    def best_words(self) -> tuple[list[int], list[int]]:
        """The starts and the ends of the words that the segmenter would give alone."""
        firsts = np.flatnonzero(self._best).tolist()
        return [self._starts[i] for i in firsts], [self._ends[i - 1] for i in [*firsts[1:], 0]]

    def candidates(self, best: Sequence[Span]) -> Candidates:
        """The likely words of one sentence, which always include those of its `best` cut."""
        first, last = (bisect_left(self._starts, at) for at in (best[0].start, best[-1].after))
        found = dict.fromkeys(best, log(LEAST_CHANCE))
        chances: list[float] = self.chances[first:last].tolist()
        for unit, chance in enumerate(chances, first):
            still_open, end = chance, unit
            while still_open > LEAST_CHANCE and end < last:
                closed = self._single[end] if end == unit else still_open * self._closing[end]
                if closed > LEAST_CHANCE:
                    after = self._starts[end + 1] if end + 1 < last else best[-1].after
                    found[Span(self._starts[unit], self._ends[end], after)] = log(closed / chance)
                still_open, end = still_open - closed, end + 1
        return found


def spans_of(starts: Sequence[int], ends: Sequence[int]) -> list[Span]:
    return list(map(Span, starts, ends, [*starts[1:], ends[-1]]))


def covering_paths(candidates: Candidates) -> Iterator[list[Span]]:
    """The best path, then the best through each word that is on none so far. Dead ends drop out."""
    spans = sorted(candidates)
    first, last = spans[0].start, max(span.after for span in spans)
    to: dict[int, tuple[float, Span]] = {first: (0, spans[0])}
    onward: dict[int, tuple[float, Span]] = {last: (0, spans[0])}
    nowhere = -inf, spans[0]
    for span in spans:
        score = to.get(span.start, nowhere)[0] + candidates[span]
        to[span.after] = max(to.get(span.after, nowhere), (score, span))
    for span in reversed(spans):
        score = onward.get(span.after, nowhere)[0] + candidates[span]
        onward[span.start] = max(onward.get(span.start, nowhere), (score, span))
    through = np.array([
        to.get(s.start, nowhere)[0] + candidates[s] + onward.get(s.after, nowhere)[0] for s in spans
    ])  # fmt: skip
    covered: set[Span] = set()
    for index in np.argsort(-through, kind="stable")[: np.isfinite(through).sum()].tolist():
        if spans[index] not in covered:
            path = [spans[index]]
            while path[-1].start != first:
                path.append(to[path[-1].start][1])
            path.reverse()
            while path[-1].after != last:
                path.append(onward[path[-1].after][1])
            covered.update(path)
            yield path
