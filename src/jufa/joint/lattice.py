"""The tagged words that a sentence may be made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from jufa.joint.kernels.rows import PathRows
from jufa.joint.words import Candidates, Span, covering_paths
from jufa.parsers.kernels.words import Words
from jufa.parsers.words import WordReader
from jufa.taggers.base import Tagger
from jufa.taggers.labels import Labels
from jufa.text import Sentence

LEAST_TAG_CHANCE = 0.02
MOST_TAGS = 4


class Tagged(NamedTuple):
    """All of a sentence that the parser reads. Training holds many, so they are kept small."""

    words: list[str]
    upos: list[str | None]
    xpos: list[str | None]

    @classmethod
    def of(cls, sentence: Sentence) -> Self:
        return cls(sentence.words, sentence.upos, sentence.xpos)


@dataclass(frozen=True)
class Lattice:
    """An edge is a word with one label. Edges are in the order of the text, likeliest label first.

    Places number the offsets where a word may start, from 1. The arrays hold one more edge than
    the lists, which stands for the end.
    """

    spans: list[Span]
    edges: Tagged
    """The word and the tags of each edge."""
    labels: NDArray[np.int32]
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    chances: NDArray[np.float64]
    """[edges + 1, 2]: the log-probability of the word, and that of its label."""
    paths: list[Tagged]
    """Tagged paths that together hold every word, the best first."""
    contexts: NDArray[np.int32]
    """[edges + 1, 2]: the best of `paths` through each edge, and the word's number in it."""

    @classmethod
    def of_text(cls, text: str, candidates: Candidates, tagger: Tagger) -> Self:
        paths = list(covering_paths(candidates))
        words = {span: text[span.start : span.end] for span in candidates}
        sentences = [Sentence.from_words([words[span] for span in path]) for path in paths]
        return cls._tagged(candidates, paths, sentences, tagger)

    @classmethod
    def of_words(cls, sentence: Sentence, tagger: Tagger) -> Self:
        """Only the tags that are not fixed are left open. Word i starts at place i."""
        path = [Span(i, i + 1, i + 1) for i in range(len(sentence))]
        return cls._tagged(dict.fromkeys(path, 0), [path], [sentence.copy()], tagger)

    @classmethod
    def _tagged(
        cls,
        candidates: Candidates,
        paths: Sequence[list[Span]],
        sentences: list[Sentence],
        tagger: Tagger,
    ) -> Self:
        contexts: dict[Span, tuple[int, int]] = {}
        marginals = []
        for number, (path, sentence) in enumerate(zip(paths, sentences, strict=True)):
            marginals.append(tagger.label_probabilities(sentence))
            tagger.labels.fill(sentence, marginals[-1].argmax(axis=1).tolist())
            for index, span in enumerate(path):
                contexts.setdefault(span, (number, index))
        spans = sorted(contexts)
        where = [contexts[span] for span in spans]
        chances = np.array([marginals[number][index] for number, index in where])
        ranked = np.argsort(-chances, axis=1, kind="stable")[:, :MOST_TAGS]
        chances = np.take_along_axis(chances, ranked, axis=1)
        words, ranks = np.nonzero(chances >= LEAST_TAG_CHANCE * chances[:, :1])
        labels = ranked[words, ranks].astype(np.int32)

        offsets = np.array(spans)[words]
        places = np.unique(offsets[:, ::2])
        starts, ends = np.searchsorted(places, offsets[:, ::2].T, "right")
        word_chances = np.array([candidates[span] for span in spans])[words]
        rows = [where[word] for word in words.tolist()]
        return cls(
            [spans[word] for word in words.tolist()],
            _edges(sentences, rows, tagger.labels, labels.tolist()),
            labels,
            np.append(starts, len(places)).astype(np.int32),
            np.append(ends, len(places) + 1).astype(np.int32),
            np.pad(np.c_[word_chances, np.log(chances[words, ranks])], ((0, 1), (0, 0))),
            list(map(Tagged.of, sentences)),
            np.array([*rows, (0, len(sentences[0]))], np.int32) + np.array([0, 1], np.int32),
        )

    def rows(self, reader: WordReader, width: int) -> PathRows:
        """A table of words with room for every hypothesis of a search of this width."""
        paths: list[Words] = [reader.table(*path) for path in self.paths]
        capacity = 2 * int(self.starts[-1]) * (2 * width + 1)
        return PathRows(reader.table(*self.edges), paths, self.contexts, capacity)


def _edges(
    paths: list[Sentence], rows: list[tuple[int, int]], labels: Labels, chosen: list[int]
) -> Tagged:
    """A fixed tag stays, even if the tagger does not know it."""
    edges = Sentence.from_words([paths[number].words[index] for number, index in rows])
    for column in ("upos", "xpos"):
        given = paths[0].fixed_cells(column)
        for edge, (_, index) in enumerate(rows if given else ()):
            if index in given:
                edges.fix(column, edge, given[index])
    labels.fill(edges, chosen)
    return Tagged.of(edges)
