"""The trees of a treebank, as the arrays that decoders and trainers take."""

import logging
from collections.abc import Sequence

import numpy as np

from jufa.decode.trees import Heads
from jufa.errors import DataError
from jufa.text import Sentence
from jufa.text.tree import check_tree, tree_fault


def check_length(sentence: Sentence, limit: int) -> None:
    if len(sentence) > limit:
        problem = f"a sentence of {len(sentence):,} words is past this parser's limit of {limit:,}"
        raise DataError(f"{problem}; split it", sentence.place)


def usable(sentences: Sequence[Sentence], skip_broken: bool) -> list[Sentence]:
    """Those that have words and, with `skip_broken`, a sound tree. The skipped are counted."""
    kept: list[Sentence] = []
    broken: list[Sentence] = []
    for sentence in filter(None, sentences):
        (broken if skip_broken and tree_fault(sentence) else kept).append(sentence)
    if broken:
        first = DataError(str(tree_fault(broken[0])), broken[0].place)
        logging.getLogger(__name__).warning(
            "skipped %d broken trees of %d; the first: %s", len(broken), len(sentences), first
        )
    return kept


def gold_trees(sentences: Sequence[Sentence], limit: int) -> list[Heads]:
    """The tree of each training sentence. A broken one is refused, with its place."""
    if not any(sentence.has("heads") for sentence in sentences):
        raise DataError("there are no trees to learn from; give a treebank with a HEAD column")
    for sentence in sentences:
        check_length(sentence, limit)
        check_tree(sentence)
    return [np.array([0, *sentence.heads], np.int32) for sentence in sentences]


def lifted(tree: Heads) -> Heads:
    """A projective tree: each crossing arc, shortest first, moves up to the grandparent.

    After Nivre and Nilsson (2005).
    """
    heads: list[int] = tree.tolist()
    while _crosses(heads):
        word = min(
            (word for word in range(1, len(heads)) if not _projective(heads, word)),
            key=lambda word: abs(heads[word] - word),
        )
        heads[word] = heads[heads[word]]
    return np.array(heads, np.int32)


def _crosses(heads: list[int]) -> bool:
    spans = sorted((min(arc), -max(arc)) for arc in enumerate(heads))
    open_ends: list[int] = []
    for start, negated_end in spans:
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if open_ends and open_ends[-1] < -negated_end:
            return True
        open_ends.append(-negated_end)
    return False


def _projective(heads: list[int], word: int) -> bool:
    """Whether the word's head dominates everything under its arc."""
    head = heads[word]
    for between in range(min(head, word) + 1, max(head, word)):
        while between not in (0, head):
            between = heads[between]
        if between != head:
            return False
    return True
