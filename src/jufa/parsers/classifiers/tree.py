"""A decision tree, grown by scikit-learn and run from its arrays."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from jufa.component import Training
from jufa.parsers.classifiers.base import Classifier, Lessons, indicator_matrix, scikit_learn
from jufa.parsers.kernels.greedy import TreePolicy
from jufa.parsers.kernels.stack import ACTIONS
from jufa.parsers.kernels.words import Words
from jufa.parsers.stack import ATOMIC_TEMPLATES, SLOTS
from jufa.state import State, require

CHOICES_PER_LEAF = 20_000
"""A leaf must hold one in this many of the training choices."""


class DecisionTree(Classifier):
    """The arrays are those of `TreePolicy`."""

    needs_scikit_learn = True
    arrays: dict[str, NDArray[Any]]

    def __init__(
        self,
        templates: Sequence[str],
        nodes: NDArray[np.int32],
        questions: NDArray[np.uint64],
        votes: NDArray[np.float32],
    ) -> None:
        self.templates = list(templates)
        self.table = SLOTS.compile(templates)
        self.arrays = {"nodes": nodes, "questions": questions, "votes": votes}

    @classmethod
    def train(cls, lessons: Lessons, training: Training) -> Self:
        learner = scikit_learn("tree").DecisionTreeClassifier(
            min_samples_leaf=1 / CHOICES_PER_LEAF, random_state=training.seed
        )
        keys, actions = lessons.examples(ATOMIC_TEMPLATES)
        if not len(actions):
            # The treebank left nothing to choose, so one made-up choice gives a lone leaf.
            keys, actions = np.zeros((1, 1), np.uint64), np.zeros(1, np.int32)
        matrix, places = indicator_matrix(keys, min_count=len(actions) // 5000)
        training.progress("heads", 0, 1)
        tree = learner.fit(matrix, actions).tree_
        training.progress("heads", 1, 1)
        asked = places[tree.feature.clip(0)]
        nodes = np.column_stack([asked % keys.shape[1], tree.children_left, tree.children_right])
        votes = np.zeros((len(nodes), ACTIONS), np.float32)
        votes[:, learner.classes_] = tree.value[:, 0]
        return cls(ATOMIC_TEMPLATES, nodes.clip(0).astype(np.int32), keys.flat[asked], votes)

    def policy(self, words: Words) -> TreePolicy:
        return TreePolicy(self.table, words, **self.arrays)

    def to_state(self) -> State:
        return State({"templates": self.templates}, dict(self.arrays))

    @classmethod
    def from_state(cls, state: State) -> Self:
        nodes = state.array("nodes", np.int32, None, 3, below=2**31)
        questions = state.array("questions", np.uint64, len(nodes))
        votes = state.array("votes", np.float32, len(nodes), ACTIONS)
        tree = cls(state.strings("templates"), nodes, questions, votes)
        # Children that come after their parent make every walk end.
        onward = (nodes[:, 1:] > np.arange(len(nodes))[:, None]) & (nodes[:, 1:] < len(nodes))
        sound = (nodes[:, 1] == 0) | (onward.all(axis=1) & (nodes[:, 0] < tree.table.size))
        require(bool(sound.size and sound.all()), "the decision tree is not a tree")
        return tree
