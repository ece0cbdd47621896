"""Measuring, checking, searching and converting treebanks."""

from jufa.treebank.agreement import Agreement, Disagreement, agree
from jufa.treebank.faults import Fault, sentence_faults
from jufa.treebank.forms import fold
from jufa.treebank.schemes import Explanation, Scheme, load_scheme
from jufa.treebank.statistics import Stats, stats, vocabulary

__all__ = [
    "Agreement",
    "Disagreement",
    "Explanation",
    "Fault",
    "Scheme",
    "Stats",
    "agree",
    "fold",
    "load_scheme",
    "sentence_faults",
    "stats",
    "vocabulary",
]
