"""What all taggers share. An algorithm only scores labels and the transitions between them."""

from abc import abstractmethod
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from jufa.component import Annotator
from jufa.decode.chain import posterior, ranked_paths, viterbi
from jufa.taggers.labels import TAG_COLUMNS, Labels
from jufa.text import Column, Sentence

Chain = tuple[NDArray[np.float32], NDArray[np.float32]]


class Tagger(Annotator):
    task = "tagger"
    labels: Labels

    @property
    def fills(self) -> tuple[Column, ...]:
        return tuple(self.labels.tags)

    @abstractmethod
    def chain(self, words: list[str]) -> Chain:
        """The scores and the transitions that `jufa.decode.chain` takes."""

    def best(self, words: list[str]) -> list[int]:
        """The label of each word, when no tag is fixed."""
        path: list[int] = viterbi(*self.chain(words)).tolist()
        return path

    def pairs(self, words: list[str], ends: list[int], column: Column) -> list[tuple[str, str]]:
        """Each word with its tag in `column`, for sentences that end at these indices."""
        tags, path = self.labels.tags[column], []
        for first, last in pairwise([0, *ends]):
            path += self.best(words[first:last])
        return list(zip(words, map(tags.__getitem__, path), strict=True))

    def annotate(self, sentence: Sentence, *, confidence: bool = False) -> None:
        if sentence.fixed and any(map(sentence.fixed.get, TAG_COLUMNS)):
            self.labels.fill(sentence, viterbi(*self._constrained(sentence)).tolist())
        else:
            self.labels.fill(sentence, self.best(sentence.words))
        if confidence:
            self.labels.fill_confidence(sentence, self.label_probabilities(sentence))

    def label_probabilities(self, sentence: Sentence) -> NDArray[np.float32]:
        """[words, labels], given the tags that are fixed."""
        return posterior(*self._constrained(sentence)).marginals

    def ranked_tags(self, sentence: Sentence) -> Iterator[tuple[Sentence, float]]:
        """Copies of the sentence under every tagging, with its probability, best first."""
        for path, probability in ranked_paths(*self._constrained(sentence)):
            self.labels.fill(tagged := sentence.copy(), path)
            yield tagged, probability

    def _constrained(self, sentence: Sentence) -> Chain:
        scores, transitions = self.chain(sentence.words)
        return scores + self.labels.mask(sentence), transitions
