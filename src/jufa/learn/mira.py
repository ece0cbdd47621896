"""One-best MIRA (Crammer and Singer 2003; McDonald et al. 2005), as CRF++ offers it."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from jufa.decode.chain import FORBIDDEN, path_score, viterbi
from jufa.learn.problem import Problem, Round
from jufa.learn.settings import Settings


def mira_rounds(problem: Problem, settings: Settings) -> Iterator[Round]:
    """The objective is the sum of the margins missed in a pass. Steps total `cost` a sequence."""
    weights = np.zeros(problem.size, np.float32)
    credit = np.full(len(problem.offsets) - 1, float(settings.cost))
    streaks = np.zeros(len(credit), int)
    for _ in range(settings.epochs):
        active = np.flatnonzero(streaks < settings.shrinking)
        results = [_update(problem, weights, i, credit[i]) for i in active.tolist()]
        missed, steps = np.reshape(results, (-1, 2)).T
        credit[active] -= steps
        streaks[active] = np.where(missed > 0, 0, streaks[active] + 1)
        yield Round(float(missed.sum()), partial(problem.tables, weights.copy()), settings.epochs)
        if not steps.any():
            if len(active) == len(credit):
                return
            streaks[:] = 0


def _update(
    problem: Problem, weights: NDArray[np.float32], sequence: int, credit: float
) -> tuple[float, float]:
    """Move the least that puts the gold path ahead of the best by its number of errors."""
    tokens, labels = slice(*problem.offsets[sequence : sequence + 2]), len(problem.labels)
    unigram, bigram = problem.tables(weights)
    rows, pair_rows = problem.rows(tokens)
    scores = unigram[rows].sum(axis=1)
    scores += problem.base_scores[tokens] if len(problem.base_scores) else 0
    transitions = bigram[pair_rows].sum(axis=1) + problem.base_transitions
    transitions = transitions.reshape((-1, labels, labels)[len(pair_rows) == 1 :])
    best, gold = viterbi(scores, transitions), problem.gold[tokens]
    if gold.min() < 0:
        gold = viterbi(np.where(problem.allowed[tokens], scores, FORBIDDEN), transitions)
    if not (errors := np.count_nonzero(best != gold)):
        return 0, 0
    missed = errors + path_score(scores, transitions, best) - path_score(scores, transitions, gold)

    def cells(path: NDArray[np.int32]) -> NDArray[np.int64]:
        into = np.broadcast_to(pair_rows, (len(path), pair_rows.shape[1]))[1:]
        singles = rows * np.int64(labels) + path[:, None]
        pairs = into * np.int64(labels**2) + (path[:-1] * labels + path[1:])[:, None]
        kept = singles[rows < len(unigram) - 1], unigram.size + pairs[into < len(bigram) - 1]
        return np.concatenate(kept)

    places, order = np.unique(np.concatenate([cells(gold), cells(best)]), return_inverse=True)
    direction = np.bincount(order, np.repeat([1.0, -1.0], len(order) // 2))
    if not direction.any():
        return missed, 0
    step = min(missed / float(np.square(direction).sum()), credit)
    weights[places] += step * direction
    return missed, step
