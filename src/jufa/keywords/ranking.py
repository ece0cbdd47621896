"""Rank the candidate words of one text. None stands for a word that is no candidate."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jufa.keywords.rarity import Rarity

Ranking = list[tuple[str, float]]
"""Words with their weights, heaviest first, and equals in the text's order."""
DAMPING = 0.85
ROUNDS = 100
WINDOW = 5


def by_tfidf(words: Sequence[str | None], rarity: Rarity) -> Ranking:
    """A word's share of the candidates, times its inverse document frequency."""
    counts = Counter(filter(None, words))
    total = counts.total()
    return _sorted([(word, count / total * rarity(word)) for word, count in counts.items()])


def by_textrank(words: Sequence[str | None], window: int = WINDOW) -> Ranking:
    """PageRank over the words that share a window, scaled so that the first has 1.

    Mihalcea and Tarau 2004, with an edge weighing as often as its words meet.
    """
    numbers = {word: n for n, word in enumerate(dict.fromkeys(filter(None, words)))}
    if not numbers:
        return []
    nodes = np.array([numbers[word] if word else -1 for word in words])
    steps = range(1, min(window, len(nodes)))
    pairs = np.hstack([np.empty((2, 0), int), *([nodes[:-n], nodes[n:]] for n in steps)])
    pairs = pairs[:, pairs.min(axis=0) >= 0]
    sources, targets = np.hstack([pairs, pairs[::-1]])
    shares = DAMPING / np.bincount(sources, minlength=len(numbers))[sources]
    ranks: NDArray[np.floating] = np.ones(len(numbers))
    for _ in range(ROUNDS):
        before = ranks
        ranks = 1 - DAMPING + np.bincount(targets, shares * ranks[sources], len(numbers))
        if np.abs(ranks - before).max() < 1e-6:
            break
    # Rounded, so that the order of additions does not break a tie.
    return _sorted(list(zip(numbers, (ranks / ranks.max()).round(12).tolist(), strict=True)))


def _sorted(ranking: Ranking) -> Ranking:
    return sorted(ranking, key=lambda item: -item[1])
