"""What all taggers share. An algorithm only scores labels and the transitions between them."""

from abc import abstractmethod
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from jufa.component import Annotator
from jufa.decode.chain import posterior, ranked_paths, viterbi
from jufa.taggers.kernels.pairs import tagged_words
from jufa.taggers.labels import Labels
from jufa.text import Column, Sentence
from jufa.text.sentence import TAGS

Chain = tuple[NDArray[np.float32], NDArray[np.float32]]
PATHS_EACH = 50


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
        return tagged_words(self.best, words, ends, self.labels.tags[column])

    def annotate(self, sentence: Sentence, *, confidence: bool = False) -> None:
        if sentence.fixed and any(map(sentence.fixed.get, TAGS)):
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

    def best_tags(
        self, sentence: Sentence, column: Column, n: int
    ) -> list[tuple[list[str], float]]:
        """The `n` likeliest ways to fill one column, each with its exact probability.

        Where labels also give another column, the ways are those among the best paths of labels.
        """
        ranked = ((tuple(s.column(column)), p) for s, p in self.ranked_tags(sentence))
        if len(self.fills) == 1:
            return [(list(tags), probability) for tags, probability in islice(ranked, n)]
        found: dict[tuple[str, ...], float] = {}
        chain = self._constrained(sentence)
        log_z = posterior(*chain).log_z[0]
        for tags, _ in islice(ranked, PATHS_EACH * n):
            if tags not in found:
                (tagged := sentence.copy()).fill(column, list(tags))
                tagged.fix_known(column)
                share = posterior(*self._masked(chain, tagged)).log_z[0] - log_z
                found[tags] = float(np.exp(min(share, 0)))
            if len(found) > 2 * n:
                break
        best = sorted(found.items(), key=lambda item: -item[1])[:n]
        return [(list(tags), probability) for tags, probability in best]

    def _constrained(self, sentence: Sentence) -> Chain:
        return self._masked(self.chain(sentence.words), sentence)

    def _masked(self, chain: Chain, sentence: Sentence) -> Chain:
        scores, transitions = chain
        histories = scores.shape[1] // transitions.shape[-1]
        return scores + np.tile(self.labels.mask(sentence), histories), transitions
