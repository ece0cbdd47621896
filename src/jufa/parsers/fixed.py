"""Heads that the caller fixed: checking them, and making any tree hold them."""

import numpy as np

from jufa.decode.trees import FREE, NOT_ROOT, Heads
from jufa.errors import DataError
from jufa.text import Sentence
from jufa.text.tree import cycles


def fixed_heads(sentence: Sentence, root_label: str) -> Heads | None:
    """Each word's fixed head, or FREE, or NOT_ROOT. None if nothing is fixed.

    A fixed label says whether its word is the root, unless the head is fixed too.
    """
    heads = {i + 1: h for i, h in sentence.fixed_cells("heads").items() if h is not None}
    labels = {i + 1: x for i, x in sentence.fixed_cells("deprels").items() if x is not None}
    if not heads and not labels:
        return None
    for word, head in heads.items():
        if not 0 <= head <= len(sentence):
            raise _no_tree(sentence, "a head is outside the sentence", heads, [word])
    for word, label in labels.items():
        head = heads.setdefault(word, 0 if label == root_label else NOT_ROOT)
        if label == root_label and head:
            raise _no_tree(sentence, f"only the root can be labelled {label}", heads, [word])
    roots = [word for word, head in heads.items() if head == 0]
    if len(roots) > 1:
        raise _no_tree(sentence, "there can be only one root", heads, roots)
    fixed = np.array([heads.get(word, FREE) for word in range(len(sentence) + 1)], np.int32)
    if cycle := next(cycles(fixed.clip(0).tolist()), None):
        raise _no_tree(sentence, "they form a cycle", heads, cycle)
    if not roots and len(heads) == len(sentence):
        labelled = [word for word, head in heads.items() if head == NOT_ROOT]
        raise _no_tree(sentence, "no word is left to be the root", heads, labelled)
    return fixed


def impose(tree: Heads, fixed: Heads) -> Heads:
    """`tree` with every fixed head in it, crossing or not, and as few other changes as needed."""
    heads: list[int] = tree.tolist()
    wanted: list[int] = fixed.tolist()
    for word, head in enumerate(wanted):
        if head > 0 and heads[word] != head:
            # If the new head lies below the word, the highest free arc between them gives way.
            loose, above = 0, head
            while above not in (0, word):
                loose = above if heads[above] != wanted[above] else loose
                above = heads[above]
            if above == word:
                heads[loose] = heads[word]
            heads[word] = head
    roots = [word for word in range(1, len(heads)) if heads[word] == 0]
    if 0 in wanted:
        root = wanted.index(0)
    else:
        open_words = (word for word in range(1, len(heads)) if wanted[word] == FREE)
        root = min(open_words, key=lambda word: (heads[word] != 0, heads[word] not in roots))
    for word in roots:
        heads[word] = root
    heads[root] = 0
    return np.array(heads, np.int32)


def _no_tree(sentence: Sentence, why: str, heads: dict[int, int], words: list[int]) -> DataError:
    def describe(word: int) -> str:
        label = sentence.deprels[word - 1]
        cell = f"label {label}" if heads[word] == NOT_ROOT else f"head {heads[word]}"
        return f"word {word} {sentence.words[word - 1]!r} with {cell}"

    arcs = ", ".join(map(describe, sorted(words)[:8])) + (", ..." if len(words) > 8 else "")
    problem = f"the fixed arcs admit no tree, as {why}: {arcs}; change or free one of them"
    return DataError(problem, sentence.place)
