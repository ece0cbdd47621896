"""Dividing and joining treebanks, so that no sentence is in two splits."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from jufa.errors import DataError, UsageError
from jufa.text import Sentence
from jufa.text.sentence import ANNOTATIONS
from jufa.treebank.forms import folded_text, unspaced_text

USUAL_SHARES = {"train": 8, "dev": 1, "test": 1}


def split(
    sentences: Iterable[Sentence],
    shares: Mapping[str, float] = USUAL_SHARES,
    *,
    seed: int = 0,
    in_order: bool = False,
) -> dict[str, list[Sentence]]:
    """Parts in these proportions, chosen at random or, with `in_order`, as stretches of the file.

    The copies of a sentence stay together, whatever their script, width, words or annotation.
    """
    if not shares or not all(0 < share < math.inf for share in shares.values()):
        raise UsageError("each part needs a share above 0, as in 8:1:1")
    every = list(sentences)
    copies: defaultdict[str, list[int]] = defaultdict(list)
    for index, sentence in enumerate(every):
        copies[folded_text(sentence)].append(index)
    groups = list(copies.values())
    if len(groups) < len(shares):
        problem = f"{len(groups)} different sentences cannot fill {len(shares)} parts; give more"
        raise DataError(problem, every[0].place if every else None)
    if not in_order:
        groups = [groups[i] for i in np.random.default_rng(seed).permutation(len(groups))]

    so_far = np.cumsum([0, *map(len, groups)])
    goals = np.cumsum(list(shares.values())) / sum(shares.values()) * len(every)
    parts, start = {}, 0
    for number, (name, goal) in enumerate(zip(shares, goals, strict=True), 1):
        nearest = int(abs(so_far - goal).argmin())
        stop = min(max(nearest, start + 1), len(groups) - (len(shares) - number))  # none is empty
        parts[name] = [every[i] for i in sorted(i for group in groups[start:stop] for i in group)]
        start = stop
    return parts


@dataclass
class Merged:
    sentences: list[Sentence] = field(default_factory=list)
    repeats: int = 0
    """Left out as copies of an earlier sentence, with its annotation."""
    excluded: int = 0
    conflicts: list[tuple[Sentence, Sentence]] = field(default_factory=list)
    """A sentence, and a later one of the same text with another annotation. Both are kept."""


def merge(
    *treebanks: Iterable[Sentence], exclude: Iterable[Sentence] = (), keep_repeats: bool = False
) -> Merged:
    """One treebank, without repeats, and without the sentences of `exclude` in any script."""
    barred = set(map(folded_text, exclude))
    merged = Merged()
    first_of: dict[str, Sentence] = {}
    seen: set[tuple[object, ...]] = set()
    for sentence in (sentence for treebank in treebanks for sentence in treebank):
        if barred and folded_text(sentence) in barred:
            merged.excluded += 1
            continue
        annotation = tuple(tuple(sentence.column(name)) for name in ("words", *ANNOTATIONS))
        if annotation not in seen:
            seen.add(annotation)
            if (first := first_of.setdefault(unspaced_text(sentence), sentence)) is not sentence:
                merged.conflicts.append((first, sentence))
        elif not keep_repeats:
            merged.repeats += 1
            continue
        merged.sentences.append(sentence)
    return merged
