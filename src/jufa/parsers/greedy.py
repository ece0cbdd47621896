"""Deterministic parsing: a classifier chooses each action, and no choice is undone.

Two variants were proposed for Chinese. Both are rebuilt here from published summaries, as parses
around heads that an earlier step fixed:

root-first  A log-linear model picks the root. No arc can cross it, so its sides are parsed apart.
two-phase   The first phase sets aside each verb that depends on a word to its left. A second
            classifier, trained on those choices alone, then attaches them and chooses the root.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from jufa.component import Training
from jufa.decode.kernels.beam import best_heads
from jufa.decode.trees import FREE, Heads
from jufa.errors import UsageError
from jufa.parsers.base import Parser
from jufa.parsers.classifiers import CLASSIFIERS, Classifier, Lessons
from jufa.parsers.classifiers.base import scikit_learn
from jufa.parsers.kernels.words import Words
from jufa.parsers.roots import RootFinder
from jufa.parsers.trees import lifted, usable
from jufa.state import State, require
from jufa.text import Sentence

VARIANTS = "plain", "root-first", "two-phase"


@dataclass(frozen=True, eq=False, repr=False)
class GreedyParser(Parser):
    algorithm = "greedy"

    classifier: str
    roots: RootFinder | None
    first: Classifier
    second: Classifier | None

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        training: Training,
        *,
        classifier: str = "maxent",
        variant: str = "plain",
        skip_broken: bool = False,
    ) -> Self:
        """`classifier`: maxent, svm, tree or memory. `variant`: plain, root-first or two-phase."""
        cls.checked_options(classifier=classifier, variant=variant)
        sentences = usable(sentences, skip_broken)
        reader, labeller, trees = cls.prepare(sentences, training)
        goals = [lifted(tree) for tree in trees]

        def learn(known: list[Heads]) -> Classifier:
            return CLASSIFIERS[classifier].train(Lessons(sentences, reader, goals, known), training)

        roots = second = None
        if variant == "root-first":
            roots = RootFinder.train(sentences, goals, reader, training)
        known_root = 0 if roots else FREE
        first = learn([np.where(tree == 0, known_root, FREE).astype(np.int32) for tree in goals])
        if variant == "two-phase":
            second = learn([_settled(reader(s), t) for s, t in zip(sentences, goals, strict=True)])
        return cls(reader, labeller, classifier, roots, first, second)

    @classmethod
    def checked_options(cls, **options: Any) -> dict[str, Any]:
        for name, known in ("classifier", CLASSIFIERS), ("variant", VARIANTS):
            if name in options and options[name] not in known:
                raise UsageError(f"unknown {name} {options[name]!r}; use one of {', '.join(known)}")
        if "classifier" in options and CLASSIFIERS[options["classifier"]].needs_scikit_learn:
            scikit_learn("base")
        return options

    def attach(self, sentence: Sentence, words: Words, fixed: Heads | None) -> Heads:
        if self.roots:
            fixed = self.roots.with_root(words, fixed)
        heads: Heads = best_heads(self.first.policy(words), 1, fixed)
        if self.second:
            known = _settled(words, heads)
            if fixed is not None:
                known = np.where(fixed == FREE, known, fixed)
            heads = best_heads(self.second.policy(words), 1, known)
        return heads

    def to_state(self) -> State:
        steps = {"roots": self.roots, "first": self.first, "second": self.second}
        state = super().to_state()
        state.settings["classifier"] = self.classifier
        return state.with_parts(**{name: step.to_state() for name, step in steps.items() if step})

    @classmethod
    def from_state(cls, state: State) -> Self:
        name = state.setting("classifier", str)
        require(name in CLASSIFIERS, f"the classifier {name!r} is unknown")
        load = CLASSIFIERS[name].from_state
        roots = RootFinder.from_state(state.part("roots")) if "roots" in state.settings else None
        second = load(state.part("second")) if "second" in state.settings else None
        return cls(*cls.shared_parts(state), name, roots, load(state.part("first")), second)


def _settled(words: Words, tree: Heads) -> Heads:
    """The heads of `tree` that the first of two phases decides."""
    postponed = (tree == 0) | (words.verbs() & (tree < np.arange(len(tree))))
    return np.where(postponed, FREE, tree).astype(np.int32)
