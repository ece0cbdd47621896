"""Training lattices, each made by a segmenter and a tagger that never saw its sentence."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from math import log

from jufa.component import Training
from jufa.decode.trees import Heads
from jufa.joint.lattice import Lattice
from jufa.joint.search import Example
from jufa.joint.words import LEAST_CHANCE, Cuts, spans_of
from jufa.parsers.trees import lifted
from jufa.segmenters.base import Segmenter
from jufa.taggers.base import Tagger
from jufa.taggers.folds import jackknife, retagged
from jufa.text import Sentence

Parts = tuple[Segmenter, Tagger]


def jackknifed(
    sentences: Sequence[Sentence],
    trees: Sequence[Heads],
    whole: Parts,
    fit: Callable[[Sequence[Sentence], Training], Parts],
    training: Training,
) -> list[tuple[Example, Sentence]]:
    """For each sentence, its example and a copy with predicted tags. `whole` saw them all."""
    examples = jackknife(
        "lattice folds",
        sentences,
        training,
        fit=fit,
        use=lambda parts, index: _example(sentences[index], trees[index], *parts),
        whole=whole,
        columns=whole[1].fills,
    )
    return list(examples.values())


def _example(
    sentence: Sentence, tree: Heads, segmenter: Segmenter, tagger: Tagger
) -> tuple[Example, Sentence]:
    # Written out afresh, as the words of a multiword token share one span of the source.
    gaps = zip(sentence.ends, [*sentence.starts[1:], 0], strict=True)
    words = [word.strip() or "_" for word in sentence.words]
    pieces = [word + " " * (end < start) for word, (end, start) in zip(words, gaps, strict=True)]
    starts = [0, *accumulate(map(len, pieces[:-1]))]
    text = "".join(pieces)
    right = spans_of(starts, [start + len(word) for start, word in zip(starts, words, strict=True)])

    cuts = Cuts(segmenter, segmenter.cutter.units(text, None))
    candidates = cuts.candidates(spans_of(*cuts.best_words()))
    candidates = dict.fromkeys(right, log(LEAST_CHANCE)) | candidates
    labels = tagger.labels.encode([sentence])[0].tolist()
    lattice = Lattice.of_text(text, candidates, tagger)
    return Example.of(lattice, right, labels, lifted(tree)), retagged(sentence, tagger)
