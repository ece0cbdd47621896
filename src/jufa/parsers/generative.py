"""Eisner's (1996) three generative models of a tagged sentence with its projective tree.

Each is a product of distributions, over four kinds of event:

    word   d is a word, or the end of the sentence
    pair   h and d are any two words, and `link` says whether h heads d
    arc    h heads d, and is the `rank`th word with its tag on that `side` of d
    next   d, or the end, follows x outward on one `side` of h; x is h itself at first,
           and `step` tells the side and whether it is
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from jufa.component import Training
from jufa.decode.trees import (
    Heads,
    Scores,
    eisner,
    mask_fixed,
    second_order_eisner,
)
from jufa.features.slots import Slots
from jufa.parsers.backoff import Distribution, Events
from jufa.parsers.base import Parser
from jufa.parsers.kernels.parts import tree_parts
from jufa.parsers.kernels.words import COLUMNS, Words
from jufa.parsers.trees import gold_trees, lifted, usable
from jufa.state import State, require
from jufa.text import Sentence

Numbers = NDArray[Any]

SLOTS = Slots(["h", "x", "d"], ["side", "rank", "link", "step"], COLUMNS)
KINDS = "word", "pair", "arc", "next"
FIXED_ARC = 1e4
HEADS_AT_ONCE = 32
MARKOV_TAGS = [
    ("word", "d.tag | d-1.tag d-2.tag | d-1.tag"),
    ("word", "d.word | d.tag"),
]


@dataclass(frozen=True, eq=False, repr=False)
class GenerativeParser(Parser):
    max_words = 300
    formulas: ClassVar[Sequence[tuple[str, str]]]

    factors: Sequence[tuple[str, Distribution]]

    @classmethod
    def train(
        cls, sentences: Sequence[Sentence], training: Training, *, skip_broken: bool = False
    ) -> Self:
        sentences = usable(sentences, skip_broken)
        reader, labeller, trees = cls.prepare(sentences, training)
        trees = [lifted(tree) for tree in trees]
        factors = []
        for kind, formula in cls.formulas:
            observed = (
                (reader(sentence), _observed(kind, sentence, tree))
                for sentence, tree in zip(sentences, trees, strict=True)
            )
            least = 2 if kind == "pair" else 1  # Most pairs of words meet once, and by chance.
            factors.append((kind, Distribution.count(SLOTS, formula, observed, least)))
            training.progress("counts", len(factors), len(cls.formulas))
        return cls(reader, labeller, factors)

    def log_probability(self, sentence: Sentence) -> float:
        """Of the words, tags and heads together. Some things are generated twice, so it is low."""
        words, (tree,) = self.reader(sentence), gold_trees([sentence], self.max_words)
        return float(
            sum(p(words, _observed(kind, sentence, tree)).sum() for kind, p in self.factors)
        )

    def attach(self, sentence: Sentence, words: Words, fixed: Heads | None) -> Heads:
        arcs = mask_fixed(self._arcs(sentence, words), fixed, FIXED_ARC)
        if any(kind == "next" for kind, _ in self.factors):
            return second_order_eisner(arcs, *self._siblings(words))
        return eisner(arcs)

    def _score(self, kind: str, words: Words, events: Events) -> Scores:
        scores = (factor(words, events) for own, factor in self.factors if own == kind)
        return sum(scores, np.zeros(len(events)))

    def _arcs(self, sentence: Sentence, words: Words) -> Scores:
        """An arc's own factors, and the odds that its pair of words is linked."""
        size = len(sentence) + 1
        heads, dependents = np.indices((size, size))
        linked, apart = (_arc_events(sentence, heads, dependents, link) for link in (1, 0))
        odds = self._score("pair", words, linked) - self._score("pair", words, apart)
        return (self._score("arc", words, linked) + odds).reshape(size, size)

    def _siblings(self, words: Words) -> tuple[Scores, Scores]:
        size = words.size + 1
        siblings = np.zeros((size, size, size))
        h, x, d = np.ogrid[:size, :size, :size]
        outward = ((h <= x) & (x < d)) | ((d < x) & (x <= h))
        for first in range(0, size, HEADS_AT_ONCE):
            h, x, d = np.nonzero(outward[first : first + HEADS_AT_ONCE])
            h += first
            siblings[h, x, d] = self._score("next", words, _next_events(h, x, d, d > h))
        h, x, side = np.indices((size, size, 2))
        stops = self._score("next", words, _next_events(h, x, size, side))
        return siblings, stops.reshape(size, size, 2)

    def to_state(self) -> State:
        parts = {str(i): factor.to_state() for i, (_, factor) in enumerate(self.factors)}
        state = super().to_state().with_parts(**parts)
        state.settings["kinds"] = [kind for kind, _ in self.factors]
        return state

    @classmethod
    def from_state(cls, state: State) -> Self:
        kinds = state.strings("kinds")
        require(set(kinds) <= set(KINDS), "a kind of event is unknown")
        factors = [Distribution.from_state(state.part(str(i)), SLOTS) for i in range(len(kinds))]
        return cls(*cls.shared_parts(state), list(zip(kinds, factors, strict=True)))


