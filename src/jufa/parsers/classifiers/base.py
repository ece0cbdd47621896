"""What a classifier of actions is, and what it learns from."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from jufa.component import Training
from jufa.decode.trees import Heads
from jufa.extras import needing_extra
from jufa.parsers.kernels.greedy import decisions
from jufa.parsers.kernels.scorer import keys_of
from jufa.parsers.kernels.stack import WordPolicy
from jufa.parsers.kernels.words import Words
from jufa.parsers.stack import SLOTS
from jufa.parsers.words import WordReader
from jufa.state import State
from jufa.text import Sentence


@dataclass(frozen=True)
class Lessons:
    """Projective trees, each with the heads that will be known when the classifier runs."""

    sentences: Sequence[Sentence]
    reader: WordReader
    trees: Sequence[Heads]
    known: Sequence[Heads]

    def examples(self, templates: Sequence[str]) -> tuple[NDArray[np.uint64], NDArray[np.int32]]:
        """The keys [choices, templates] and action [choices] of each choice the oracle makes."""
        table = SLOTS.compile(templates)
        keys, actions = [], []
        for sentence, tree, known in zip(self.sentences, self.trees, self.known, strict=True):
            words = self.reader(sentence)
            slots, _, taken = decisions(WordPolicy(table, words), tree, known, False)
            keys.append(keys_of(table, words, slots))
            actions.append(taken)
        return np.concatenate(keys), np.concatenate(actions)


class Classifier(ABC):
    needs_scikit_learn: ClassVar[bool] = False
    """To train; none needs it to run."""

    @classmethod
    @abstractmethod
    def train(cls, lessons: Lessons, training: Training) -> Self: ...

    @abstractmethod
    def policy(self, words: Words) -> WordPolicy: ...

    @abstractmethod
    def to_state(self) -> State: ...

    @classmethod
    @abstractmethod
    def from_state(cls, state: State) -> Self: ...


def scikit_learn(module: str) -> ModuleType:
    with needing_extra("classifiers", "training this classifier"):
        return import_module(f"sklearn.{module}")


def indicator_matrix(keys: NDArray[np.uint64], min_count: int) -> tuple[Any, NDArray[np.intp]]:
    """A sparse matrix [choices, features], and each feature's first place in `keys.flat`."""
    from scipy.sparse import csr_matrix

    _, places, columns, counts = np.unique(keys.ravel(), True, True, True)
    starts = np.arange(0, keys.size + 1, keys.shape[1])
    matrix = csr_matrix((np.ones(keys.size, np.float32), columns, starts), (len(keys), len(places)))
    frequent = counts >= min(min_count, counts.max(initial=0))
    return matrix[:, frequent], places[frequent]
