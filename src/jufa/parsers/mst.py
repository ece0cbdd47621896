"""The maximum spanning tree parser: first order, log-linear, and free to cross arcs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from jufa.component import Training
from jufa.decode.trees import (
    MAX_WORDS,
    Heads,
    Scores,
    mask_fixed,
    spanning_marginals,
    spanning_tree,
)
from jufa.parsers.arcs import SLOTS, TEMPLATES, arc_scores, every_arc, train_arcs
from jufa.parsers.base import Parser
from jufa.parsers.kernels.words import Words
from jufa.parsers.model import Model
from jufa.parsers.trees import usable
from jufa.state import State
from jufa.text import Sentence


@dataclass(frozen=True, eq=False, repr=False)
class MstParser(Parser):
    algorithm = "mst"
    max_words = MAX_WORDS

    model: Model

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        training: Training,
        *,
        epochs: int = 6,
        features: int = 400_000,
        skip_broken: bool = False,
    ) -> Self:
        """Pass `epochs` times over the trees, and store at most `features`."""
        cls.checked_options(epochs=epochs, features=features)
        sentences = usable(sentences, skip_broken)
        reader, labeller, trees = cls.prepare(sentences, training)
        model = train_arcs(TEMPLATES, sentences, trees, reader, training, epochs, features)
        return cls(reader, labeller, model)

    def marginals(self, sentence: Sentence) -> Scores:
        """[n + 1, n + 1]: the chance of an arc from each head to each word; 0 is the root."""
        if not sentence.words:
            return np.zeros((1, 1))
        return spanning_marginals(self._scores(*self.read(sentence)))

    def attach(self, sentence: Sentence, words: Words, fixed: Heads | None) -> Heads:
        return spanning_tree(self._scores(words, fixed))

    def head_probabilities(self, words: Words, fixed: Heads | None, heads: Heads) -> Scores:
        return spanning_marginals(self._scores(words, fixed))[heads, np.arange(len(heads))][1:]

    def _scores(self, words: Words, fixed: Heads | None) -> Scores:
        return mask_fixed(arc_scores(self.model.scorer(words), every_arc(words.size)), fixed)

    def to_state(self) -> State:
        return super().to_state().with_parts(model=self.model.to_state())

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(*cls.shared_parts(state), Model.from_state(state.part("model"), SLOTS, 1))
