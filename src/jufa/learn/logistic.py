"""Probabilities and gradients of a choice among scored options."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

NEGLIGIBLE = 0.01


def softmax(scores: NDArray[Any]) -> NDArray[Any]:
    """Each row of scores as probabilities."""
    odds: NDArray[Any] = np.exp(scores - scores.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def sparse(gradient: NDArray[Any]) -> NDArray[Any]:
    """Without its negligible cells, which would cost most of the time and most of the weights."""
    return np.where(np.abs(gradient) > NEGLIGIBLE, gradient, 0)


def logistic_gradient(scores: NDArray[Any], right: NDArray[np.bool_]) -> NDArray[Any]:
    """Of the log probability that each row's choice is one of those marked `right`."""
    return sparse(softmax(np.where(right, scores, -np.inf)) - softmax(scores))
