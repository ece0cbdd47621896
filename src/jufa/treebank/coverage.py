"""Order sentences so that each covers the most doubt that those before it leave.

A word shows a few patterns: its form, the characters at its edges, its neighbours' tags and its
arc. Annotating it is worth the model's doubt about it, times the value of those patterns. A pattern
is worth more if it is common in the pool, and less each time that it is annotated. As gains
only fall, a threshold that falls in small steps gives nearly the greedy order, without a heap.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jufa.evaluate.corpus import Corpus, Indices
from jufa.text import Column, Sentence
from jufa.text.folding import Folding

OVERHEAD = 2
"""What opening a sentence costs an annotator, in words. It keeps fragments from coming first."""
MIN_DOUBT = 0.03
STEP = 0.98
FAR = 4
DISCOUNT = 0.6
"""Off each pattern's count, since one that occurs once in the pool is rarer than that suggests."""
_DOUBTED: list[list[Column]] = [["words"], ["upos", "xpos"], ["heads"]]
"""Of each list, the first column that has confidence counts."""


def doubts(sentences: Sequence[Sentence]) -> NDArray[np.float64]:
    """[words]: the chance that a word, its tag or its head is wrong, as far as that is known."""
    sure = np.ones(sum(map(len, sentences)))
    for columns in _DOUBTED:
        cells = (
            next((s.confidence[c] for c in columns if c in s.confidence), [1.0] * len(s))
            for s in sentences
        )
        sure *= np.fromiter(chain.from_iterable(cells), float, len(sure))
    return 1 - sure


def most_useful(
    pool: Sequence[Sentence], known: Sequence[Sentence], *, trees: bool
) -> Iterator[tuple[int, float]]:
    """Lazily, each sentence's index and its gain a word. Without `trees`, only words count."""
    from scipy.sparse import csr_array

    if not pool:
        return
    corpus = Corpus([*pool, *known])
    patterns = _patterns(corpus, trees)
    sizes = corpus.sizes[: len(pool)]
    own, others = np.split(patterns, [sizes.sum()])
    seen = np.bincount(others.ravel(), minlength=patterns.max() + 1)
    rows = corpus.sentence_of[: len(own)]
    worth = np.maximum(doubts(pool), MIN_DOUBT) / (sizes[rows] + OVERHEAD) / own.shape[1]
    cells = np.repeat(rows, own.shape[1]), own.ravel()
    table = csr_array((np.repeat(worth, own.shape[1]), cells), (len(pool), len(seen)))

    weights = np.sqrt(np.bincount(patterns.ravel()) - DISCOUNT)
    values = weights / (1 + seen)
    left = np.ones(len(pool), bool)
    while left.any():
        gains = np.where(left, table @ values, 0)
        threshold = STEP * gains.max()
        above = np.flatnonzero(gains >= threshold)
        for index in above[np.argsort(-gains[above], kind="stable")].tolist():
            row = slice(*table.indptr[index : index + 2])
            shown = table.indices[row]
            if (gain := table.data[row] @ values[shown]) >= threshold:
                left[index] = False
                seen[shown] += 1
                values[shown] = weights[shown] / (1 + seen[shown])
                yield index, float(gain)


def _patterns(corpus: Corpus, trees: bool) -> Indices:
    """[words, kinds]: a number for each pattern, which no two kinds share."""
    kinds = _word_patterns(corpus)
    if trees:
        kinds += _tree_patterns(corpus, *kinds[0])
    columns, taken = [], 0
    for parts in kinds:
        keys = np.ravel_multi_index(parts, [part.max() + 1 for part in parts])
        distinct, numbers = np.unique(keys, return_inverse=True)
        columns.append(taken + numbers)
        taken += len(distinct)
    return np.stack(columns, axis=1)


def _word_patterns(corpus: Corpus) -> list[tuple[Indices, ...]]:
    """The word, its first and last character, and the pair of characters that each is in."""
    forms = list(map(Folding.standard(), dict.fromkeys(corpus.words)))
    form = _numbered(corpus.words)
    edges = (character for f in forms for character in (f[:1], f[1:2], f[-2:-1], f[-1:]))
    first, second, before_last, last = _numbered(edges).reshape(-1, 4)[form].T
    single = np.array([len(f) == 1 for f in forms])[form]
    return [
        (_numbered(forms)[form],),
        (first,),
        (last,),
        (first, np.where(single, np.roll(first, -1), second)),
        (np.where(single, np.roll(last, 1), before_last), last),
    ]


def _tree_patterns(corpus: Corpus, word: Indices) -> list[tuple[Indices, ...]]:
    tag = _numbered(zip(corpus.upos, corpus.xpos, strict=True))
    coarse = _numbered(corpus.upos) if corpus.has("upos") else tag
    own = np.arange(len(corpus))
    head = np.where(corpus.heads < 0, own, corpus.heads)
    side = np.sign(head - own) + 1
    return [
        (word, np.roll(coarse, 1)),
        (word, np.roll(coarse, -1)),
        (word, coarse[head], side),
        (coarse, word[head], side),
        (word, word[head]),
        (tag, tag[head], _numbered(corpus.relations)),
        (coarse, coarse[head], coarse[head[head]], side, side[head]),
        (np.roll(coarse, 1), coarse, coarse[head], np.roll(coarse, -1)[head], side),
        (tag, tag[head], np.clip(head - own, -FAR, FAR) + FAR),
        (np.roll(tag, 1), tag, np.roll(tag, -1)),
    ]


def _numbered(values: Iterable[Any]) -> Indices:
    """The values as 0, 1, 2 and so on, in the order in which each first occurs."""
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.intp)
