"""Estimating an n-gram model from sentences, in memory."""

import math
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import NamedTuple

import numpy as np

from jufa.errors import DataError, UsageError
from jufa.learn.footprint import require_room
from jufa.lm.kernels.counting import Counter
from jufa.lm.model import LanguageModel
from jufa.lm.ngrams import Ngrams, Numbers, log10
from jufa.lm.smoothing import FIXED_DISCOUNTS, SMOOTHINGS, AddK, KneserNey, MaximumLikelihood
from jufa.lm.vocabulary import BEGIN, MARKER_NAMES, Text, Unit, Vocabulary, batches

MAX_ORDER = 6
MOST_NODES = 2**31 - 8
CHECK_EVERY = 1 << 20
BYTES_PER_WORD = 200


class SmallCorpusWarning(UserWarning):
    """There was too little text to estimate Kneser-Ney's discounts."""


class Counted(NamedTuple):
    """One order's n-grams, sorted. The first two arrays hold rows of the order below."""

    contexts: Numbers
    suffixes: Numbers
    counts: Numbers
    opening: int
    """How many begin a sentence. They come first."""


def bytes_per_token(order: int) -> int:
    """The most that training takes beside its vocabulary, which is when no n-gram repeats."""
    return 32 + 36 * order


def train(
    sentences: Iterable[Text],
    order: int = 3,
    *,
    unit: Unit = "words",
    smoothing: str = "kneser-ney",
    prune: Sequence[int] = (),
    k: float | None = None,
) -> LanguageModel:
    """Estimate a model. Blank sentences are skipped.

    An n-gram seen at most `prune[n - 1]` times is left out; the last threshold serves the orders
    above it too. `k` is what add-k adds, 1 by default.
    """
    thresholds = _thresholds(order, prune)
    smoother = _smoother(smoothing, k)
    tokens, words = _read(sentences, unit, order)
    lines = int(np.sum(tokens == BEGIN))
    card = {
        "smoothing": smoothing,
        "prune": thresholds,
        "sentences": lines,
        "tokens": len(tokens) - lines,
    }
    levels = _count(tokens, len(MARKER_NAMES) + len(words), order)
    del tokens
    ngrams = _estimate(levels, smoother, thresholds)
    if isinstance(smoother, KneserNey) and (fixed := smoother.fixed_discounts):
        warnings.warn(
            f"the counts are too few or too even to estimate the discounts of order "
            f"{', '.join(map(str, fixed))}; using the fixed discounts {FIXED_DISCOUNTS} there",
            SmallCorpusWarning,
            stacklevel=2,
        )
    kept_words = words[: ngrams.levels[0].stop - 1 - len(MARKER_NAMES)]
    return LanguageModel(Vocabulary.of_words(kept_words, unit), ngrams, card | asdict(smoother))


def _thresholds(order: int, prune: Sequence[int]) -> list[int]:
    if not 1 <= order <= MAX_ORDER:
        raise UsageError(f"the order must be from 1 to {MAX_ORDER}, not {order}")
    given = list(prune) or [0]
    if len(given) > order or given != sorted(given) or given[0] < 0:
        raise UsageError(
            f"give at most {order} pruning thresholds, one for each order and none less than the "
            "one before, such as 0,0,1"
        )
    return given + given[-1:] * (order - len(given))


def _smoother(name: str, k: float | None) -> MaximumLikelihood:
    if name not in SMOOTHINGS:
        raise UsageError(f"unknown smoothing {name!r}; choose from {', '.join(SMOOTHINGS)}")
    if k is None:
        return SMOOTHINGS[name]()
    if name != AddK.name or not 1e-9 <= k < math.inf:
        raise UsageError("k is for add-k smoothing alone, and must be at least 1e-9")
    return AddK(k)


