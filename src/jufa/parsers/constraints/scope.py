"""What a rule's terms stand for in one sentence, for many arcs at a time."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jufa.text import Sentence
from jufa.text.folding import Folding

Numbers = NDArray[Any]
Term = Callable[["Scope"], Any]


class Texts(NamedTuple):
    """An array of strings, as the few that there are and which each cell holds."""

    values: Sequence[str]
    cells: Numbers

    def among(self, wanted: frozenset[str]) -> Numbers:
        return np.array([value in wanted for value in self.values])[self.cells]

    def spelt(self) -> Numbers:
        return np.array(self.values, object)[self.cells]


class Sheet:
    """A sentence's columns. Row 0 is the root, and row n + 1 stands for all past the end."""

    def __init__(self, sentence: Sentence) -> None:
        words = list(map(Folding.standard(), sentence.words))
        columns = {
            "text": words,
            "first": [word[:1] for word in words],
            "last": [word[-1:] for word in words],
            "upos": [tag or "" for tag in sentence.upos],
            "xpos": [tag or "" for tag in sentence.xpos],
        }
        self.columns = {name: ["ROOT", *cells, ""] for name, cells in columns.items()}
        self.lengths = np.array([0, *map(len, words), 0])
        self.end = len(words) + 1
        self._rows = np.arange(self.end + 1)
        self._members: dict[Term, Numbers] = {}

    def row(self, position: Numbers) -> Numbers:
        return self._rows.take(position, mode="clip")

    def members(self, word_class: Term) -> Numbers:
        """bool [n + 2]"""
        if word_class not in self._members:
            inside = (self._rows > 0) & (self._rows < self.end)
            self._members[word_class] = inside & word_class(Scope(self, word=self._rows))
        return self._members[word_class]

    def between(self, word_class: Term, one: Numbers, other: Numbers) -> Numbers:
        so_far = self.members(word_class).cumsum()
        first, last = self.row(np.minimum(one, other)), self.row(np.maximum(one, other) - 1)
        return np.maximum(so_far[last] - so_far[first], 0)

    def following(self, word_class: Term, position: Numbers) -> Numbers:
        found = np.append(np.flatnonzero(self.members(word_class)), self.end)
        return found[np.searchsorted(found[:-1], position, "right")]

    def preceding(self, word_class: Term, position: Numbers) -> Numbers:
        found = np.append(0, np.flatnonzero(self.members(word_class)))
        return found[np.searchsorted(found[1:], position)]


class Scope:
    """Values for the names in a rule. They broadcast, and a term is worked out only once."""

    def __init__(self, sheet: Sheet, **names: Numbers | Texts) -> None:
        self.sheet = sheet
        self.known: dict[str, Any] = names
