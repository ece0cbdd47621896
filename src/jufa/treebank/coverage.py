"""Order sentences so that each covers the most doubt that those before it leave.

A word shows a few patterns: its form, and its arc in several degrees of detail. Annotating it is
worth the model's doubt about it, less as its patterns are seen more often. That gain only ever
falls, so thresholds that fall in small steps find nearly the greedy order without a heap
(Badanidiyuru and Vondrák 2014).
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jufa.evaluate.corpus import Corpus, Indices
from jufa.text import Sentence
from jufa.text.folding import Folding

OVERHEAD = 2
"""What opening a sentence costs an annotator, in words. It keeps fragments from coming first."""
MIN_DOUBT = 0.03
STEP = 0.98


def doubts(sentences: Sequence[Sentence]) -> NDArray[np.float64]:
    """[words]: the chance that a word, its tag or its head is wrong, as far as that is known."""
    sure = np.ones(sum(map(len, sentences)))
    for column in "words", "upos", "heads":
        cells = (s.confidence.get(column) or [1.0] * len(s) for s in sentences)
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

    values = _novelty(seen)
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
                values[shown] = _novelty(seen[shown])
                yield index, float(gain)


def _novelty(seen: Indices) -> NDArray[np.float64]:
    return 1 / np.sqrt(1 + seen)


def _patterns(corpus: Corpus, trees: bool) -> Indices:
    """[words, kinds]: a number for each pattern, which no two kinds share."""
    spellings = _numbered(corpus.words)
    word = _numbered(map(Folding.standard(), dict.fromkeys(corpus.words)))[spellings]
    kinds: list[tuple[NDArray[Any], ...]] = [(word,)]
    if trees:
        tag = _numbered(np.where(corpus.upos.astype(bool), corpus.upos, corpus.xpos))
        head = np.where(corpus.heads < 0, np.arange(len(corpus)), corpus.heads)
        side = np.sign(head - np.arange(len(corpus))) + 1
        kinds += [
            (word, tag[head], side),
            (tag, word[head], side),
            (np.roll(tag, 1), tag, np.roll(tag, -1), tag[head], side),
        ]
    columns, first = [], 0
    for parts in kinds:
        keys = np.ravel_multi_index(parts, [part.max() + 1 for part in parts])
        distinct, numbers = np.unique(keys, return_inverse=True)
        columns.append(first + numbers)
        first += len(distinct)
    return np.stack(columns, axis=1)


def _numbered(values: Iterable[Any]) -> Indices:
    """The values as 0, 1, 2 and so on, in the order in which each first occurs."""
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.intp)
