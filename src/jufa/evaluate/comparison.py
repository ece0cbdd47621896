"""Which words a prediction has right, by each measure. Every score is counted from this."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from jufa.errors import DataError
from jufa.evaluate.alignment import align
from jufa.evaluate.corpus import NO_HEAD, Corpus, Indices, Mask
from jufa.text import Sentence

UNPAIRED = -3


class Marks(NamedTuple):
    """One measure's verdict on every word."""

    gold: Mask
    """(gold words,): those that count."""
    predicted: Mask
    """(predicted words,): those that count."""
    found: Mask
    """(gold words,): those that count and that the prediction has right."""

    def counts(self) -> tuple[int, int, int]:
        """The numbers of gold, predicted and right words."""
        return int(self.gold.sum()), int(self.predicted.sum()), int(self.found.sum())

    def f1(self) -> float:
        gold, predicted, found = self.counts()
        return percent(2 * found, gold + predicted)


class Comparison:
    """A prediction aligned with the gold of the same text. Sentence splits may differ.

    `marks` holds those of "words", "upos", "xpos", "uas" and "las" that the gold can judge.
    """

    def __init__(
        self, gold: Iterable[Sentence], predicted: Iterable[Sentence], *, punctuation: bool = True
    ) -> None:
        self.gold, self.predicted = Corpus(gold), Corpus(predicted)
        if not self.gold.sentences:
            raise DataError("the gold has no sentences; give a file with at least one")
        ours, theirs = align(self.gold, self.predicted)
        self.partners = _partners(self.gold, ours, theirs)
        """(gold words,): the index of the same word in the prediction, or UNPAIRED."""

        counted = np.ones(len(self.gold), bool)
        counted_predicted = np.ones(len(self.predicted), bool)
        if not punctuation:
            counted, counted_predicted = ~self.gold.punctuation(), ~self.predicted.punctuation()

        def mark(right: Mask, judged: Mask = counted) -> Marks:
            # A paired word counts if its gold word does, whatever tag was predicted for it.
            predicted = counted_predicted.copy()
            predicted[theirs] = judged[ours]
            found = np.zeros(len(self.gold), bool)
            found[ours] = right
            return Marks(judged, predicted, found & judged)

        self.marks = {"words": mark(np.ones(len(ours), bool))}
        if self.gold.has("upos"):
            self.marks["upos"] = mark(self.gold.upos[ours] == self.predicted.upos[theirs])
        if self.gold.has("xpos"):
            self.marks["xpos"] = mark(self.gold.xpos[ours] == self.predicted.xpos[theirs])
        if self.gold.has("heads"):
            attached = same_heads(self.gold, self.predicted, ours, theirs)
            judged = counted & (self.gold.heads != NO_HEAD)
            self.marks["uas"] = mark(attached, judged)
            if self.gold.has("deprels"):
                labelled = self.gold.relations[ours] == self.predicted.relations[theirs]
                self.marks["las"] = mark(attached & labelled, judged)

    @property
    def parse_measure(self) -> str:
        """The strictest measure of trees that the gold can judge."""
        if "uas" not in self.marks:
            place = self.gold.sentences[0].place
            raise DataError("the gold has no trees; give CoNLL-U or CoNLL-X with heads", place)
        return "las" if "las" in self.marks else "uas"

    def by_sentence(self, measure: str) -> Indices:
        """(gold sentences, 3): the gold, predicted and right words within each one's text."""
        marks, size = self.marks[measure], len(self.gold.sentences)
        owners = (
            self.gold.sentence_of[marks.gold],
            self.gold.sentence_at(self.predicted.starts[marks.predicted]),
            self.gold.sentence_of[marks.found],
        )
        return np.stack([np.bincount(owner, minlength=size) for owner in owners], axis=1)


def same_heads(first: Corpus, second: Corpus, ours: Indices, theirs: Indices) -> Mask:
    """(pairs,): whether the words that `align` paired have the same head."""
    heads = first.heads[ours]
    wanted = np.where(heads < 0, heads, _partners(first, ours, theirs)[heads.clip(0)])
    return np.asarray(wanted == second.heads[theirs])


def _partners(corpus: Corpus, ours: Indices, theirs: Indices) -> Indices:
    partners = np.full(len(corpus), UNPAIRED)
    partners[ours] = theirs
    return partners


def percent(part: float, whole: float) -> float:
    return float(100 * (part / whole)) if whole else 0.0
