"""One side of a comparison: all its words in one sequence, placed in one text."""

from collections.abc import Iterable
from itertools import chain
from typing import Any
from unicodedata import category, normalize

import numpy as np
from numpy.typing import NDArray

from jufa.text import Column, Sentence

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
ROOT = -1
NO_HEAD = -2


class Corpus:
    """Sentences as columns of shape (words,). Offsets are into `text`, which has no white space.

    The words of a multiword token all have that token's span.
    """

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.sentences = [sentence for sentence in sentences if sentence.words]
        self.sizes = np.array([len(sentence) for sentence in self.sentences], np.intp)
        self.firsts = self.sizes.cumsum() - self.sizes
        self.sentence_of = np.repeat(np.arange(len(self.sizes)), self.sizes)
        self.words: list[str] = self._cells("words")
        self.upos = np.array(self._cells("upos"), object)
        self.xpos = np.array(self._cells("xpos"), object)
        deprels = self._cells("deprels")
        universal = {deprel: deprel and deprel.partition(":")[0] for deprel in set(deprels)}
        self.relations = np.array([universal[deprel] for deprel in deprels], object)

        # Each head as an index into the whole corpus; a head out of range is no head.
        heads = np.array([-1 if head is None else head for head in self._cells("heads")], np.intp)
        inside = (heads > 0) & (heads <= self.sizes[self.sentence_of])
        outside = np.where(heads == 0, ROOT, NO_HEAD)
        self.heads = np.where(inside, self.firsts[self.sentence_of] + heads - 1, outside)
        self.place_words()

    def __len__(self) -> int:
        return len(self.words)

    def _cells(self, name: Column) -> list[Any]:
        return list(chain.from_iterable(sentence.column(name) for sentence in self.sentences))

    def place_words(self, *, normalized: bool = False) -> None:
        forms = list(self.words)
        self.in_multiword = np.zeros(len(self), bool)
        token_of = np.arange(len(self))
        for sentence, base in zip(self.sentences, self.firsts.tolist(), strict=True):
            for first, stop, form in sentence.extras.get("multiword", ()):
                span = slice(base + first, base + stop)
                forms[span] = [form] + [""] * (stop - first - 1)
                self.in_multiword[span] = True
                token_of[span] = span.start
        forms = ["".join(form.split()) for form in forms]
        if normalized:
            forms = [normalize("NFC", form) for form in forms]
        self.text = "".join(forms)
        lengths = np.fromiter(map(len, forms), np.intp, len(forms))
        self.ends = lengths.cumsum()
        self.starts = (self.ends - lengths)[token_of]

    def has(self, name: Column) -> bool:
        return any(sentence.has(name) for sentence in self.sentences)

    def punctuation(self) -> Mask:
        """Words tagged PUNCT, and those without UPOS that are all punctuation characters."""
        marks = [
            tag == "PUNCT" if tag else all(category(c).startswith("P") for c in word)
            for word, tag in zip(self.words, self.upos, strict=True)
        ]
        return np.array(marks, bool)

    def sentence_spans(self) -> set[tuple[int, int]]:
        starts, ends = self.starts[self.firsts], self.ends[self.firsts + self.sizes - 1]
        return set(zip(starts.tolist(), ends.tolist(), strict=True))

    def sentence_at(self, offsets: Indices) -> Indices:
        """The sentence that holds each offset of the text."""
        return np.searchsorted(self.starts[self.firsts], offsets, "right") - 1
