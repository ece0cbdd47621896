"""The constraint parser as a component of a pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from jufa.component import Training
from jufa.decode.trees import Heads
from jufa.errors import DataError
from jufa.files import FilePath
from jufa.parsers.base import Parser
from jufa.parsers.constraints.induction import induce
from jufa.parsers.constraints.rules import Rules
from jufa.parsers.constraints.solver import MAX_WORDS, Outcome, solve
from jufa.parsers.kernels.words import Words
from jufa.parsers.trees import usable
from jufa.state import State, damaged
from jufa.text import Sentence


@dataclass(frozen=True, eq=False, repr=False)
class ConstraintParser(Parser):
    """The rules choose the heads. If they name no labels, the shared labeller does."""

    algorithm = "constraint"
    max_words = MAX_WORDS

    rules: Rules

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        training: Training,
        *,
        rules: Rules | FilePath | None = None,
        skip_broken: bool = False,
    ) -> Self:
        """Take `rules`, a file of them or "ud-chinese"; without, induce them from the trees."""
        given: Rules | None = cls.checked_options(rules=rules)["rules"]
        sentences = usable(sentences, skip_broken)
        rules = given or induce(sentences)
        if sentences:
            rules.require_tags(lambda tags: any(s.has(tags) for s in sentences), "the treebank")
        reader, labeller, _ = cls.prepare(sentences, training)
        return cls(reader, labeller, rules)

    @classmethod
    def checked_options(cls, **options: Any) -> dict[str, Any]:
        if not isinstance(options.get("rules"), Rules | None):
            options["rules"] = Rules.load(options["rules"])
        return options

    def attach(self, sentence: Sentence, words: Words, fixed: Heads | None) -> Heads:
        return _heads(self._solve(sentence))

    def annotate(self, sentence: Sentence, *, confidence: bool = False) -> None:
        """The sentence's notes then say how many trees satisfy the rules, and what it breaks."""
        sentence.confidence.pop("heads", None)
        if not sentence.words:
            return
        outcome = self._solve(sentence)
        self.finish(sentence, *self.read(sentence), _heads(outcome), confidence)
        best = outcome.noted()[0]
        sentence.extras["notes"] = best.extras["notes"]
        if self.rules.labels:
            sentence.deprels = best.deprels

    def _solve(self, sentence: Sentence) -> Outcome:
        return solve(self.rules, sentence, root_label=self.labeller.root)

    def to_state(self) -> State:
        state = super().to_state()
        state.settings["rules"] = str(self.rules)
        return state

    @classmethod
    def from_state(cls, state: State) -> Self:
        text = state.setting("rules", str)
        try:
            rules = Rules(text)
        except DataError as error:
            raise damaged(str(error)) from None
        return cls(*cls.shared_parts(state), rules)


def _heads(outcome: Outcome) -> Heads:
    return np.array([0, *outcome.analyses[0].sentence.heads], np.int32)
