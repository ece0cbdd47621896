"""From text to the terms that an index holds, each with its offsets."""

import re
import unicodedata
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from jufa.errors import Place, UsageError
from jufa.features.kernels.hashing import hash_strings
from jufa.models import Model
from jufa.models.model import Part
from jufa.pipeline import Pipeline
from jufa.state import State, require
from jufa.text.folding import Folding, unicode_table

KINDS = ("words", "bigrams", "both")
# What a character is to the index. The order is that of `Kind` in text/kernels/units.pxd.
NOTHING, HAN, LETTER, EMOJI = range(4)
_CLASS_OF_KIND = [NOTHING, LETTER, LETTER, HAN, LETTER, EMOJI, EMOJI, NOTHING, NOTHING, NOTHING]
# These are rare in answers, so by their idf alone they would count as much as a name.
_QUESTION_WORD = re.compile(
    "为?[什甚]么|哪(?!吒)[里儿些个一]?|谁|多少|怎么样?|怎样|如何"
    r"|[吗呢]\b"  # They ask only at the end of a clause: not in 吗啡 or 呢绒.
)
QUESTION_WEIGHT = 0.1


class Found(NamedTuple):
    """Arrays of one length. A key is a 64-bit hash; a word and a bigram never share one."""

    keys: NDArray[np.uint64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]


class Query(NamedTuple):
    """Each distinct term, how often it is there, and its weight: less in a question word."""

    keys: NDArray[np.uint64]
    counts: NDArray[np.intp]
    weights: NDArray[np.float64]


class Terms:
    """Words, coarse and fine; bigrams of Han characters; or both. Punctuation is left out.

    Text is folded before it is cut, so all the ways to write it give the same terms.
    """

    def __init__(
        self, kind: str = "both", nlp: Pipeline | None = None, folding: Folding | None = None
    ) -> None:
        if kind not in KINDS:
            raise UsageError(f"unknown terms {kind!r}; choose from {', '.join(KINDS)}")
        self.kind = kind
        self.folding = folding or _folding_that_keeps_numbers()
        self.nlp: Pipeline | None = None
        if kind != "bigrams":
            nlp = nlp or Pipeline(Model.load())
            self.nlp = Pipeline(Model([nlp.segmenter]), map(self.folding, nlp.user_words))

    def __call__(self, text: str) -> list[str]:
        """The terms as folded strings, which makes this an `analyzer` for scikit-learn."""
        folded, (_, starts, ends) = self.folding(text), self.find(text)
        return [folded[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]

    def find(self, text: str) -> Found:
        codes, table = np.frombuffer(text.encode(*_UTF32), "<u4"), self.folding.table
        codes = np.where(codes < len(table), table.take(codes, mode="clip"), codes)
        folded, classes = codes.astype("<u4").tobytes().decode(*_UTF32), _classes()[codes]
        parts = [] if self.kind == "bigrams" else [_words(self.spans(folded), classes)]
        parts += [] if self.kind == "words" else _bigrams(folded, codes, classes)
        return Found(*map(np.concatenate, zip(*parts, strict=True)))

    def weigh(self, query: str) -> Query:
        found, asking = self.find(query), np.zeros(len(query) + 1, np.int64)
        for word in _QUESTION_WORD.finditer(self.folding(query)):
            asking[word.start() + 1 : word.end() + 1] = 1
        asking = asking.cumsum()
        keys, which, counts = np.unique(found.keys, return_inverse=True, return_counts=True)
        weights = np.full(len(keys), QUESTION_WEIGHT)
        weights[which[asking[found.starts] == asking[found.ends]]] = 1
        return Query(keys, counts, weights)

    def spans(self, folded: str) -> list[tuple[str, int, int]]:
        """Each word with its start and end."""
        assert self.nlp
        return self.nlp.cut_for_search(folded)

    def to_state(self) -> State:
        """With the segmenter, so that a query has the fine words that a document would have."""
        state = State({"kind": self.kind}).with_parts(folding=self.folding.to_state())
        if self.nlp:
            state.settings["user words"] = list(self.nlp.user_words)
            state = state.with_parts(segmenter=self.nlp.model.parts[0].to_state())
        return state

    @classmethod
    def from_state(cls, state: State, place: Place) -> Self:
        kind, nlp = state.setting("kind", str), None
        require(kind in KINDS, "its terms are of an unknown kind")
        if kind != "bigrams":
            model = Model([Part.from_state(state.part("segmenter"), place)])
            nlp = Pipeline(model, state.strings("user words"))
        return cls(kind, nlp, Folding.from_state(state.part("folding")))


_UTF32 = "utf-32-le", "surrogatepass"


def _words(spans: list[tuple[str, int, int]], classes: NDArray[np.uint8]) -> Found:
    keys = hash_strings([span[0] for span in spans])
    starts, ends = (np.array([span[i] for span in spans], np.int64) for i in (1, 2))
    meaningful = np.concatenate([[0], np.cumsum(classes != NOTHING)])
    kept = meaningful[starts] < meaningful[ends]
    return Found(keys[kept], starts[kept], ends[kept])


def _bigrams(folded: str, codes: NDArray[Any], classes: NDArray[np.uint8]) -> list[Found]:
    """Pairs of Han characters; and as single terms, lone ones, emoji and runs of other letters."""
    first = np.flatnonzero((classes[:-1] == HAN) & (classes[1:] == HAN))
    pairs = codes[first].astype(np.uint64) << np.uint64(21) | codes[first + 1]

    edges = np.flatnonzero(np.diff(classes, prepend=NOTHING, append=NOTHING))
    edges = np.union1d(edges, np.flatnonzero(classes == EMOJI))
    starts, ends = edges[:-1], edges[1:]
    kept = np.where(classes[starts] == HAN, ends - starts == 1, classes[starts] != NOTHING)
    starts, ends = starts[kept], ends[kept]
    runs = hash_strings([folded[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)])
    return [Found(~pairs, first, first + 2), Found(~runs, starts, ends)]


@cache
def _classes() -> NDArray[np.uint8]:
    """Indexed by code point."""
    return np.array(_CLASS_OF_KIND, np.uint8)[unicode_table("kinds")]


@cache
def _folding_that_keeps_numbers() -> Folding:
    """Models see every digit as 0. Here, each becomes the ASCII digit of its value."""
    pairs = Folding.standard().pairs.copy()
    digits = pairs[:, 1] == ord("0")
    pairs[digits, 1] += np.array([unicodedata.digit(chr(c)) for c in pairs[digits, 0]], np.uint32)
    return Folding(pairs)
