"""The noisy channel: the words that maximise P(input | words) P(words), over a lattice."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from jufa.errors import UsageError
from jufa.features.kernels.hashing import hash_cells
from jufa.lm.kernels.search import Scorer, Search
from jufa.lm.model import LanguageModel

MAX_BEST = 100
BEAM = 16
Weighted = Sequence[tuple[LanguageModel, float]]


class Lattice(NamedTuple):
    """[edges] each. A path leads from node 0 to the highest, and every edge goes up."""

    starts: ArrayLike
    ends: ArrayLike
    words: list[str]
    """What the models score: a word, several with spaces between them, or none."""
    scores: ArrayLike
    """log10 P(this stretch of the input | the word)."""
    texts: list[str] | None = None
    """What the edges write, if not their words."""


class Hypothesis(NamedTuple):
    text: str
    score: float
    """log10 of the channel's probability, plus each model's log10 times its weight."""
    words: list[str]


def decode(
    lattice: Lattice,
    models: LanguageModel | Weighted,
    n: int = 1,
    *,
    beam: int = BEAM,
    margin: float = np.inf,
) -> list[Hypothesis]:
    """The `n` best distinct texts, or fewer if the lattice has no more.

    Each node keeps `beam` paths for each text wanted, and none more than `margin` below its best.
    A model of characters scores the characters of the same words.
    """
    check_count(n)
    weighted = [(models, 1.0)] if isinstance(models, LanguageModel) else models
    if beam < 1 or not weighted or not all(0 <= weight < np.inf for _, weight in weighted):
        raise UsageError("decoding needs a beam of 1 or more, and a model with a weight from 0")
    starts, ends = np.asarray(lattice.starts, np.int64), np.asarray(lattice.ends, np.int64)
    scores, words = np.asarray(lattice.scores, np.float64), list(lattice.words)
    texts = words if lattice.texts is None else list(lattice.texts)
    if not starts.shape == ends.shape == scores.shape == (len(words),) == (len(texts),):
        raise UsageError("a lattice needs a start, an end, a word and a score for each edge")
    if not (np.all((starts >= 0) & (starts < ends)) and np.all(scores < np.inf)):
        raise UsageError("a lattice's edges must go up from node 0, and their scores be numbers")
    if not words:
        return []
    if np.any(starts[1:] < starts[:-1]):
        order = np.argsort(starts, kind="stable")
        starts, ends, scores = starts[order], ends[order], scores[order]
        words, texts = [words[row] for row in order], [texts[row] for row in order]
    if ends.max() > 2 * len(words):  # Nodes may be times, and each number would take memory.
        numbers = np.unique(np.concatenate([[0], starts, ends]))
        starts, ends = np.searchsorted(numbers, [starts, ends]).astype(np.int64)
    scorer: Any = None
    for model, weight in reversed(weighted):
        scorer = Scorer(model.ngrams.stepper, weight, *model.vocabulary.encode(words), scorer)
    states = [model.start() for model, _ in weighted]
    search = Search(int(ends.max()) + 1, states, beam * n, n)
    paths = search.run(starts, ends, scores, hash_cells(texts), scorer, margin)
    return [
        Hypothesis("".join([texts[e] for e in edges]), score, [words[e] for e in edges if words[e]])
        for score, edges in paths
    ]


def check_count(n: int) -> None:
    if not 1 <= n <= MAX_BEST:
        raise UsageError(f"ask for 1 to {MAX_BEST} results, not {n}")
