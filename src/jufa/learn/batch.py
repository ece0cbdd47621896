"""The exact CRF trainer: L-BFGS on CRF++'s objective, with CRF++'s stopping rule."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, pairwise

import numpy as np
from numpy.typing import NDArray

from jufa.learn.kernels.likelihood import Likelihood, scatter
from jufa.learn.kernels.vectors import add_scaled, dot
from jufa.learn.lbfgs import Vector, minimise
from jufa.learn.problem import Problem, Round, Table
from jufa.learn.settings import Settings
from jufa.parallel import ordered_map

CALM_ITERATIONS = 3
DECAY = 2.5
"""The objective's change falls roughly as this power of the iteration: hence the time left."""


def batch_rounds(problem: Problem, settings: Settings) -> Iterator[Round]:
    size, tables = problem.size, problem.tables

    def objective(weights: Vector) -> tuple[float, Vector]:
        gradient = np.zeros(size, np.float32)
        loss = log_loss(problem, tables(weights), tables(gradient), settings.threads)
        if settings.penalty == "l2":
            loss += dot(weights, weights) / (2 * settings.cost)
            add_scaled(gradient, 1 / settings.cost, weights)
        return loss, gradient

    l1 = 1 / settings.cost if settings.penalty == "l1" else 0.0
    values: list[float] = []
    for value, weights in islice(minimise(objective, size, l1), settings.epochs):
        values.append(value)
        changes = [1 - b / a if a > 0 else 0 for a, b in pairwise(values[-CALM_ITERATIONS - 1 :])]
        excess = max(changes, default=1) / settings.tolerance
        expected = min(len(values) * max(excess, 1) ** (1 / DECAY) + 1, settings.epochs)
        yield Round(value, partial(tables, weights), int(expected))
        if len(changes) == CALM_ITERATIONS and excess < 1:
            return


def log_loss(
    problem: Problem, weights: tuple[Table, Table], gradient: tuple[Table, Table], threads: int
) -> float:
    """The negative log-likelihood; adds its gradient to `gradient`.

    Shards are fixed and are added up in order, so the number of threads cannot change a bit.
    """

    def measure(shard: slice) -> tuple[float, list[tuple[NDArray[np.int32], Table]]]:
        tokens = slice(problem.offsets[shard.start], problem.offsets[shard.stop])
        rows = problem.rows(tokens)
        errors = [
            np.zeros((len(r), w.shape[1]), np.float32) for r, w in zip(rows, weights, strict=True)
        ]
        loss = Likelihood(problem, *weights).measure(shard.start, shard.stop, *errors)
        return loss, list(zip(rows, errors, strict=True))

    total = 0.0
    for loss, parts in ordered_map(measure, problem.shards, threads):
        total += loss
        for (rows, errors), table in zip(parts, gradient, strict=True):
            scatter(rows, errors, table)
    for table in gradient:
        table[-1] = 0
    return total
