"""Whether one system is better than another by more than the luck of the test set.

The paired bootstrap, as in Berg-Kirkpatrick, Burkett and Klein 2012, "An Empirical Investigation
of Statistical Significance in NLP".
"""

from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from jufa.errors import UsageError
from jufa.evaluate.comparison import Comparison


@dataclass(frozen=True)
class Difference:
    """Two systems' F1 on one measure. `low` and `high` bound the 95% interval of `difference`."""

    first: float
    second: float
    difference: float
    low: float
    high: float
    p_value: float
    """Two-sided: how often systems that are equally good would differ by as much."""

    def to_dict(self) -> dict[str, float]:
        return {k: round(v, 6 if k == "p_value" else 2) for k, v in asdict(self).items()}


def paired_bootstrap(
    first: Comparison, second: Comparison, *, samples: int = 10_000, seed: int = 0
) -> dict[str, Difference]:
    """The first system's lead on each measure, tested by resampling the gold sentences."""
    if samples < 1:
        raise UsageError("the bootstrap needs at least one sample")
    if first.gold.words != second.gold.words or first.marks.keys() != second.marks.keys():
        raise UsageError("the two systems were scored on different gold; use the same for both")
    counts = np.array(
        [[system.by_sentence(measure) for system in (first, second)] for measure in first.marks],
        float,
    ).swapaxes(2, 3)  # (measures, systems, 3, sentences)
    size = counts.shape[-1]

    random = np.random.default_rng(seed)
    flat = counts.reshape(-1, size)
    totals = [
        flat @ np.bincount(random.integers(size, size=size), None, size) for _ in range(samples)
    ]
    resampled = _f1(np.reshape(totals, (samples, *counts.shape[:-1])))
    leads = resampled[..., 0] - resampled[..., 1]  # (samples, measures)

    differences = {}
    for measure, scores, sampled in zip(first.marks, _f1(counts.sum(-1)), leads.T, strict=True):
        lead = scores[0] - scores[1]
        as_large = np.count_nonzero(abs(sampled - lead) >= abs(lead) - 1e-9)
        low, high = np.percentile(sampled, [2.5, 97.5])
        figures = *scores, lead, low, high, (as_large + 1) / (samples + 1)
        differences[measure] = Difference(*map(float, figures))
    return differences


def _f1(totals: NDArray[np.float64]) -> NDArray[np.float64]:
    """(..., 3) numbers of gold, predicted and right words to (...) percentages."""
    gold, predicted, found = np.moveaxis(totals, -1, 0)
    return np.asarray(100 * (2 * found / np.maximum(gold + predicted, 1)))
