"""Simulate a careless proofreader, who lets some of a weak model's real mistakes through."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from jufa.errors import DataError
from jufa.study.learner import Learner
from jufa.study.samples import first_words, shuffled
from jufa.text import Sentence
from jufa.text.tree import tree_fault

WEAK_WORDS = 10_000
"""The model that errs learns from no more than this, so that it errs often."""


class Mistake(NamedTuple):
    sentence: int
    words: list[int]
    """The words that go wrong together, counted from 0."""


class Mistakes:
    """Those that a model trained on one half of a corpus makes in the other."""

    def __init__(self, corpus: Sequence[Sentence], learner: Learner) -> None:
        self.corpus = corpus
        self.parses = learner.parses
        self.predicted = list(corpus)
        for half in 0, 1:
            trained = learner.train(first_words(shuffled(corpus[1 - half :: 2], 0), WEAK_WORDS))
            self.predicted[half::2] = learner.predict(trained, corpus[half::2])
        groups = _wrong_arcs if self.parses else _wrong_words
        self.found = [
            Mistake(number, words)
            for number, pair in enumerate(zip(corpus, self.predicted, strict=True))
            for words in groups(*pair)
        ]

    def injected(self, rate: float, seed: int) -> list[Sentence]:
        """The corpus with `rate` percent of its heads, or of its words, wrong."""
        size = sum(map(len, self.corpus))
        spoilt, wrong = list(self.corpus), 0
        for index in np.random.default_rng(seed).permutation(len(self.found)):
            if 100 * wrong >= rate * size:
                return spoilt
            number, words = self.found[index]
            if changed := self._with(spoilt[number], number, words):
                spoilt[number] = changed
                wrong += len(words)
        if 100 * wrong >= rate * size:
            return spoilt
        problem = f"a weak model gets only {100 * wrong / size:.1f}% of these words wrong"
        raise DataError(f"{problem}, so {rate:g}% cannot be simulated; ask for a lower --rate")

    def _with(self, sentence: Sentence, number: int, words: list[int]) -> Sentence | None:
        gold, predicted = self.corpus[number], self.predicted[number]
        if self.parses:
            changed = sentence.copy()
            for word in words:
                changed.heads[word] = predicted.heads[word]
                changed.deprels[word] = gold.deprels[word] and predicted.deprels[word]
            return None if tree_fault(changed) else changed
        start, end = (_spans(gold)[words[side]][side] for side in (0, -1))
        kept = [(a, b) for a, b in _spans(sentence) if b <= start or a >= end]
        spans = sorted(kept + [(a, b) for a, b in _spans(predicted) if start <= a < end])
        text = gold.text
        starts, ends = map(list, zip(*spans, strict=True))
        return Sentence(text, [text[a:b] for a, b in spans], starts, ends)


def _wrong_arcs(gold: Sentence, predicted: Sentence) -> list[list[int]]:
    """Wrong words that head each other, in either tree, are one mistake. So is a wrong root."""
    pairs = list(zip(gold.heads, predicted.heads, strict=True))
    groups = {word: [word] for word, (right, found) in enumerate(pairs) if right != found}
    links = [(word, head - 1) for word in groups for head in pairs[word] if head]
    links += [(gold.heads.index(0), predicted.heads.index(0))]
    for word, head in links:
        if word in groups and head in groups and groups[word] is not groups[head]:
            merged = groups[word] + groups[head]
            groups |= dict.fromkeys(merged, merged)
    return [sorted(group) for word, group in groups.items() if word == group[0]]


def _wrong_words(gold: Sentence, predicted: Sentence) -> Iterator[list[int]]:
    """The gold words of each stretch between two shared cuts that is cut another way."""
    right, found = _spans(gold), set(_spans(predicted))
    starts = {start for start, _ in found}
    shared = [word for word, (start, _) in enumerate(right) if start in starts]
    for first, stop in pairwise([*shared, len(right)]):
        if right[first] not in found:
            yield list(range(first, stop))


def _spans(sentence: Sentence) -> list[tuple[int, int]]:
    """Offsets into the sentence's own text."""
    first = sentence.starts[0]
    return [(a - first, b - first) for a, b in zip(sentence.starts, sentence.ends, strict=True)]
