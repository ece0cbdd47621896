"""The scores of the CoNLL 2018 shared task and of the SIGHAN bakeoffs."""

from collections.abc import Container, Iterable
from dataclasses import asdict, dataclass

import numpy as np

from jufa.evaluate.comparison import Comparison, percent
from jufa.evaluate.corpus import ROOT, Mask
from jufa.text import Sentence


@dataclass(frozen=True, kw_only=True)
class Scores:
    """Percentages. One that the gold cannot judge is None."""

    words: float
    upos: float | None = None
    xpos: float | None = None
    uas: float | None = None
    las: float | None = None
    sentences: float
    precision: float
    recall: float
    oov_rate: float | None = None
    oov_recall: float | None = None
    iv_recall: float | None = None
    root: float | None = None
    unlabelled_match: float | None = None
    labelled_match: float | None = None

    def to_dict(self) -> dict[str, float]:
        """The scores that there are, to two decimals."""
        return {name: round(value, 2) for name, value in asdict(self).items() if value is not None}


def evaluate(
    gold: Iterable[Sentence],
    predicted: Iterable[Sentence],
    *,
    punctuation: bool = True,
    vocabulary: Container[str] | None = None,
) -> Scores:
    """Score a prediction against the gold of the same text.

    `vocabulary` holds the words of the training data, for the out-of-vocabulary figures.
    """
    return score(Comparison(gold, predicted, punctuation=punctuation), vocabulary)


def score(comparison: Comparison, vocabulary: Container[str] | None = None) -> Scores:
    gold, predicted, marks = comparison.gold, comparison.predicted, comparison.marks
    words = marks["words"]
    gold_words, predicted_words, found_words = words.counts()
    gold_spans, predicted_spans = gold.sentence_spans(), predicted.sentence_spans()

    optional: dict[str, float | None] = {
        name: marks[name].f1() for name in ("upos", "xpos", "uas", "las") if name in marks
    }
    if vocabulary is not None:
        known = np.array([word in vocabulary for word in gold.words])
        optional["oov_rate"] = _share(~known, words.gold)
        optional["oov_recall"] = _share(words.found, words.gold & ~known)
        optional["iv_recall"] = _share(words.found, words.gold & known)
    if "uas" in marks:
        optional["root"] = _share(marks["uas"].found, marks["uas"].gold & (gold.heads == ROOT))
    for measure, name in ("uas", "unlabelled_match"), ("las", "labelled_match"):
        if measure in marks:
            counted, _, found = comparison.by_sentence(measure).T
            optional[name] = _share(found == counted, counted > 0)

    return Scores(
        words=words.f1(),
        sentences=percent(
            2 * len(gold_spans & predicted_spans), len(gold_spans) + len(predicted_spans)
        ),
        precision=percent(found_words, predicted_words),
        recall=percent(found_words, gold_words),
        **optional,
    )


def _share(chosen: Mask, among: Mask) -> float | None:
    return percent(int(chosen[among].sum()), int(among.sum())) if among.any() else None
