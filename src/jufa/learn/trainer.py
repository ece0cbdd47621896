"""Train a CRF: check that it fits in memory, run an optimiser, and stop early on a dev score."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jufa.errors import DataError
from jufa.features.templates import Templates
from jufa.learn.batch import batch_rounds
from jufa.learn.crf import CRF
from jufa.learn.lbfgs import HISTORY
from jufa.learn.online import online_rounds
from jufa.learn.problem import Examples, Problem
from jufa.learn.settings import Settings
from jufa.memory import available_memory

LBFGS_CHECK_EVERY = 10


class Fit(NamedTuple):
    crf: CRF
    rounds: int
    objective: float


def train_crf(
    templates: Templates,
    labels: Sequence[str],
    examples: Examples,
    settings: Settings,
    dev_score: Callable[[CRF], float] | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Fit:
    """The last model, or with `dev_score` (higher is better) the best one."""
    progress(0, settings.epochs)
    problem = Problem(templates, labels, examples, settings.min_count, settings.threads)
    _require_memory(problem, settings)
    online = settings.optimiser == "online"
    size, done, objective = len(labels), 0, 0.0

    def latest() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return problem.unigram.table(size), problem.bigram.table(size**2)

    best, best_score, stale = None, -np.inf, 0
    for objective, latest in (online_rounds if online else batch_rounds)(problem, settings):
        done += 1
        progress(done, settings.epochs)
        if dev_score and (online or done % LBFGS_CHECK_EVERY == 0):
            crf = problem.model(*latest())
            score, stale = dev_score(crf), stale + 1
            if score >= best_score:
                best, best_score, stale = Fit(crf, done, objective), score, 0
            if stale >= settings.patience:
                break
    progress(done, done)
    last = Fit(problem.model(*latest()), done, objective)
    return best if best and dev_score and best_score > dev_score(last.crf) else last


def _require_memory(problem: Problem, settings: Settings) -> None:
    copies = 6 if settings.optimiser == "online" else 2 * HISTORY + 8
    size, available = len(problem.labels), available_memory()

    def needed(min_count: int) -> int:
        unigrams = np.count_nonzero(problem.unigram.counts >= min_count)
        bigrams = np.count_nonzero(problem.bigram.counts >= min_count)
        return int(4 * copies * (unigrams * size + bigrams * size**2))

    if needed(1) > available:
        counts = np.union1d(problem.unigram.counts, problem.bigram.counts) + 1
        fitting = next(count for count in counts.tolist() if needed(count) <= available)
        raise DataError(
            f"training needs about {needed(1) / 1e9:.2f} GB but {available / 1e9:.2f} GB is free; "
            f"a frequency threshold of {fitting} (-f {fitting}) would fit"
        )
