"""Scoring predictions against gold sentences, and finding out where the errors are."""

from jufa.evaluate.breakdown import breakdown
from jufa.evaluate.comparison import Comparison
from jufa.evaluate.scores import Scores, evaluate, score
from jufa.evaluate.significance import Difference, paired_bootstrap
from jufa.evaluate.sources import ErrorSources, ablate_errors, attribute_errors

__all__ = [
    "Comparison",
    "Difference",
    "ErrorSources",
    "Scores",
    "ablate_errors",
    "attribute_errors",
    "breakdown",
    "evaluate",
    "paired_bootstrap",
    "score",
]
