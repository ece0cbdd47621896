"""Jackknifing: a parser learns from the tags of a tagger that never saw the sentence."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from jufa.component import Annotator, Training, no_progress
from jufa.parallel import ordered_map
from jufa.text import Column, Sentence
from jufa.text.sentence import TAGS

FOLDS = 5

Trained = TypeVar("Trained")
Result = TypeVar("Result")


def retagged(sentence: Sentence, tagger: Annotator) -> Sentence:
    """A copy with predicted tags."""
    tagger.annotate(copy := sentence.copy(without=TAGS))
    return copy


def jackknife(
    stage: str,
    sentences: Sequence[Sentence],
    training: Training,
    *,
    fit: Callable[[Sequence[Sentence], Training], Trained],
    use: Callable[[Trained, int], Result],
    whole: Trained,
    columns: Sequence[Column],
    count: int = FOLDS,
) -> dict[int, Result]:
    """For each sentence's index, fold by fold: `use` of what was `fit` to the other folds.

    `whole` saw every sentence. It stands in where the other folds lack one of the tag `columns`.
    """
    # By the tags, so that a sentence and its twin in the other script share a fold.
    folds = [zlib.crc32(ascii((s.upos, s.xpos)).encode()) % count for s in sentences]
    quiet = replace(training, dev=(), threads=1, progress=no_progress)

    def hold_out(fold: int) -> dict[int, Result]:
        held = [index for index, own in enumerate(folds) if own == fold]
        rest = [s for s, own in zip(sentences, folds, strict=True) if own != fold]
        usable = held and all(any(s.has(column) for s in rest) for column in columns)
        trained = fit(rest, quiet) if usable else whole
        return {index: use(trained, index) for index in held}

    results: dict[int, Result] = {}
    training.progress(stage, 0, count)
    for done, found in enumerate(ordered_map(hold_out, range(count), training.threads), 1):
        results |= found
        training.progress(stage, done, count)
    return results
