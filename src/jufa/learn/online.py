"""The default CRF trainer: AdaGrad, a sequence at a time, with the weights of passes averaged."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from jufa.learn.kernels.likelihood import Likelihood, Steps
from jufa.learn.problem import Features, Problem, Round
from jufa.learn.settings import Settings


def online_rounds(problem: Problem, settings: Settings) -> Iterator[Round]:
    random = np.random.default_rng(settings.seed)
    widths = len(problem.labels), len(problem.labels) ** 2
    tables = problem.unigram.table(2 * widths[0]), problem.bigram.table(2 * widths[1])
    # Bare transitions are stepped once a sequence, however long.
    uses = problem.bigram.counts if problem.templates.bigram.columns else len(problem.offsets) - 1
    steps = _steps(tables[0], problem.unigram, problem.unigram.counts, settings)
    pair_steps = _steps(tables[1], problem.bigram, uses, settings)
    for table, width in zip(tables, widths, strict=True):
        table[:, width:] = settings.damping
    weights = [table[:, :width] for table, width in zip(tables, widths, strict=True)]
    averages = [np.zeros_like(view) for view in weights]
    likelihood = Likelihood(problem, *tables)
    for done in range(1, settings.epochs + 1):
        loss = likelihood.descend(random.permutation(len(problem.offsets) - 1), steps, pair_steps)
        # Pass k counts k times. Averaging would undo the zeros that L1 makes.
        share = 1 if settings.penalty == "l1" else 2 / (done + 1)
        for average, view in zip(averages, weights, strict=True):
            average *= (1 - share) / share
            average += view
            average *= share
        yield Round(loss, lambda: (averages[0].copy(), averages[1].copy()), settings.epochs)


def _steps(
    table: NDArray[np.float32],
    features: Features,
    uses: NDArray[np.int64] | int,
    settings: Settings,
) -> Steps:
    # A rare feature is hidden most often, as it is the likeliest to be missing from new text.
    hidden = 1 - (1 - settings.dropout) * features.counts / (features.counts + settings.rarity)
    dropout = np.minimum(256 * hidden, 255).astype(np.uint8)
    penalties = np.zeros(0 if settings.penalty == "none" else len(table), np.float32)
    if len(penalties):
        penalties[:-1] = 1 / (settings.cost * uses)
    sparse = settings.penalty == "l1"
    return Steps(table, settings.rate, dropout, penalties, sparse, settings.seed % 2**64)
