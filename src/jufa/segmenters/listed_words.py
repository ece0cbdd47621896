"""Turn a list of words into partly marked text, from which a trained segmenter can learn them."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from jufa.features.kernels.matcher import Matcher
from jufa.formats.partial import partly_marked
from jufa.segmenters.base import Segmenter
from jufa.text import Sentence

CONTEXTS = 4
NEIGHBOURS = 200
MIN_EDGE = 0.1
"""An occurrence counts only if the segmenter gives a cut at each of its edges this chance."""


def in_contexts(words: Sequence[str], symbols: NDArray[np.uint64], seed: int) -> Iterator[Sentence]:
    """Each word a few times, between characters drawn from the first `symbols`, the commonest."""
    # Symbols in ASCII are mostly stand-ins, such as the one for any number.
    neighbours = [*map(chr, symbols[symbols > 0x7F][:NEIGHBOURS].tolist()), "，"]
    random = np.random.default_rng(seed)
    for word in words:
        for a, b, c, d in random.integers(len(neighbours), size=(CONTEXTS, 4)).tolist():
            pieces = [neighbours[a] + neighbours[b], word, neighbours[c] + neighbours[d]]
            yield Sentence.from_words(pieces, fixed={"words": {1}})


def in_raw_text(
    words: Sequence[str], lines: Iterable[str], segmenter: Segmenter
) -> Iterator[Sentence]:
    """The lines that hold listed words, with those marked: longest first, and none overlapping."""
    matcher = Matcher()
    for word in words:
        matcher.add(word)
    for line in dict.fromkeys(lines):
        if not (matches := matcher.find_all(line)):
            continue
        cuts, free = segmenter.cut_probabilities(line).tolist(), [True] * len(line)
        spans = []
        for start, end, _ in sorted(matches, key=lambda match: match[0] - match[1]):
            if free[start] and free[end - 1] and min(cuts[start], cuts[end]) >= MIN_EDGE:
                free[start:end] = [False] * (end - start)
                spans.append((start, end))
        yield partly_marked(line, spans)