def _read(sentences: Iterable[Text], unit: Unit, order: int) -> tuple[Numbers, list[str]]:
    """The tokens and their words, numbered by frequency. It stops at a corpus that cannot fit."""
    growing, parts, total, checked = Vocabulary.of_names([], unit), [], 0, 0
    words: list[str] = []
    for batch in batches(sentences):
        parts.append(growing.encode_nonblank(batch, words))
        total += len(parts[-1])
        if total > checked + CHECK_EVERY:
            _require_room(checked := total, len(words), order, "its first")
    if not words:
        raise DataError("the corpus is empty; give text with a sentence on each line")
    _require_room(total, len(words), order, "its")
    tokens = np.concatenate(parts)
    markers = len(MARKER_NAMES)
    by_frequency = np.argsort(-np.bincount(tokens)[markers:], kind="stable")
    numbers = np.arange(markers + len(words), dtype=np.int32)
    numbers[markers + by_frequency] = numbers[markers:].copy()
    return numbers.take(tokens), [words[row] for row in by_frequency.tolist()]


def _require_room(tokens: int, words: int, order: int, which: str) -> None:
    remedy = "give less text or a lower order"
    if tokens * order > MOST_NODES:
        raise DataError(f"order {order} takes at most {MOST_NODES // order:,} tokens; {remedy}")
    each = bytes_per_token(order)
    cause = f"that is {each} MB a million for {which} {tokens:,} tokens"
    require_room(each * tokens + BYTES_PER_WORD * words, f"{cause}, so {remedy}")


def _count(tokens: Numbers, vocabulary: int, order: int) -> list[Counted]:
    counter = Counter(tokens, vocabulary)
    contexts, suffixes, counts = counter.next_order()
    counts[BEGIN] = 0  # It is never predicted.
    levels = [Counted(contexts, suffixes, counts, BEGIN + 1)]
    for _ in range(1, order):
        contexts, suffixes, counts = counter.next_order()
        opening = int(np.searchsorted(contexts, np.int32(levels[-1].opening)))
        levels.append(Counted(contexts, suffixes, counts, opening))
    return levels


def _estimate(levels: list[Counted], smoother: MaximumLikelihood, thresholds: list[int]) -> Ngrams:
    """Empties `levels` as it goes, to save memory."""
    parents, words, scores, backoffs = [], [], [], []
    size = len(MARKER_NAMES) + int(np.sum(levels[0].counts[len(MARKER_NAMES) :] > thresholds[0]))
    # Of the order below: each n-gram's probability and last word, and the rows that are kept.
    lower, last_words = np.array([1 / (size - 1)]), np.arange(len(levels[0].counts), dtype=np.int32)
    kept_below: slice | Numbers = slice(None)
    node_of, nodes = np.zeros(1, np.int32), 1
    for n, threshold in enumerate(thresholds, 1):
        contexts, suffixes, seen, opening = levels.pop(0)
        counts = seen
        if levels:  # Nothing precedes a sentence, so the n-grams that open one keep their counts.
            counts = smoother.lower_counts(seen, levels[0].suffixes)
            counts[:opening] = seen[:opening]
        own = smoother.kept(counts)
        kept: slice | Numbers = slice(None)
        if threshold:
            keep = seen > threshold if n > 1 else last_words < size
            own *= keep
            kept = np.flatnonzero(keep).astype(np.int32)
        rows = contexts.astype(np.intp)
        sums = np.bincount(rows, counts, len(lower)).astype(np.float64, copy=False)
        totals = smoother.totals(sums, contexts, counts, size - 1)
        totals[totals == 0] = 1
        left = 1 - np.bincount(rows, own, len(lower)) / totals
        own /= totals.take(rows)
        lower = lower.take(suffixes)
        lower *= left.take(rows)
        lower += own
        del own, rows, sums, totals
        last_words = last_words.take(suffixes) if n > 1 else last_words
        parents.append(node_of.take(contexts[kept]))
        words.append(last_words[kept])
        scores.append(log10(lower[kept]))
        backoffs.append(log10(left[kept_below]))
        if levels:
            node_of = np.empty(len(lower), np.int32)
            node_of[kept] = np.arange(nodes, nodes := nodes + len(words[-1]), dtype=np.int32)
        kept_below = kept
    scores[0][BEGIN] = 0
    ngrams = Ngrams.unscored(parents, words)
    np.concatenate(scores, out=ngrams.scores[1:])
    np.concatenate(backoffs, out=ngrams.backoffs)
    return ngrams
