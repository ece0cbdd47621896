"""L-BFGS (Nocedal 1980), and with an L1 penalty OWL-QN (Andrew and Gao 2007).

SciPy's has no L1, and its own work in float64 on millions of weights outlasts a CRF's gradient.
"""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from jufa.learn.kernels.vectors import add_scaled, dot

Vector = NDArray[np.float32]
HISTORY = 5
SUFFICIENT_DECREASE = 1e-4
MAX_HALVINGS = 20


def minimise(
    function: Callable[[Vector], tuple[float, Vector]], size: int, l1: float = 0.0
) -> Iterator[tuple[float, Vector]]:
    """From zero, yield each iterate of `function` plus `l1 * sum(|x|)` until none is better."""
    point = np.zeros(size, np.float32)
    value, gradient = function(point)
    history: deque[tuple[Vector, Vector, float]] = deque(maxlen=HISTORY)
    while True:
        slope = _steepest(point, gradient, l1) if l1 else gradient
        direction = _descent(slope, history)
        if l1:
            direction[direction * slope >= 0] = 0
            orthant = np.where(point != 0, np.sign(point), -np.sign(slope))
        for _ in range(MAX_HALVINGS):
            trial = point + direction
            if l1:
                trial[trial * orthant < 0] = 0
                direction = trial - point
            new_value, new_gradient = function(trial)
            new_value += l1 * float(np.abs(trial).sum(dtype=float)) if l1 else 0
            if new_value < value + SUFFICIENT_DECREASE * min(dot(slope, direction), 0):
                break
            direction *= 0.5
        else:
            if not history:
                return
            history.clear()  # The estimate of the curvature may be at fault: try straight down.
            continue
        change = np.subtract(new_gradient, gradient, out=gradient)
        if (curvature := dot(direction, change)) > 0:
            history.append((direction, change, curvature))
        point, value, gradient = trial, new_value, new_gradient
        yield value, point


def _descent(slope: Vector, history: deque[tuple[Vector, Vector, float]]) -> Vector:
    """The two-loop recursion."""
    direction = -slope
    if not history:
        direction /= max(dot(slope, slope) ** 0.5, 1e-30)
        return direction
    shares = []
    for step, change, curvature in reversed(history):
        shares.append(dot(step, direction) / curvature)
        add_scaled(direction, -shares[-1], change)
    _, change, curvature = history[-1]
    direction *= curvature / dot(change, change)
    for step, change, curvature in history:
        add_scaled(direction, shares.pop() - dot(change, direction) / curvature, step)
    return direction


def _steepest(point: Vector, gradient: Vector, l1: float) -> Vector:
    """The subgradient of least size."""
    at_zero = gradient - np.clip(gradient, -l1, l1)
    return np.where(point == 0, at_zero, gradient + l1 * np.sign(point))
