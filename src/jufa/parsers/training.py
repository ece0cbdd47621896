"""What the parsers' training loops share."""

from collections.abc import Iterator

import numpy as np

from jufa.component import Training
from jufa.errors import UsageError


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
