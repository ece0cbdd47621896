"""The default parser: beam search with a globally trained perceptron (Zhang and Clark 2008)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from jufa.component import Training
from jufa.decode.kernels.beam import best_heads
from jufa.decode.trees import Heads
from jufa.errors import UsageError
from jufa.learn.weights import LinearWeights, dropout
from jufa.parsers.base import Parser
from jufa.parsers.kernels.scorer import Scorer
from jufa.parsers.kernels.stack import ACTIONS, LinearPolicy
from jufa.parsers.kernels.words import Words
from jufa.parsers.model import Model
from jufa.parsers.stack import SLOTS, TEMPLATES
from jufa.parsers.training import passes
from jufa.parsers.trees import lifted, usable
from jufa.state import State, require
from jufa.text import Sentence

MAX_BEAM = 256
MARGIN = 100.0
VOTERS = 16
VOTER_DROPOUT = 0.3
CONFIDENCE_RANGE = 0.04, 0.97
"""How often an arc is right with no votes and with all, as fitted on the GSD dev set."""


@dataclass(frozen=True, eq=False, repr=False)
class BeamParser(Parser):
    algorithm = "beam"

    model: Model
    beam: int

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        training: Training,
        *,
        base: "BeamParser | None" = None,
        beam: int = 6,
        epochs: int = 7,
        runs: int = 2,
        features: int = 500_000,
        skip_broken: bool = False,
    ) -> Self:
        """Keep `beam` hypotheses, average `runs` of `epochs` passes, store at most `features`."""
        cls.checked_options(beam=beam, epochs=epochs, runs=runs, features=features)
        sentences = usable(sentences, skip_broken)
        reader, labeller, trees = cls.prepare(sentences, training, base)
        goals = [lifted(tree) for tree in trees]
        start = base.model if base else Model(SLOTS, TEMPLATES, LinearWeights.empty(ACTIONS))
        random = np.random.default_rng(training.seed)

        def run(stage: str) -> LinearWeights:
            linear = start.weights.linear()
            for i in passes(stage, len(sentences), epochs, training, random):
                scorer = Scorer(start.table, linear, reader(sentences[i]), remember=True)
                LinearPolicy(scorer).learn_globally(goals[i], beam, MARGIN)
                linear.clock += 1
            return LinearWeights.of(linear, 4 * features)

        weights = LinearWeights.mean([run(f"heads {n + 1}/{runs}") for n in range(runs)], features)
        model = Model(SLOTS, start.templates, weights)
        return cls(reader, labeller, model, beam)

    @classmethod
    def checked_options(cls, **options: Any) -> dict[str, Any]:
        if (beam := options.get("beam", 1)) > MAX_BEAM:
            raise UsageError(f"beam must be at most {MAX_BEAM}, not {beam}")
        return super().checked_options(**options)

    def attach(self, sentence: Sentence, words: Words, fixed: Heads | None) -> Heads:
        return self._search(words, fixed, 0)

    def head_probabilities(
        self, words: Words, fixed: Heads | None, heads: Heads
    ) -> NDArray[np.float64]:
        """Parses that each miss some features vote on the arcs (after Mejer and Crammer 2012)."""
        random = np.random.default_rng(0)
        votes = [self._search(words, fixed, dropout(random, VOTER_DROPOUT)) for _ in range(VOTERS)]
        agreement = (np.array(votes) == heads).mean(axis=0)[1:]
        return np.asarray(np.interp(agreement, (0, 1), CONFIDENCE_RANGE))

    def _search(self, words: Words, fixed: Heads | None, hidden: int) -> Heads:
        policy = LinearPolicy(self.model.scorer(words, dropout=hidden, remember=True))
        heads: Heads = best_heads(policy, self.beam, fixed)
        return heads

    def to_state(self) -> State:
        state = super().to_state().with_parts(model=self.model.to_state())
        state.settings["beam"] = self.beam
        return state

    @classmethod
    def from_state(cls, state: State) -> Self:
        beam = state.setting("beam", int)
        require(1 <= beam <= MAX_BEAM, "the beam's width is out of range")
        model = Model.from_state(state.part("model"), SLOTS, ACTIONS)
        return cls(*cls.shared_parts(state), model, beam)
