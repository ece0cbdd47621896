"""Measuring, checking, searching and converting treebanks."""

from jufa.treebank.agreement import Agreement, Disagreement, agree
from jufa.treebank.constituents import to_brackets
from jufa.treebank.conversion import convert
from jufa.treebank.coordination import head_coordination
from jufa.treebank.faults import Fault, sentence_faults
from jufa.treebank.forms import fold
from jufa.treebank.learnt import Conversion
from jufa.treebank.pairing import pair_sentences
from jufa.treebank.schemes import Explanation, Scheme, load_scheme
from jufa.treebank.search import Match, query
from jufa.treebank.selection import Choice, select
from jufa.treebank.sources import read_treebank
from jufa.treebank.splits import Merged, merge, split
from jufa.treebank.statistics import Stats, stats, vocabulary
from jufa.treebank.validation import Validation, validate
from jufa.treebank.variation import Variation, variations

__all__ = [
    "Agreement",
    "Choice",
    "Conversion",
    "Disagreement",
    "Explanation",
    "Fault",
    "Match",
    "Merged",
    "Scheme",
    "Stats",
    "Validation",
    "Variation",
    "agree",
    "convert",
    "fold",
    "head_coordination",
    "load_scheme",
    "merge",
    "pair_sentences",
    "query",
    "read_treebank",
    "select",
    "sentence_faults",
    "split",
    "stats",
    "to_brackets",
    "validate",
    "variations",
    "vocabulary",
]
