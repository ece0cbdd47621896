"""Heading each coordination by its first conjunct, as UD does, or by its last, as PMT does."""

from typing import Literal

from jufa.errors import UsageError
from jufa.text import Sentence
from jufa.text.tree import check_tree, dependents_of

CONJUNCTS = frozenset({"conj", "COO", "COS"})
_CLAUSAL = {"punct", "parataxis", "discourse", "PUN", "PUS", "IC", "IS"}
SHARED_BEFORE = _CLAUSAL | {"nsubj", "csubj", "dislocated", "case", "cop", "SBV", "TPC"}
SHARED_AFTER = _CLAUSAL | {"case", "mark", "cop", "RAD", "QUC"}
"""Relations that are taken to belong to the whole, unless another conjunct has its own."""
SHARED_UNDER_COS = frozenset({"ACT", "CMP", "DEI", "IOB", "MT", "POB", "VOB"})
_PAIRED_MARKS = frozenset("“”‘’「」『』《》〈〉()（）[]【】\"'")


def head_coordination(sentence: Sentence, by: Literal["first", "last"]) -> Sentence:
    """A copy in which that conjunct has the coordination's head and its shared dependents."""
    if by not in ("first", "last"):
        raise UsageError(f"a coordination is headed by its first or its last conjunct, not {by!r}")
    check_tree(sentence)
    tree = _Tree(sentence, 1 if by == "last" else -1)
    waiting = list(tree.dependents[0])
    while waiting:
        word = waiting.pop()
        if conjuncts := tree.conjuncts_ahead(word):
            waiting.append(tree.hand_over(word, conjuncts))
        else:
            waiting += tree.dependents[word]
    converted = sentence.copy()
    converted.heads, converted.deprels = list(tree.heads[1:]), tree.deprels[1:]
    if converted.heads != sentence.heads:
        converted.confidence.pop("heads", None)
    return converted


class _Tree:
    """Words count from 1. "Ahead" is the way that heads move: right if `way` is 1, left if -1."""

    def __init__(self, sentence: Sentence, way: int) -> None:
        self.way = way
        self.words = ["", *sentence.words]
        self.heads: list[int] = [0, *sentence.column("heads")]
        self.deprels = [None, *sentence.deprels]
        self.dependents = list(map(set, dependents_of(sentence)))

    def conjuncts_ahead(self, word: int) -> list[int]:
        """The nearest first."""
        return [d for d in self._beside(word, self.way) if self._relation(d) in CONJUNCTS]

    def hand_over(self, old: int, conjuncts: list[int]) -> int:
        """Make the farthest conjunct the head, and return it."""
        new = conjuncts[-1]
        beyond = [d for d in self._beside(old, self.way) if (d - conjuncts[0]) * self.way >= 0]
        moved = [*beyond, *self._shared_behind(old, conjuncts), old]
        self._attach(new, self.heads[old])
        for word in moved:
            if word != new:
                self._attach(word, new)
        self.deprels[old], self.deprels[new] = self.deprels[new], self.deprels[old]
        return new

    def _shared_behind(self, old: int, conjuncts: list[int]) -> list[int]:
        """The nearest shared dependent on the outer side, and all that lie further out."""
        shared = SHARED_BEFORE if self.way == 1 else SHARED_AFTER
        own = {self._relation(d) for c in conjuncts for d in self._beside(c, -self.way)}
        shared = (shared - own) | _CLAUSAL
        if self.way == -1 and any(self.deprels[conjunct] == "COS" for conjunct in conjuncts):
            shared |= SHARED_UNDER_COS
        behind = self._beside(old, -self.way)
        for index, word in enumerate(behind):
            if self._relation(word) in shared and self.words[word] not in _PAIRED_MARKS:
                return behind[index:]
        return []

    def _beside(self, word: int, way: int) -> list[int]:
        """The dependents on one side, the nearest first."""
        return sorted((d for d in self.dependents[word] if (d - word) * way > 0), reverse=way < 0)

    def _relation(self, word: int) -> str:
        return (self.deprels[word] or "").partition(":")[0]

    def _attach(self, word: int, head: int) -> None:
        self.dependents[self.heads[word]].remove(word)
        self.dependents[head].add(word)
        self.heads[word] = head
