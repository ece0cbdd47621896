"""Training lattices, each made by a segmenter and a tagger that never saw its sentence."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate
from math import log

from jufa.component import Training, no_progress
from jufa.decode.trees import Heads
from jufa.joint.lattice import Lattice
from jufa.joint.search import Example
from jufa.joint.words import LEAST_CHANCE, Cuts, spans_of
from jufa.parallel import ordered_map
from jufa.parsers.trees import lifted
from jufa.segmenters.base import Segmenter
from jufa.taggers.base import Tagger
from jufa.text import Sentence
from jufa.text.sentence import TAGS

FOLDS = 5
Parts = tuple[Segmenter, Tagger]


def jackknifed(
    sentences: Sequence[Sentence],
    trees: Sequence[Heads],
    whole: Parts,
    fit: Callable[[Sequence[Sentence], Training], Parts],
    training: Training,
) -> list[tuple[Example, Sentence]]:
    """For each sentence, its example and a copy with predicted tags. `whole` saw them all."""
    folds = [zlib.crc32(ascii((s.upos, s.xpos)).encode()) % FOLDS for s in sentences]
    quiet = replace(training, dev=(), threads=1, progress=no_progress)

    def held_out(fold: int) -> list[tuple[Example, Sentence]]:
        rest = [s for s, own in zip(sentences, folds, strict=True) if own != fold]
        held = [i for i, own in enumerate(folds) if own == fold]
        usable = held and all(any(s.has(column) for s in rest) for column in whole[1].fills)
        parts = fit(rest, quiet) if usable else whole
        return [_example(sentences[i], trees[i], *parts) for i in held]

    examples = []
    training.progress("lattice folds", 0, FOLDS)
    for done, found in enumerate(ordered_map(held_out, range(FOLDS), training.threads), 1):
        examples += found
        training.progress("lattice folds", done, FOLDS)
    return examples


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
    retagged = sentence.copy(without=TAGS)
    tagger.annotate(retagged)
    lattice = Lattice.of_text(text, candidates, tagger)
    return Example.of(lattice, right, labels, lifted(tree)), retagged
