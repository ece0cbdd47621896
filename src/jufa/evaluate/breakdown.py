"""Scores by relation, by dependency length and by sentence length.

McDonald and Nivre 2007, "Characterizing the Errors of Data-Driven Dependency Parsing Models".
"""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jufa.evaluate.comparison import Comparison, percent
from jufa.evaluate.corpus import NO_HEAD, ROOT, Corpus, Indices

Table = dict[str, dict[str, float]]
"""For each group, its `gold` and `predicted` numbers of words, and its scores."""

DEPENDENCY_LENGTHS = (1, 2, 3, 7, 15)
SENTENCE_LENGTHS = (1, 11, 21, 31, 41)


def breakdown(comparison: Comparison) -> dict[str, Table]:
    """Those of the tables "relation", "dependency_length" and "sentence_length" that apply."""
    gold, predicted, marks = comparison.gold, comparison.predicted, comparison.marks
    tree_measures = [measure for measure in ("uas", "las") if measure in marks]
    tables = {}
    if "las" in marks:
        relations = {*gold.relations, *predicted.relations} - {None}
        table = _table(comparison, tree_measures, relations, gold.relations, predicted.relations)
        tables["relation"] = dict(sorted(table.items(), key=lambda row: (-row[1]["gold"], row[0])))
    if tree_measures:
        names = ["root", *_bin_names(DEPENDENCY_LENGTHS)]
        groups = _dependency_lengths(gold), _dependency_lengths(predicted)
        tables["dependency_length"] = _table(comparison, tree_measures, names, *groups)
    lengths = _bins(gold.sizes, SENTENCE_LENGTHS)
    groups = lengths[gold.sentence_of], lengths[gold.sentence_at(predicted.starts)]
    tables["sentence_length"] = _table(
        comparison, list(marks), _bin_names(SENTENCE_LENGTHS), *groups
    )
    return tables


def _table(
    comparison: Comparison,
    measures: Sequence[str],
    names: Collection[str],
    gold_groups: NDArray[Any],
    predicted_groups: NDArray[Any],
) -> Table:
    """Recall is over a group's gold words and precision over its predicted ones.

    Each measure gets its F1; the counts, `precision` and `recall` are those of the last.
    """
    table: Table = {name: {} for name in names}
    for measure in measures:
        marks = comparison.marks[measure]
        gold, found = Counter(gold_groups[marks.gold]), Counter(gold_groups[marks.found])
        predicted = Counter(predicted_groups[marks.predicted])
        right = Counter(predicted_groups[comparison.partners[marks.found]])
        for name, row in table.items():
            precision = percent(right[name], predicted[name])
            recall = percent(found[name], gold[name])
            row["gold"], row["predicted"] = gold[name], predicted[name]
            row["precision"], row["recall"] = round(precision, 2), round(recall, 2)
            row[measure] = round(2 * precision * recall / (precision + recall or 1), 2)
    return {name: row for name, row in table.items() if row["gold"] or row["predicted"]}


def _dependency_lengths(corpus: Corpus) -> NDArray[Any]:
    groups = _bins(abs(corpus.heads - np.arange(len(corpus))).clip(1), DEPENDENCY_LENGTHS)
    groups[corpus.heads == ROOT] = "root"
    groups[corpus.heads == NO_HEAD] = None
    return groups


def _bins(values: Indices, lows: Sequence[int]) -> NDArray[Any]:
    return np.array(_bin_names(lows), object)[np.digitize(values, lows) - 1]


def _bin_names(lows: Sequence[int]) -> list[str]:
    closed = [str(low) if high == low + 1 else f"{low}-{high - 1}" for low, high in pairwise(lows)]
    return [*closed, f"{lows[-1]}+"]
