"""Choosing the root before anything else is parsed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from jufa.component import Training
from jufa.decode.trees import FREE, Heads
from jufa.features.slots import Slots
from jufa.learn.logistic import logistic_gradient
from jufa.learn.weights import LinearWeights, dropout
from jufa.parsers.kernels.scorer import Scorer
from jufa.parsers.kernels.words import COLUMNS, Words
from jufa.parsers.model import Model
from jufa.parsers.training import passes
from jufa.parsers.words import WordReader
from jufa.state import State
from jufa.text import Sentence

SLOTS = Slots(["w"], [], COLUMNS)
TEMPLATES = [
    """w.word, w.tag, w.last w.upos, w.first w.upos, w.upos w-1.word, w.upos w+1.word,
    w-1.tag w.tag w+1.tag, w-2.upos w-1.upos w.upos, w.upos w+1.upos w+2.upos, w.upos w.ahead,
    w.upos w.behind w.rest, w.word w.behind, w.word w.rest, w.upos w.opener, w.upos w.closer,
    w.upos w.verb, w.upos w.commas w.rest, w.upos w.verbs, w.upos w.depth, w.upos w.behind w.ahead,
    w.upos w.opener w.behind w.rest, w.upos w.closer w.rest, w.upos w-2.word"""
]
EPOCHS = 6
RATE = 0.15
DROPOUT = 0.2
FEATURE_LIMIT = 50_000


@dataclass(frozen=True)
class RootFinder:
    model: Model

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        trees: Sequence[Heads],
        reader: WordReader,
        training: Training,
    ) -> Self:
        table = SLOTS.compile(TEMPLATES)
        linear = LinearWeights.empty(1).linear(rate=RATE)
        random = np.random.default_rng(training.seed)
        for i in passes("roots", len(sentences), EPOCHS, training, random):
            scorer = Scorer(table, linear, reader(sentences[i]), dropout(random, DROPOUT))
            slots = np.arange(1, len(trees[i]), dtype=np.int32)[:, None]
            gradient = logistic_gradient(scorer.score_all(slots).T, trees[i][None, 1:] == 0)
            scorer.update_all(slots, gradient.T)
            linear.clock += 1
        return cls(Model(SLOTS, TEMPLATES, LinearWeights.of(linear, FEATURE_LIMIT)))

    def with_root(self, words: Words, fixed: Heads | None) -> Heads:
        """`fixed`, with the likeliest free word made the root if none is yet."""
        heads = np.full(words.size + 1, FREE, np.int32) if fixed is None else fixed.copy()
        if heads.all():
            free = np.flatnonzero(heads == FREE)[1:].astype(np.int32)
            heads[free[self.model.scorer(words).score_all(free[:, None]).argmax()]] = 0
        return heads

    def to_state(self) -> State:
        return self.model.to_state()

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(Model.from_state(state, SLOTS, 1))
