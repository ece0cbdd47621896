"""The repeated strings of Chinese characters in a raw text, with what marks a word among them."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jufa.features.kernels.index import KeyIndex

Floats = NDArray[np.float64]
ABSENT = -1


class Ngrams(NamedTuple):
    """The frequent strings of one length. From `counts` on, each field has an item a string."""

    length: int
    places: NDArray[np.intp]
    """The offset of every occurrence,"""
    numbers: NDArray[np.int32]
    """and which string it is."""
    counts: NDArray[np.int64]
    examples: NDArray[np.intp]
    """The offset of one occurrence."""
    cohesion: Floats
    """The pointwise mutual information of its two parts, in nats, at the weakest split."""
    bond: Floats
    """Cohesion as a share of the most it could be, which is when the parts never occur apart."""
    entropy: Floats
    """The entropy of the next character, in nats, on the side where that is lower."""

    def mean(self, values: NDArray[np.floating]) -> Floats:
        """Of a value for each occurrence."""
        return np.bincount(self.numbers, values, len(self.counts)) / self.counts


def frequent_ngrams(text: str, min_count: int, max_length: int) -> Iterator[Ngrams]:
    """From length 2 up. Only a frequent string is extended, so long ones cost little."""
    codes = np.frombuffer(f"{text}\n".encode("utf-32-le", "surrogatepass"), "<u4")
    alphabet = KeyIndex()
    characters = alphabet.add_all(codes.astype(np.uint64))
    names = (unicodedata.name(chr(code), "") for code in alphabet.keys.tolist())
    characters[~np.array([name.startswith("CJK") for name in names])[characters]] = ABSENT
    places = np.flatnonzero(characters != ABSENT)
    numbers, total = characters[places], len(places)
    count_at = [_scattered(np.bincount(numbers)[numbers], places, len(codes))]
    for length in range(2, max_length + 1):
        following = characters[places + length - 1]
        places, numbers, counts = _extended(places, numbers, following, min_count)
        if not len(places):
            return
        examples = np.zeros(len(counts), np.intp)
        examples[numbers] = places
        parts = [
            count_at[split - 1][examples] * 1.0 * count_at[length - split - 1][examples + split]
            for split in range(1, length)
        ]
        cohesion = np.log(counts * total / np.max(parts, axis=0))
        sides = (_entropy(numbers, characters[places + step], counts) for step in (-1, length))
        bond = cohesion / np.log(total / counts)
        yield Ngrams(length, places, numbers, counts, examples, cohesion, bond, np.minimum(*sides))
        count_at.append(_scattered(counts[numbers], places, len(codes)))


def _extended(
    places: NDArray[np.intp], numbers: NDArray[np.int32], more: NDArray[np.int32], min_count: int
) -> tuple[NDArray[np.intp], NDArray[np.int32], NDArray[np.int64]]:
    """The places, numbers and counts of the frequent strings that one `more` character makes."""
    present = more != ABSENT
    longer = KeyIndex().add_all(numbers[present].astype(np.uint64) << 21 | more[present].view("u4"))
    counts = np.bincount(longer)
    frequent = counts >= min_count
    kept = frequent[longer]
    renumbered = np.cumsum(frequent, dtype=np.int32) - 1
    return places[present][kept], renumbered[longer[kept]], counts[frequent]


def _entropy(
    numbers: NDArray[np.int32], neighbours: NDArray[np.int32], counts: NDArray[np.int64]
) -> Floats:
    """Each punctuation mark, digit or space counts as a neighbour never seen before."""
    places, pairs, repeats = _extended(np.arange(len(numbers)), numbers, neighbours, 2)
    sums = np.bincount(numbers[places], np.log(repeats)[pairs], len(counts))
    return np.maximum(np.log(counts) - sums / counts, 0)


def _scattered(values: NDArray[np.int64], places: NDArray[np.intp], size: int) -> NDArray[np.int32]:
    spread = np.zeros(size, np.int32)
    spread[places] = values
    return spread
