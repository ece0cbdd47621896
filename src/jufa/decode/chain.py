"""Best labels, marginals and n-best lists for linear chains, many sequences at a time.

`scores` is [tokens, labels] for all sequences end to end, and `offsets` marks where each begins,
with the total last; without it the scores are one sequence. `transitions` is [labels, labels], or
[tokens, labels, labels] where each position has its own.
"""

import heapq
from collections.abc import Iterator
from itertools import count, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jufa.decode.kernels import chain as kernel

FORBIDDEN: float = kernel.FORBIDDEN
MAX_LABELS: int = kernel.MAX_LABELS
TAME = 16
"""Forward-backward multiplies probabilities, and stays exact with transitions up to this size."""
Scores = NDArray[np.floating[Any]]
Offsets = NDArray[np.int64]


class Posterior(NamedTuple):
    marginals: NDArray[np.float32]
    log_z: NDArray[np.float64]


def viterbi(
    scores: Scores, transitions: Scores, offsets: Offsets | None = None, beam: float = np.inf
) -> NDArray[np.int32]:
    """The best label of each token.

    For a second-order chain, give `scores` as [tokens, labels²] over `previous * labels + label`
    and `transitions` as [labels², labels].
    """
    states = _viterbi(np.array(scores, np.float32, order="C"), transitions, offsets, beam)
    return states % np.int32(transitions.shape[-1])


def posterior(scores: Scores, transitions: Scores, offsets: Offsets | None = None) -> Posterior:
    """The probability of each label at each token, and the log partition of each sequence."""
    transitions, offsets = _checked(scores, transitions, offsets)
    if transitions.shape[1] != transitions.shape[2]:
        return _second_order_posterior(scores, transitions, offsets)
    result = Posterior(np.zeros(scores.shape, np.float32), np.zeros(len(offsets) - 1))
    if len(scores):
        work = np.empty(2 * (np.diff(offsets).max() + 1) * scores.shape[1])
        shifts = None
        if np.abs(transitions).max(where=transitions > FORBIDDEN / 2, initial=0) > TAME:
            scores, transitions, shifts = _levelled(scores, transitions, offsets)
        factors = np.exp(transitions, dtype=np.float64)
        scores = np.ascontiguousarray(scores, np.float32)
        kernel.add_marginals(scores, factors, offsets, work, result.marginals, result.log_z)
        if shifts is not None:
            result.log_z[:] += np.diff(np.append(0, shifts.cumsum())[offsets])
    return result


def _second_order_posterior(scores: Scores, transitions: Scores, offsets: Offsets) -> Posterior:
    """Plain forward-backward over pairs of labels, rescaled at each token."""
    labels = transitions.shape[-1]
    factors = np.exp(transitions, dtype=float).reshape(-1, labels, labels, labels)
    factors = np.broadcast_to(factors, (len(scores), labels, labels, labels))
    peaks = scores.max(axis=1, keepdims=True).astype(float)
    own = np.exp(scores - peaks).reshape(-1, labels, labels)
    alphas, result = own.copy(), np.zeros((len(scores), labels), np.float32)
    log_z = np.zeros(len(offsets) - 1)
    for sequence, (first, last) in enumerate(pairwise(offsets)):
        for t in range(first, last):
            if t > first:
                alphas[t] *= np.einsum("ab,abc->bc", alphas[t - 1], factors[t])
            total = alphas[t].sum()
            alphas[t] /= total
            own[t] /= total
            log_z[sequence] += np.log(total) + peaks[t, 0]
        beta = np.ones((labels, labels))
        for t in reversed(range(first, last)):
            result[t] = (alphas[t] * beta).sum(axis=0)
            beta = np.einsum("abc,bc->ab", factors[t], own[t] * beta)
    return Posterior(result, log_z)


