"""Choose the sentences most worth annotating: those that a model doubts, each for a new reason."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from jufa.component import Progress, no_progress
from jufa.errors import UsageError
from jufa.models import Model
from jufa.pipeline import Pipeline
from jufa.text import Sentence
from jufa.text.folding import Folding
from jufa.treebank.coverage import doubts, most_useful

SHORTLIST = 4
"""A parser's confidence is slow, so it is asked about only this many times the words wanted."""
MIN_SHORTLIST = 50_000


class Choice(NamedTuple):
    position: int
    """Of the text or sentence that it came from, counted from 0."""
    sentence: Sentence
    score: float
    """What it adds to the choices before it, for each word annotated."""
    doubt: float
    """The share of its words that the model expects to have got wrong in some way."""


def select(
    pool: Iterable[str | Sentence],
    nlp: Pipeline | None = None,
    *,
    count: int | None = None,
    words: int | None = None,
    annotated: Iterable[Sentence] = (),
    workers: int = 1,
    progress: Progress = no_progress,
) -> list[Choice]:
    """The best `count` sentences, or as many as fit in `words`, or all; the best comes first.

    Texts are split into sentences. A `Sentence` that has confidence in its heads is taken as it
    is. Of the others, `nlp` or the default model analyses a shortlist, picked by their words; any
    more that are wanted follow unparsed. Repeats, and sentences in `annotated`, are left out.
    """
    if isinstance(pool, str):
        raise UsageError("select takes many texts or sentences; put this one in a list")
    if any(limit is not None and limit < 1 for limit in (count, words)):
        raise UsageError("ask for 1 or more sentences or words")
    nlp = nlp or Pipeline(Model.load())
    known = [sentence for sentence in annotated if sentence.words]
    candidates = list(_distinct(pool, nlp, known))
    ready = [choice for choice in candidates if "heads" in choice.sentence.confidence]
    waiting = [choice for choice in candidates if "heads" not in choice.sentence.confidence]

    mean_length = sum(len(choice.sentence) for choice in waiting) / max(len(waiting), 1)
    wanted = min((n for n in (words, count and count * mean_length) if n), default=0)
    by_words = _ranked(waiting, known, trees=False)
    shortlist = _enough(by_words, max(MIN_SHORTLIST, SHORTLIST * wanted))
    docs = nlp.pipe((choice.sentence for choice in shortlist), workers, confidence=True)
    for done, (choice, doc) in enumerate(zip(shortlist, docs, strict=True), 1):
        ready.append(choice._replace(sentence=doc.sentences[0]))
        progress("parsing", done, len(shortlist))

    chosen: list[Choice] = []
    room = np.inf if words is None else words
    for ranking in _ranked(ready, known, trees=True), by_words:
        for choice in ranking:
            if len(chosen) == count or (chosen and len(choice.sentence) > room):
                return chosen
            if len(choice.sentence) <= room:
                chosen.append(choice._replace(doubt=float(doubts([choice.sentence]).mean())))
                room -= len(choice.sentence)
    return chosen


def _distinct(
    pool: Iterable[str | Sentence], nlp: Pipeline, known: Sequence[Sentence]
) -> Iterator[Choice]:
    """Sentences that differ only in script, width, spaces or digits count as one."""
    fold = Folding.standard()
    seen = {"", *(fold("".join(sentence.words)) for sentence in known)}
    for position, item in enumerate(pool):
        raw = isinstance(item, str)
        for sentence in nlp.analyse(item, (), confidence=True).sentences if raw else [item]:
            assert isinstance(sentence, Sentence)
            if (key := fold("".join(sentence.words))) not in seen:
                seen.add(key)
                yield Choice(position, sentence, 0, 0)


def _ranked(choices: list[Choice], known: list[Sentence], *, trees: bool) -> Iterator[Choice]:
    for number, score in most_useful([choice.sentence for choice in choices], known, trees=trees):
        yield choices[number]._replace(score=score)


def _enough(choices: Iterator[Choice], words: float) -> list[Choice]:
    taken = []
    for choice in choices:
        taken.append(choice)
        words -= len(choice.sentence)
        if words <= 0:
            break
    return taken
