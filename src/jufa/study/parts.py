"""Find the unlike parts of a domain.

Sentences are halved by their words, again and again, with two-means in a latent semantic space.
A halving stands only if each side predicts its own words much better than the other side does.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jufa.evaluate.corpus import Indices
from jufa.text import Sentence
from jufa.treebank import fold

MIN_GAP = 18.0
"""By how many points the unseen rate across two parts must exceed the rate within them."""
MIN_SHARE = 0.1
MIN_WORDS = 1_000
SAMPLE_WORDS = 20_000
"""The most that a rate is measured against, so that gaps in large and small texts compare."""
DIMENSIONS = 8
NEIGHBOURS, LEAN = 9, 2.0
STARTS, ITERATIONS = 3, 20
RUNS = 20
"""A side is cut into this many runs, of which every other one is held out."""
TYPICAL_WORDS = 6


class Part(NamedTuple):
    sentences: Indices
    share: float
    """Of the domain's words, in percent."""
    gap: float
    """The points by which it differed from the sentences that it was last parted from."""
    typical: list[str]


def unlike_parts(sentences: Sequence[Sentence]) -> list[Part]:
    """The parts, largest first; or none, if the text is of a piece."""
    counts, words = _counts(sentences)
    total = counts.sum()
    waiting, parts = [(np.arange(len(sentences)), 0.0)], []
    while waiting:
        rows, gap = waiting.pop()
        if halves := _halved(counts[rows], max(MIN_WORDS, MIN_SHARE * total)):
            side, apart = halves
            waiting += [(rows[side], apart), (rows[~side], apart)]
        else:
            own = counts[rows].sum(axis=0)
            typical = [words[i] for i in _typical(own, counts.sum(axis=0) - own)]
            parts.append(Part(rows, float(100 * own.sum() / total), gap, typical))
    return sorted(parts, key=lambda part: -part.share) if len(parts) > 1 else []


def _counts(sentences: Sequence[Sentence]) -> tuple[Any, list[str]]:
    """A sparse [sentences, words] table of the folded words that have a letter, and those words."""
    from scipy.sparse import csr_array

    written = Counter(word for sentence in sentences for word in sentence.words)
    numbers: dict[str, int] = {}
    column = {
        word: numbers.setdefault(fold(word), len(numbers))
        for word in written
        if any(map(str.isalpha, word))
    }
    columns = np.array([column.get(word, -1) for s in sentences for word in s.words], np.intp)
    rows = np.repeat(np.arange(len(sentences)), list(map(len, sentences)))[columns >= 0]
    cells = np.ones(len(rows)), (rows, columns[columns >= 0])
    spelling = {column[word]: word for word, _ in reversed(written.most_common()) if word in column}
    return csr_array(cells, (len(sentences), len(numbers))), [spelling[i] for i in numbers.values()]


def _halved(counts: Any, least: float) -> tuple[NDArray[np.bool_], float] | None:
    """One side of the best halving, and its gap, if each side has `least` words."""
    sizes = counts.sum(axis=1)
    if sizes.sum() < 2 * least:
        return None
    best = None
    for side in (side for points in _placings(counts) for side in _two_means(points)):
        if min(sizes[side].sum(), sizes[~side].sum()) >= least:
            gap = _gap(counts[np.flatnonzero(side)], counts[np.flatnonzero(~side)])
            if gap >= (best[1] if best else MIN_GAP):
                best = side, gap
    return best


def _two_means(points: NDArray[np.float64]) -> Iterator[NDArray[np.bool_]]:
    """One side of a clustering, starting from each of the main directions."""
    for direction in points.T[:STARTS]:
        side = direction > 0
        for _ in range(ITERATIONS):
            if side.all() or not side.any():
                break
            ours, theirs = points[side].mean(axis=0), points[~side].mean(axis=0)
            side = (points - (ours + theirs) / 2) @ (ours - theirs) > 0
        yield side


def _placings(counts: Any) -> Iterator[NDArray[np.float64]]:
    """[sentences, dimensions]: each leaning towards its neighbours, then, in case the file is
    shuffled, each by itself."""
    from scipy.ndimage import uniform_filter1d
    from scipy.sparse.linalg import LinearOperator, aslinearoperator, svds

    present = (counts > 0).astype(float)
    spread = present.sum(axis=0)
    size = counts.shape[0]
    useful = np.flatnonzero((spread > 1) & (spread < size))
    if min(size, len(useful)) <= DIMENSIONS + 1:
        return
    weights = present[:, useful] * np.log(size / spread[useful])
    weights = (weights / np.sqrt((weights**2).sum(axis=1) + 1)[:, None]).tocsr()

    def blended(values: NDArray[Any], lean: float) -> NDArray[Any]:
        values = values - values.mean(axis=0)
        values = values + lean * uniform_filter1d(values, NEIGHBOURS, axis=0)
        return values - values.mean(axis=0)

    for lean in LEAN, 0:
        blend = partial(blended, lean=lean)
        table = LinearOperator((size, size), blend, blend) @ aslinearoperator(weights)
        start = np.random.default_rng(0).random(min(weights.shape))
        points, scales, _ = svds(table, DIMENSIONS, tol=1e-3, v0=start)
        points = (points * scales)[:, ::-1]
        yield points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-9)


def _gap(first: Any, second: Any) -> float:
    """The unseen rate across the sides less that within them, against equally many words."""
    samples = []
    for side in first, second:
        odd = np.arange(side.shape[0]) * RUNS // side.shape[0] % 2 == 1
        samples.append([side[np.flatnonzero(odd)], side[np.flatnonzero(~odd)]])
    size = min(SAMPLE_WORDS, *(known.sum() for known, _ in samples))
    seen = []
    for known, _ in samples:
        order = np.random.default_rng(0).permutation(known.shape[0])
        enough = order[known.sum(axis=1)[order].cumsum() <= size]
        seen.append(known[enough].sum(axis=0) > 0)
    tests = [test.sum(axis=0) / max(test.sum(), 1) for _, test in samples]
    return float(50 * (tests[0] - tests[1]) @ (seen[0].astype(float) - seen[1]))


def _typical(own: NDArray[Any], others: NDArray[Any]) -> list[int]:
    """The words whose counts most exceed what the other parts would lead one to expect."""
    expected = (others + 1) * own.sum() / (others + 1).sum()
    return np.argsort(-np.log1p(own) * np.log((own + 1) / (expected + 1)))[:TYPICAL_WORDS].tolist()
