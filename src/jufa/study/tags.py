"""Give treebanks from different sources the same tags, so that one parser can read them all."""

from collections.abc import Mapping, Sequence
from typing import cast

from jufa.component import Annotator, Training
from jufa.models import find_algorithm
from jufa.study.samples import first_words, shuffled
from jufa.text import Column, Sentence
from jufa.text.sentence import TAGS

SAME_TAGS = 0.9
"""A column follows the general treebank's tag set if this share of its cells is in that set."""
TAGGER_WORDS = 100_000


def with_shared_tags(
    general: Sequence[Sentence], others: Mapping[str, Sequence[Sentence]]
) -> tuple[list[Sentence], dict[str, list[Sentence]], list[str]]:
    """Copies with only the tag columns that all share, and the names of those tagged afresh.

    If they share none, a tagger of the general treebank fills its first column where needed.
    """
    tag_sets = {c: {tag for s in general for tag in s.column(c)} - {None} for c in TAGS}

    def follows(corpus: Sequence[Sentence], column: Column) -> bool:
        known = sum(tag in tag_sets[column] for s in corpus for tag in s.column(column))
        return known >= SAME_TAGS * sum(map(len, corpus))

    present = [column for column in TAGS if tag_sets[column]]
    kept = [c for c in present if all(follows(corpus, c) for corpus in others.values())]
    kept = kept or present[:1]
    dropped = [column for column in TAGS if column not in kept]
    general = [sentence.copy(without=dropped) for sentence in general]
    copies = {name: [s.copy(without=dropped) for s in corpus] for name, corpus in others.items()}
    foreign = [name for name in others if kept and not follows(others[name], kept[0])]
    if foreign:
        tagger = quick_tagger(first_words(shuffled(general, 0), TAGGER_WORDS))
        for sentence in (sentence for name in foreign for sentence in copies[name]):
            sentence.fixed.clear()
            tagger.annotate(sentence)
    return general, copies, foreign


def quick_tagger(sentences: Sequence[Sentence]) -> Annotator:
    return cast(Annotator, find_algorithm("tagger").train(sentences, Training()))
