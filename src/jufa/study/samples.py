"""What each seed of a study tests on, and the samples that it trains on."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from jufa.errors import DataError, UsageError
from jufa.text import Sentence
from jufa.treebank.forms import folded_text

Size = int | Literal["all"]
SHARES = 5
MAX_TEST = 2_000
RUN = 10
"""Neighbours share words, so they are held out in runs of this many."""
MIN_SENTENCES = 10
HELD_OUT = (
    f"Each seed holds out a different fifth, or about {MAX_TEST:,} sentences if that is fewer, "
    "and samples the rest."
)
GIVEN_TEST = "Each seed draws its own samples, and all are scored on the test set."


class Fold(NamedTuple):
    train: list[Sentence]
    """Shuffled, so that its first n sentences are a sample, which holds every smaller one."""
    test: list[Sentence]


def folds(
    corpus: Sequence[Sentence],
    seeds: int,
    test: Sequence[Sentence] | None = None,
    shares: int = SHARES,
) -> list[Fold]:
    """One for each seed, with equally many sentences to train on and no test text among them."""
    if test is None and len(corpus) < MIN_SENTENCES:
        problem = f"{len(corpus)} sentences are too few to hold some out"
        raise DataError(f"{problem}; give {MIN_SENTENCES} or more", corpus[0].place)
    shares = max(shares, len(corpus) // MAX_TEST)
    share = np.arange(len(corpus)) // np.clip(len(corpus) // shares**2, 1, RUN) % shares
    texts = list(map(folded_text, corpus))
    found = []
    for seed in range(seeds):
        held = list(test or (corpus[i] for i in np.flatnonzero(share == seed % shares).tolist()))
        hidden = set(map(folded_text, held))
        rest = [s for s, text in zip(corpus, texts, strict=True) if text not in hidden]
        found.append(Fold(shuffled(rest, seed), held))
    if not (size := min(len(fold.train) for fold in found)):
        raise DataError("every sentence is in the test set too; give others", corpus[0].place)
    return [Fold(fold.train[:size], fold.test) for fold in found]


def shuffled(sentences: Sequence[Sentence], seed: int) -> list[Sentence]:
    return [sentences[i] for i in np.random.default_rng(seed).permutation(len(sentences))]


def apart_from(corpus: Iterable[Sentence], others: Iterable[Sentence]) -> list[Sentence]:
    texts = set(map(folded_text, others))
    return [sentence for sentence in corpus if folded_text(sentence) not in texts]


def first_words(sentences: Sequence[Sentence], words: int) -> list[Sentence]:
    """As many of the first sentences as fit in `words`, and at least one."""
    fitting = np.searchsorted(np.cumsum(list(map(len, sentences))), words, "right")
    return list(sentences[: max(int(fitting), 1)])


def round_sizes(low: float, high: float) -> list[int]:
    """Those of 1, 2, 5, 10, 20, 50 and so on that lie in the range."""
    return [n for power in range(9) for m in (1, 2, 5) if low <= (n := m * 10**power) <= high]


def checked_sizes(sizes: Iterable[Size], available: int, name: str) -> list[int]:
    numbers = [available if size == "all" else size for size in sizes]
    for size in numbers:
        if not isinstance(size, int) or size < 1:
            raise UsageError(f"a size is a number of sentences or 'all', not {size!r}")
        if size > available:
            problem = f"{name} has {available:,} sentences to train on, not {size:,}"
            raise DataError(f"{problem}; ask for fewer, or for 'all'")
    return sorted(set(numbers))
