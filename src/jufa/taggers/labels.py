"""A tagger chooses one label a word, which stands for its UPOS and its XPOS together."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from jufa.decode.chain import FORBIDDEN, MAX_LABELS
from jufa.errors import DataError
from jufa.learn.problem import UNKNOWN
from jufa.state import require
from jufa.text import Column, Sentence
from jufa.text.sentence import TAGS

SEPARATOR = "\t"
Pair = tuple[str | None, str | None]
Marks = tuple[NDArray[np.int32], NDArray[np.bool_] | None]


class Labels:
    def __init__(self, names: Sequence[str]) -> None:
        """Each name is the UPOS, a tab and the XPOS; a column that is not used is empty."""
        require(all(name.count(SEPARATOR) == 1 for name in names), "a tagger's label is malformed")
        self.names = tuple(names)
        parts = zip(*(name.split(SEPARATOR) for name in names), strict=True)
        self.tags: dict[Column, list[str]] = {
            column: list(tags) for column, tags in zip(TAGS, parts, strict=True) if any(tags)
        }
        """For each column in use, the tag that each label gives it."""
        require(bool(self.tags), "a tagger has no tags")

    @classmethod
    def collect(cls, sentences: Sequence[Sentence]) -> Self:
        """The labels of the fully tagged words, commonest first."""
        pairs = Counter(pair for sentence in sentences for pair in tag_pairs(sentence))
        used = [any(pair[side] for pair in pairs) for side in range(len(TAGS))]
        if not any(used):
            place = sentences[0].place if sentences else None
            raise DataError("there are no tags to learn from; give word/tag text or CoNLL-U", place)
        names = [_name(pair) for pair, _ in pairs.most_common() if list(map(bool, pair)) == used]
        if not names:
            raise DataError("no word has both a UPOS and an XPOS; tag the files alike")
        if len(names) > MAX_LABELS:
            problem = f"{len(names)} labels, but at most {MAX_LABELS} fit; check the tag columns"
            raise DataError(problem, sentences[0].place)
        return cls(names)

    @property
    def pairs(self) -> list[Pair]:
        parts = (name.partition(SEPARATOR) for name in self.names)
        return [(upos or None, xpos or None) for upos, _, xpos in parts]

    def knows(self, pair: Pair) -> bool:
        """Whether some label agrees with these tags, in at least one column and in all it has."""
        given = _given(pair)
        return bool(given.keys() & self.tags.keys() and self._agreeing(given).any())

    def named(self, pair: Pair, like: int) -> str:
        """A new label's name. A tag that `pair` lacks is that of the label `like`."""
        tags = {column: own[like] for column, own in self.tags.items()} | _given(pair)
        return _name([tags[column] if column in self.tags else None for column in TAGS])

    def resembles(self, other: "Labels") -> bool:
        """Whether, in some column, one has most of the other's tags."""
        shared = ((set(self.tags[c]), set(other.tags[c])) for c in self.tags if c in other.tags)
        return any(2 * len(ours & theirs) > min(len(ours), len(theirs)) for ours, theirs in shared)

    def _agreeing(self, given: dict[Column, str]) -> NDArray[np.bool_]:
        agree = np.ones(len(self.names), bool)
        for column in given.keys() & self.tags.keys():
            agree &= np.equal(self.tags[column], given[column])
        return agree

    def encode(self, sentences: Iterable[Sentence]) -> Marks:
        """Each word's label and, if the tags of some leave a choice, the labels each may take."""
        numbers: dict[Pair, int] = {}
        pairs = (pair for sentence in sentences for pair in tag_pairs(sentence))
        rows = np.array([numbers.setdefault(pair, len(numbers)) for pair in pairs], np.int32)
        choices = np.array([self._agreeing(_given(pair)) for pair in numbers])
        choices[~choices.any(axis=1)] = True
        gold = np.where(choices.sum(axis=1) == 1, choices.argmax(axis=1), UNKNOWN).astype(np.int32)
        return gold[rows], choices[rows] if UNKNOWN in gold else None

    def mask(self, sentence: Sentence) -> NDArray[np.float32]:
        """[words, labels]: forbids what a fixed tag rules out; an unknown tag rules out none."""
        allowed = np.ones((len(sentence), len(self.names)), bool)
        for column in self.tags:
            for index, tag in sentence.fixed_cells(column).items():
                if (narrower := allowed[index] & self._agreeing({column: tag})).any():
                    allowed[index] = narrower
        return np.where(allowed, 0, FORBIDDEN).astype(np.float32)

    def fill(self, sentence: Sentence, path: Sequence[int]) -> None:
        for column, tags in self.tags.items():
            sentence.fill(column, [tags[label] for label in path])

    def fill_confidence(self, sentence: Sentence, marginals: NDArray[np.float32]) -> None:
        """A tag's probability is that of all the labels that give it."""
        for column, tags in self.tags.items():
            agree = np.equal(np.array(sentence.column(column), str)[:, None], tags)
            chances = (marginals * agree).sum(axis=1).clip(0, 1)
            chances[list(sentence.fixed.get(column, ()))] = 1
            sentence.confidence[column] = chances.tolist()


def tag_pairs(sentence: Sentence) -> Iterable[Pair]:
    return zip(sentence.upos, sentence.xpos, strict=True)


def _given(pair: Pair) -> dict[Column, str]:
    return {column: tag for column, tag in zip(TAGS, pair, strict=True) if tag}


def _name(pair: Sequence[str | None]) -> str:
    return SEPARATOR.join(tag or "" for tag in pair)
