"""How many parse errors come from segmentation, from tagging and from the parser itself."""

from dataclasses import asdict, dataclass
from typing import Literal

import numpy as np

from jufa.evaluate.comparison import UNPAIRED, Comparison, percent
from jufa.evaluate.corpus import Mask


@dataclass(frozen=True)
class ErrorSources:
    """Percentages of the errors by `measure`. Segmentation includes sentence splitting."""

    method: Literal["attribution", "ablation"]
    measure: str
    segmentation: float
    tagging: float
    parsing: float

    def to_dict(self) -> dict[str, str | float]:
        return {k: round(v, 2) if isinstance(v, float) else v for k, v in asdict(self).items()}


def ablate_errors(
    given_text: Comparison, given_words: Comparison, given_tags: Comparison
) -> ErrorSources:
    """The shares of one system's errors that go when it is given gold words, then gold tags too.

    This measures cause. A share is negative if the gold input made the parser worse.
    """
    measure = given_text.parse_measure
    runs = given_text, given_words, given_tags
    text, words, tags = (100 - run.marks[measure].f1() for run in runs)
    shares = (percent(errors, text) for errors in (text - words, words - tags, tags))
    return ErrorSources("ablation", measure, *shares)


def attribute_errors(comparison: Comparison) -> ErrorSources:
    """Blame each missed gold arc on the earliest stage that erred at one of its two ends.

    This needs only one output. It measures coincidence: an arc with a mistagged end might have
    been missed anyway, and an error may spoil arcs that it does not touch.
    """
    measure = comparison.parse_measure
    gold, partners, marks = comparison.gold, comparison.partners, comparison.marks[measure]
    heads = np.where(gold.heads < 0, np.arange(len(gold)), gold.heads)

    def at_either_end(wrong: Mask) -> Mask:
        return np.asarray(wrong | wrong[heads])

    sentences = comparison.predicted.sentence_at(gold.starts)
    miscut = at_either_end(partners == UNPAIRED) | (sentences != sentences[heads])
    mistagged = np.zeros(len(gold), bool)
    for column in "upos", "xpos":
        if gold.has(column) and comparison.predicted.has(column):
            tags = getattr(comparison.predicted, column)[partners.clip(0)]
            mistagged = at_either_end(getattr(gold, column) != tags) & ~miscut
            break

    missed = marks.gold & ~marks.found
    blamed = miscut, mistagged, ~(miscut | mistagged)
    shares = (percent(int(stage[missed].sum()), int(missed.sum())) for stage in blamed)
    return ErrorSources("attribution", measure, *shares)