def _given_the_arc(outcome: str, last_resort: str, also: str = "") -> tuple[str, str]:
    """An arc also generates something of its length or its surroundings."""
    contexts = f"side h.tag d.word {also} | side h.tag d.tag {also} | side h.upos d.upos"
    return "arc", f"{outcome} | {contexts} | {last_resort}"


class EisnerA(GenerativeParser):
    """Bigram affinity: a Markov process gives the tags, then each pair is linked or not."""

    algorithm = "eisner-a"
    formulas = (
        *MARKOV_TAGS,
        (
            "pair",
            """link | h.tag d.word h:d.position h+1.upos d+1.upos
            | h.tag d.tag h:d.position h+1.upos d+1.upos | h.tag d.tag h:d.position
            | h.upos d.upos h:d.position | h:d.position""",
        ),
    )


class EisnerB(GenerativeParser):
    """Selectional preference: each word says what kind of head it wants, and where."""

    algorithm = "eisner-b"
    formulas = (
        *MARKOV_TAGS,
        (
            "arc",
            """side h.tag | d.word d+1.tag d.ahead | d.tag d+1.tag d.ahead d-1.upos
            | d.tag d+1.tag d.ahead | d.tag d+1.tag | d.tag""",
        ),
        _given_the_arc("rank", "d.upos"),
        _given_the_arc("h:d.commas", "d.upos"),
        _given_the_arc("h:d.depth", "d.upos"),
        _given_the_arc("h-1.tag", "h.upos"),
        _given_the_arc("h+1.tag", "h.upos"),
        _given_the_arc("h.behind", "h.upos", "h:d.commas"),
    )


class EisnerC(GenerativeParser):
    """Recursive generation: each side of a head is an outward Markov chain of dependents."""

    algorithm = "eisner-c"
    formulas = (
        (
            "next",
            """d.tag | step x.tag h.word h:x.verbs | step x.tag h.tag h:x.commas h:x.verbs
            | step x.tag h.tag h:x.verbs | step x.tag h.tag | step x.upos h.upos | step""",
        ),
        (
            "next",
            """d.tag | step x.tag h.word h+1.tag h-1.upos | step x.tag h.tag h+1.tag h-1.upos
            | step x.tag h.tag h+1.tag | step x.tag h.tag | step x.upos h.upos | step""",
        ),
        ("arc", "d.word | d.tag side h.word | d.tag side h.tag | d.tag"),
        _given_the_arc("h:d.commas", "d.upos"),
        _given_the_arc("h:d.depth", "d.upos"),
        _given_the_arc("d+1.tag", "d.upos"),
        _given_the_arc("h+1.tag", "h.upos"),
    )


def _observed(kind: str, sentence: Sentence, tree: Heads) -> Events:
    """The events of one kind that generate a sentence with its tree."""
    size = len(tree)
    if kind == "word":
        return _events(0, 0, np.arange(1, size + 1))
    if kind == "arc":
        return _arc_events(sentence, tree[1:], np.arange(1, size), 1)
    if kind == "pair":
        heads, words = np.nonzero(~np.eye(size, dtype=bool) & (np.arange(size) > 0))
        return _arc_events(sentence, heads, words, tree[words] == heads)
    parts: Numbers = np.array(sorted(tree_parts(tree.tolist())[0]))
    h, x, d, side = (parts[:, slot] for slot in range(4))
    return _next_events(h, np.where(x < 0, h, x), np.where(d < 0, size, d), side)


def _next_events(h: Numbers, x: Numbers, d: Numbers | int, side: Numbers) -> Events:
    return _events(h, x, d, side, 0, 0, side + 2 * (x == h))


def _arc_events(sentence: Sentence, heads: Numbers, words: Numbers, link: Numbers | int) -> Events:
    tags = _tags(sentence)
    so_far = np.cumsum(tags[:, None] == tags, axis=1)
    right = words > heads
    rank = np.abs(so_far[heads, words - right] - so_far[heads, heads]) + right
    return _events(heads, 0, words, right, rank.clip(0, 5), link)


def _tags(sentence: Sentence) -> NDArray[np.intp]:
    """[n + 1]: a number for each word's pair of tags, with 0 for the root."""
    numbers: dict[tuple[str | None, str | None], int] = {}
    pairs = zip(sentence.upos, sentence.xpos, strict=True)
    return np.array([0, *(numbers.setdefault(pair, len(numbers) + 1) for pair in pairs)])


def _events(*slots: Numbers | int) -> Events:
    """A row for each cell that the slots broadcast to; those left out hold 0."""
    columns = np.broadcast_arrays(*slots, *[0] * (7 - len(slots)))
    return np.stack(columns, axis=-1, dtype=np.int32, casting="unsafe").reshape(-1, 7)