def _levelled(scores: Scores, transitions: Scores, offsets: Offsets) -> tuple[Scores, ...]:
    """The same chain, less a shift at each token, with the best move into each label scoring 0."""
    prefixes = np.array(scores, np.float32, order="C")
    kernel.best_paths(prefixes, transitions, offsets, np.inf, np.zeros(len(scores), np.int32))
    reachable = prefixes > FORBIDDEN / 2
    own = np.where(reachable, np.subtract(scores, prefixes, dtype=float), FORBIDDEN)
    moves = np.roll(prefixes, 1, axis=0)[:, :, None] + (transitions + own[:, None, :])
    moves[offsets[offsets < len(scores)]] = 0
    shifts = moves.max(axis=(1, 2))
    levelled, lasts = np.where(reachable, 0, FORBIDDEN), offsets[1:] - 1
    levelled[lasts] = prefixes[lasts]
    return levelled, moves - shifts[:, None, None], shifts


def ranked_paths(scores: Scores, transitions: Scores) -> Iterator[tuple[list[int], float]]:
    """Every allowed path of one sequence with its probability, best first.

    A backward A* search, whose exact heuristic is Viterbi's prefix scores (Soong and Huang 1991).
    """
    if not len(scores):
        yield [], 1.0
        return
    prefixes = np.array(scores, np.float32, order="C")
    _viterbi(prefixes, transitions, None, np.inf)
    log_z = posterior(scores, transitions).log_z[0]
    into = np.broadcast_to(transitions, (len(scores), *transitions.shape[-2:]))
    labels = transitions.shape[-1]
    histories = scores.shape[1] // labels
    newest_first = count(0, -1)  # among equals, go deeper
    queue: list[tuple[float, int, int, tuple[int, Any]]] = []

    def extend(regret: float, position: int, states: range, options: Scores, suffix: Any) -> None:
        allowed = np.flatnonzero(options > FORBIDDEN / 2)
        regrets = regret + (options.max() - options[allowed]).astype(float)
        for option, worse in zip(allowed.tolist(), regrets.tolist(), strict=True):
            heapq.heappush(queue, (worse, next(newest_first), position, (states[option], suffix)))

    extend(0.0, len(scores) - 1, range(scores.shape[1]), prefixes[-1], None)
    while queue:
        regret, _, position, suffix = heapq.heappop(queue)
        if position:
            history, label = divmod(suffix[0], labels)
            before = slice(history, None, histories)
            options = prefixes[position - 1, before] + into[position, before, label]
            extend(regret, position - 1, range(scores.shape[1])[before], options, suffix)
            continue
        path = []
        while suffix:
            state, suffix = suffix
            path.append(state)
        probability = float(np.exp(min(path_score(scores, transitions, path) - log_z, 0)))
        yield [state % labels for state in path], probability


def path_score(scores: Scores, transitions: Scores, path: ArrayLike) -> float:
    """The score of one sequence's states, which in a first-order chain are its labels."""
    at, labels = np.arange(len(scores)), np.asarray(path, int)
    into = np.broadcast_to(transitions, (len(scores), *transitions.shape[-2:]))
    moves = into[at[1:], labels[:-1], labels[1:] % transitions.shape[-1]]
    return float(scores[at, labels].sum(dtype=float) + moves.sum(dtype=float))


def _viterbi(
    scores: NDArray[np.float32], transitions: Scores, offsets: Offsets | None, beam: float
) -> NDArray[np.int32]:
    transitions, offsets = _checked(scores, transitions, offsets)
    states = np.zeros(len(scores), np.int32)
    if len(scores):
        kernel.best_paths(scores, transitions, offsets, beam, states)
    return states


def _checked(
    scores: Scores, transitions: Scores, offsets: Offsets | None
) -> tuple[NDArray[np.float32], Offsets]:
    tokens, states = scores.shape
    labels = transitions.shape[-1]
    offsets = np.ascontiguousarray([0, tokens] if offsets is None else offsets, np.int64)
    if (
        transitions.shape not in ((states, labels), (tokens, states, labels))
        or states not in (labels, labels**2)
        or not 0 < labels <= MAX_LABELS
        or (*offsets[:1], *offsets[-1:]) != (0, tokens)
        or (offsets[1:] < offsets[:-1]).any()
    ):
        raise ValueError("scores, transitions and offsets do not fit each other")
    return np.ascontiguousarray(transitions, np.float32).reshape(-1, states, labels), offsets
