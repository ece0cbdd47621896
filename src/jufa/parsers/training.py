"""What the parsers' training loops share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jufa.component import Training
from jufa.errors import UsageError

NEGLIGIBLE = 0.01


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


def sparse(gradient: NDArray[Any]) -> NDArray[Any]:
    """Without its negligible cells, which would cost most of the time and most of the weights."""
    return np.where(np.abs(gradient) > NEGLIGIBLE, gradient, 0)


def logistic_gradient(scores: NDArray[Any], right: NDArray[np.bool_]) -> NDArray[Any]:
    """Of the log probability that each row's choice is one of those marked `right`."""
    return sparse(_softmax(np.where(right, scores, -np.inf)) - _softmax(scores))


def _softmax(scores: NDArray[Any]) -> NDArray[Any]:
    odds: NDArray[Any] = np.exp(scores - scores.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds
