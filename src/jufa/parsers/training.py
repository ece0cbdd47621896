"""What the parsers' training loops share."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jufa.component import Training
from jufa.errors import UsageError
from jufa.features.kernels.slots import SlotTable
from jufa.learn.kernels.linear import Linear
from jufa.learn.logistic import logistic_gradient
from jufa.learn.weights import dropout
from jufa.parsers.kernels.scorer import Scorer
from jufa.parsers.kernels.words import Words

CHOICE_DROPOUT = 0.2


class Choices(NamedTuple):
    """One sentence's decisions among classes. One with no right class is not learnt from."""

    words: Words
    slots: NDArray[np.int32]
    """[decisions, slots]"""
    right: NDArray[np.bool_]
    """[decisions, classes]"""


def check_positive(**options: float) -> None:
    for name, value in options.items():
        if not value > 0:
            raise UsageError(f"{name} must be more than 0, not {value}")


def passes(
    stage: str, count: int, epochs: int, training: Training, random: np.random.Generator
) -> Iterator[int]:
    """The numbers below `count`, shuffled afresh for each epoch, with progress reported."""
    for epoch in range(epochs):
        for done, index in enumerate(random.permutation(count).tolist(), epoch * count):
            if done % 200 == 0:
                training.progress(stage, done, epochs * count)
            yield index
    training.progress(stage, epochs * count, epochs * count)


def learn_choices(
    stage: str,
    table: SlotTable,
    linear: Linear,
    choices: Callable[[int], Choices],
    count: int,
    epochs: int,
    training: Training,
) -> None:
    """Train `linear` by logistic regression on the `choices` of each of `count` sentences."""
    random = np.random.default_rng(training.seed)
    for i in passes(stage, count, epochs, training, random):
        words, slots, right = choices(i)
        judged = right.any(axis=1)
        slots, right = slots[judged], right[judged]
        scorer = Scorer(table, linear, words, dropout(random, CHOICE_DROPOUT))
        scorer.update_all(slots, logistic_gradient(scorer.score_all(slots), right))
        linear.clock += 1
