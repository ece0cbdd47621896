"""Find the words of a raw text that a segmenter does not know.

A word holds together (mutual information), has varied neighbours (branching entropy; Jin and
Tanaka-Ishii 2006), and has edges where the segmenter also leans towards a cut.
"""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jufa.errors import UsageError
from jufa.features.kernels.matcher import Matcher
from jufa.segmenters.base import Segmenter
from jufa.segmenters.ngrams import Ngrams, frequent_ngrams

MIN_COUNT = 3
MAX_LENGTH = 6
LONGEST = 20
MIN_SCORE = 0.4
MIN_EDGE = 0.18
"""The least mean probability of a cut at a word's weaker edge."""
MIN_MISSED = 0.05
"""A word is new if the segmenter misses this share of its occurrences."""
COMPOUND_BOND, COMPOUND_ENTROPY = 0.9, 1.4
BLOCK_LINES = 2000


class NewWord(NamedTuple):
    word: str
    frequency: int
    missed: int
    """How many of its occurrences the segmenter would not cut as a word."""
    score: float
    """Roughly the chance that those were wrong."""
    cohesion: float
    entropy: float


def discover(
    segmenter: Segmenter,
    lines: Iterable[str],
    matcher: Matcher | None = None,
    *,
    known: Container[str] = (),
    min_count: int = MIN_COUNT,
    max_length: int = MAX_LENGTH,
    min_score: float = MIN_SCORE,
    compounds: bool = True,
) -> list[NewWord]:
    """The new words, those that would mend most cuts first.

    With `compounds`, a string whose parts hardly occur apart counts even if the segmenter is sure
    of splitting it, as its standard may require.

    A longer word that the segmenter already finds comes too if a new one lies inside it, since a
    dictionary with only the short one would break it.
    """
    if min_count < 2 or not 2 <= max_length <= LONGEST or not 0 <= min_score <= 1:
        raise UsageError(
            f"min-count must be 2 or more, max-length 2 to {LONGEST}, and min-score 0 to 1"
        )
    # A line counts once, or a repeated heading would pass for a word.
    distinct = list(dict.fromkeys(lines))
    firsts = range(0, len(distinct), BLOCK_LINES)
    blocks = ["\n".join(distinct[first : first + BLOCK_LINES]) for first in firsts] or [""]
    cuts = np.concatenate([segmenter.cut_probabilities(block, matcher) for block in blocks])
    text, found, shorter = "\n".join(blocks), [], Matcher()
    for ngrams in frequent_ngrams(text, min_count, max_length):
        for candidate in _candidates(text, ngrams, cuts, min_score, compounds):
            share = candidate.missed / candidate.frequency
            new = share >= MIN_MISSED and candidate.score >= min_score
            needed = new or (share < 0.5 and shorter.find_all(candidate.word))
            if needed and candidate.word not in known:
                found.append(candidate)
                shorter.add(candidate.word)
    return sorted(found, key=lambda new: (-new.missed * new.score, -new.frequency, new.word))


def _candidates(
    text: str, ngrams: Ngrams, cuts: NDArray[np.float32], min_score: float, compounds: bool
) -> Iterator[NewWord]:
    """The strings that score well, and those that the segmenter mostly finds."""
    starts, length = ngrams.places, ngrams.length
    edge = np.minimum(cuts[starts], cuts[starts + length])
    inner = np.max([cuts[starts + step] for step in range(1, length)], axis=0)
    whole = np.minimum(edge, 1 - inner)
    missed = np.bincount(ngrams.numbers[whole < 0.5], minlength=len(ngrams.counts))
    # Listing a word changes only the places where it is missed, so those are what count.
    weights = (whole < 0.5) + 0.001
    near_miss = ngrams.mean(whole * weights) / ngrams.mean(weights)
    # A logistic regression on whether a missed occurrence was a word; see docs/new-words.md.
    log_odds = (
        (-0.15 if length == 2 else -1.1 if length == 3 else -2.0)
        + 0.22 * ngrams.cohesion
        + ngrams.entropy
        - 0.5 * np.log(ngrams.counts)
        + np.log((near_miss + 0.01) / (1.01 - near_miss))
    )
    if compounds:
        bond, variety = ngrams.bond - COMPOUND_BOND, ngrams.entropy - COMPOUND_ENTROPY
        log_odds = np.maximum(log_odds, np.minimum(8 * bond, 3 * variety))
    scores = 1 / (1 + np.exp(-log_odds))
    likely = (scores >= min_score) & (ngrams.mean(edge) >= MIN_EDGE)
    chosen = np.flatnonzero(likely | (2 * missed < ngrams.counts))
    words = (text[start : start + length] for start in ngrams.examples[chosen].tolist())
    figures = (ngrams.counts, missed, scores, ngrams.cohesion, ngrams.entropy)
    return map(NewWord, words, *(column[chosen].round(3).tolist() for column in figures))
