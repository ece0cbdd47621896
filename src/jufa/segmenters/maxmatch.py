"""Forward maximum matching, the baseline of the SIGHAN bakeoffs."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import NDArray

from jufa.component import Training
from jufa.decode.chain import FORBIDDEN
from jufa.features.kernels.matcher import Matcher
from jufa.formats.word_lists import Entry
from jufa.segmenters.base import Segmenter, run_offsets
from jufa.segmenters.tagsets import CUT, GAP, JOIN, TagSet
from jufa.state import State
from jufa.text import Sentence
from jufa.text.folding import CODE_POINTS, Folding
from jufa.text.kernels.units import Scanner, Units

TAGSET = TagSet(4)


class MaxMatchSegmenter(Segmenter):
    """From left to right, takes the longest known word, or else one unit."""

    algorithm = "maxmatch"

    def __init__(self, folding: Folding, vocabulary: NDArray[np.uint32]) -> None:
        """`vocabulary` holds the symbols of each word, with a space between words."""
        self.vocabulary, matcher = vocabulary, Matcher()
        for word in _spelt(vocabulary).split():
            matcher.add(word)
        super().__init__(folding, TAGSET, partial(_scores, matcher), np.zeros((4, 4), np.float32))

    @classmethod
    def train(
        cls, sentences: Sequence[Sentence], training: Training, *, words: Iterable[Entry] = ()
    ) -> Self:
        """Knows the words of the sentences, and `words`."""
        known = {word for sentence in sentences for word in sentence.words}
        known |= {entry.word for entry in words if entry.frequency != 0}
        folding = Folding.standard()
        symbols, _, _, edges = Scanner(folding).scan(" ".join(sorted(known))).arrays()
        return cls(folding, np.insert(symbols, run_offsets(edges), ord(" ")))

    def to_state(self) -> State:
        state = State(arrays={"vocabulary": self.vocabulary})
        return state.with_parts(folding=self.folding.to_state())

    @classmethod
    def from_state(cls, state: State) -> Self:
        vocabulary = state.array("vocabulary", np.uint32, None, below=CODE_POINTS)
        return cls(Folding.from_state(state.part("folding")), vocabulary)


def _spelt(symbols: NDArray[np.uint32]) -> str:
    return symbols.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


def _scores(matcher: Matcher, units: Units) -> NDArray[np.float32]:
    """Allows one tag for each unit. No match may cross a forced cut."""
    symbols, _, _, edges = units.arrays()
    stretch = np.cumsum(edges & (CUT | GAP) > 0).tolist()
    reach = list(range(1, len(symbols) + 1))
    for start, end, _ in matcher.find_all(_spelt(symbols)):  # shortest first
        if stretch[start] == stretch[end - 1]:
            reach[start] = end
    cuts, at = np.ones(len(edges), bool), 0
    while at < len(symbols):
        cuts[at + 1 : reach[at]] = False
        at = reach[at]
    cuts[edges == JOIN] = False
    chosen = TAGSET.encode(cuts)[:, None] == np.arange(len(TAGSET))
    return np.where(chosen, 0, FORBIDDEN).astype(np.float32)
