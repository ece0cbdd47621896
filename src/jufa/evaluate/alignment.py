"""Pairing gold words with predicted ones, by the rules of the CoNLL 2018 shared task.

Zeman et al. 2018, "CoNLL 2018 Shared Task: Multilingual Parsing from Raw Text to Universal
Dependencies".
"""

from collections.abc import Iterator
from itertools import zip_longest

import numpy as np

from jufa.errors import DataError, Place
from jufa.evaluate.corpus import Corpus, Indices


def align(gold: Corpus, predicted: Corpus) -> tuple[Indices, Indices]:
    """The indices of the paired words on each side, both of shape (pairs,)."""
    if gold.text != predicted.text:
        # CoNLL-U is always in NFC, so a text and its parse may differ in just that.
        gold.place_words(normalized=True)
        predicted.place_words(normalized=True)
    if gold.text != predicted.text:
        raise _difference(gold, predicted)
    if gold.in_multiword.any() or predicted.in_multiword.any():
        pairs = np.array(list(_walk(gold, predicted)), np.intp).reshape(-1, 2)
        return pairs[:, 0], pairs[:, 1]
    spans = [side.starts * (len(gold.text) + 1) + side.ends for side in (gold, predicted)]
    return np.intersect1d(*spans, return_indices=True)[1:]


class _Cursor:
    """A position among one side's words."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.move_to(0)

    def move_to(self, index: int) -> None:
        corpus = self._corpus
        self.index = index
        self.done = index == len(corpus)
        self.multiword = not self.done and bool(corpus.in_multiword[index])
        beyond = len(corpus.text) + 1
        self.start = beyond if self.done else int(corpus.starts[index])
        self.end = beyond if self.done else int(corpus.ends[index])

    def advance(self) -> None:
        self.move_to(self.index + 1)

    def is_within(self, end: int) -> bool:
        return self.start < end if self.multiword else self.end <= end

    def forms_since(self, first: int) -> list[str]:
        return ["".join(word.lower().split()) for word in self._corpus.words[first : self.index]]


def _walk(gold: Corpus, predicted: Corpus) -> Iterator[tuple[int, int]]:
    left, right = _Cursor(gold), _Cursor(predicted)
    while not (left.done or right.done):
        if left.multiword or right.multiword:
            yield from _pair_stretch(left, right)
        elif (left.start, left.end) == (right.start, right.end):
            yield left.index, right.index
            left.advance()
            right.advance()
        else:
            _earlier(left, right).advance()


def _earlier(left: _Cursor, right: _Cursor) -> _Cursor:
    return left if left.start <= right.start else right


def _pair_stretch(left: _Cursor, right: _Cursor) -> Iterator[tuple[int, int]]:
    """Pair by form the words under a multiword token and under those that overlap it."""
    opener, other = (left, right) if left.multiword else (right, left)
    if not other.multiword and other.start < opener.start:
        other.advance()
    left_first, right_first, end = left.index, right.index, opener.end
    while left.is_within(end) or right.is_within(end):
        cursor = _earlier(left, right)
        if cursor.multiword:
            end = max(end, cursor.end)
        cursor.advance()
    for i, j in _common_subsequence(left.forms_since(left_first), right.forms_since(right_first)):
        yield left_first + i, right_first + j


def _common_subsequence(left: list[str], right: list[str]) -> Iterator[tuple[int, int]]:
    """A longest common subsequence. Ties skip a left item, which difflib would not promise."""
    longest = [[0] * (len(right) + 1) for _ in range(len(left) + 1)]
    for i in reversed(range(len(left))):
        for j in reversed(range(len(right))):
            if left[i] == right[j]:
                longest[i][j] = longest[i + 1][j + 1] + 1
            else:
                longest[i][j] = max(longest[i + 1][j], longest[i][j + 1])
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] == right[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i][j] == longest[i + 1][j]:
            i += 1
        else:
            j += 1


def first_difference(first: Corpus, second: Corpus) -> list[tuple[str, Place | None]]:
    """For two texts that differ: what each has where they part, as a predicate, and its place."""
    pairs = enumerate(zip_longest(first.text, second.text))
    offset = next(index for index, (ours, theirs) in pairs if ours != theirs)
    return [_describe(corpus, offset) for corpus in (first, second)]


def _difference(gold: Corpus, predicted: Corpus) -> DataError:
    (expected, gold_place), (found, place) = first_difference(gold, predicted)
    where = f" ({gold_place})" if gold_place and place else ""
    return DataError(
        f"the texts differ: the prediction {found} where the gold{where} {expected}; "
        "score a prediction that was made from the gold's own text",
        place or gold_place,
    )


def _describe(corpus: Corpus, offset: int) -> tuple[str, Place | None]:
    if not corpus.sentences:
        return "is empty", None
    index = int(corpus.sentence_at(np.array([offset]))[0])
    rest = corpus.text[offset : offset + 12]
    what = f"has {rest!r} in sentence {index + 1}" if rest else f"ends after sentence {index + 1}"
    return what, corpus.sentences[index].place
