"""From phrase structure to dependencies, bottom up as a reader closes each phrase."""

from collections.abc import Iterable
from typing import NamedTuple

from jufa.errors import DataError, Place
from jufa.text import Sentence

MAX_DEPTH = 1000


class TooDeepError(DataError):
    """Nothing after it is read: such a file is not a treebank."""

    def __init__(self, problem: str = "", place: Place | None = None) -> None:
        limit = (
            f"brackets nest past the limit of {MAX_DEPTH:,} levels; close them, or split the tree"
        )
        super().__init__(problem or limit, place)


class Node(NamedTuple):
    """A finished word or phrase."""

    category: str
    role: str
    """What it does in its parent; empty if the file does not say."""
    head: int
    """Its main word, counted from 0."""


class TreeBuilder:
    def __init__(self, place: Place) -> None:
        self.place = place
        self._words: list[str] = []
        self._tags: list[str | None] = []
        self._arcs: dict[int, tuple[int, str]] = {}

    def word(self, text: str, tag: str, role: str = "") -> Node:
        self._words.append(text)
        self._tags.append(tag)
        return Node(tag, role, len(self._words) - 1)

    def attach(self, head: Node, children: Iterable[tuple[Node, str]]) -> None:
        """Put each child but the head under the head, with its relation."""
        for child, relation in children:
            if child is not head:
                self._arcs[child.head] = head.head + 1, relation

    def sentence(self) -> Sentence:
        arcs = [self._arcs.get(index, (0, "root")) for index in range(len(self._words))]
        heads, deprels = map(list, zip(*arcs, strict=True))
        return Sentence.from_words(
            self._words, xpos=self._tags, heads=heads, deprels=deprels, place=self.place
        )
