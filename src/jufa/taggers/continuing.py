"""Fit a trained tagger's labels to a corpus with other ones."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from jufa.learn.crf import CRF
from jufa.taggers.base import Tagger
from jufa.taggers.labels import Labels, Pair, tag_pairs
from jufa.text import Sentence
from jufa.text.sentence import TAGS

HEAD_START = 0.6
"""An added label starts with this share of an old one's weights, so that it loses until taught."""


def in_own_column(labels: Labels, sentences: Sequence[Sentence]) -> Sequence[Sentence]:
    """Moves a lone column of tags to where the model has them.

    A reader must guess the column of `word/tag` text, and new tags among UPOS ones mislead it.
    """
    used = [column for column in TAGS if any(s.has(column) for s in sentences)]
    if len(used) != 1:
        return sentences
    counts = Counter(tag for sentence in sentences for tag in sentence.column(used[0]))
    known = {c: sum(counts[tag] for tag in set(labels.tags.get(c, ()))) for c in TAGS}
    if known[used[0]] == max(known.values()):
        return sentences
    return [replace(sentence, upos=sentence.xpos, xpos=sentence.upos) for sentence in sentences]


def starting_crf(base: Tagger, crf: CRF, sentences: Sequence[Sentence]) -> CRF:
    """`crf`, which is that of `base`, with labels for all the corpus's tags.

    A few new tags are added to the old ones. If most words have a new tag, that is another tag
    set, which replaces the old one. A new label starts from the old label most like it.
    """
    counts = Counter(pair for s in sentences for pair in tag_pairs(s) if any(pair))
    own = Labels.collect(sentences)
    new = {pair for pair in own.pairs if not base.labels.knows(pair)}
    nearest = _nearest_labels(base, sentences, own.pairs)
    if 2 * sum(counts[pair] for pair in new) > counts.total():
        return _copied(crf, own.names, [nearest[pair] for pair in own.pairs], 0)
    added = {base.labels.named(p, nearest[p]): nearest[p] for p in own.pairs if p in new}
    sources = [*range(len(crf.labels)), *added.values()]
    return _copied(crf, (*crf.labels, *added), sources, len(added))


def _copied(crf: CRF, labels: tuple[str, ...], sources: list[int], added: int) -> CRF:
    """Each label with the weights of its source, weakened for the last `added` labels."""
    size, values = len(crf.labels), crf.unigram.values.take(sources, 1)
    values[:, len(labels) - added :] = values[:, len(labels) - added :] * HEAD_START
    moves = crf.bigram.values.reshape(-1, size, size).take(sources, 1).take(sources, 2)
    bigram = replace(crf.bigram, values=moves.reshape(len(moves), -1))
    return CRF(crf.templates, labels, replace(crf.unigram, values=values), bigram)


def _nearest_labels(
    base: Tagger, sentences: Sequence[Sentence], pairs: Sequence[Pair]
) -> dict[Pair, int]:
    """For each pair of tags, the label that `base` most often gives its words."""
    votes: dict[Pair, Counter[int]] = defaultdict(Counter)
    for sentence in sentences:
        for pair, label in zip(tag_pairs(sentence), base.best(sentence.words), strict=True):
            votes[pair][label] += 1
    return {pair: votes[pair].most_common(1)[0][0] for pair in pairs}
