"""Train a CRF: check that it fits in memory, run an optimiser, and stop early on a dev score."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from jufa.features.templates import Templates
from jufa.learn.batch import batch_rounds
from jufa.learn.crf import CRF
from jufa.learn.footprint import require_room_for_weights
from jufa.learn.lbfgs import HISTORY
from jufa.learn.mira import mira_rounds
from jufa.learn.online import online_rounds
from jufa.learn.problem import Examples, Problem, Round
from jufa.learn.settings import Settings


class Optimiser(NamedTuple):
    rounds: Callable[[Problem, Settings], Iterator[Round]]
    copies: int
    """How many arrays the size of the weights it holds at its peak."""
    check_every: int
    """Rounds from one dev score to the next."""


OPTIMISERS = {
    "online": Optimiser(online_rounds, 6, 1),
    "lbfgs": Optimiser(batch_rounds, 2 * HISTORY + 10, 10),
    "mira": Optimiser(mira_rounds, 4, 1),
}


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
    """The last model, or with `dev_score` (higher is better) the last of the best."""
    progress(0, settings.epochs)
    optimiser, size = OPTIMISERS[settings.optimiser], len(labels)
    problem = Problem(templates, labels, examples, settings.min_count, settings.threads)
    del examples  # frees their cells, if the caller kept no reference
    require_room_for_weights(
        [(problem.unigram.counts, size), (problem.bigram.counts, size**2)],
        problem.scratch_bytes * (settings.threads if settings.optimiser == "lbfgs" else 1),
        optimiser.copies,
    )
    # L-BFGS yields no round if zero is already the best it can do.
    done, latest = 0, Round(0.0, partial(problem.tables, np.zeros(problem.size, np.float32)), 0)
    best, best_score, stale = None, -np.inf, 0

    def fit() -> Fit:
        return Fit(problem.model(*latest.tables()), done, latest.objective)

    for done, latest in enumerate(optimiser.rounds(problem, settings), 1):
        progress(done, latest.expected)
        if dev_score and done % optimiser.check_every == 0:
            score = dev_score((candidate := fit()).crf)
            stale = 0 if score > best_score else stale + 1
            if score >= best_score:
                best, best_score = candidate, score
            if stale >= settings.patience:
                break
    progress(done, done)
    if best is None or dev_score is None:
        return fit()
    unchecked = done % optimiser.check_every and dev_score(fit().crf) >= best_score
    return fit() if unchecked else best
