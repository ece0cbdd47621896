"""The joint component: a segmenter and a tagger propose, and the parser's search decides."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from jufa.component import Annotator, Training
from jufa.formats.word_lists import Entry
from jufa.joint.examples import jackknifed
from jufa.joint.lattice import Lattice
from jufa.joint.search import Trust, best_analysis, learn
from jufa.joint.words import Cuts, spans_of
from jufa.parsers.beam import BeamParser
from jufa.parsers.fixed import fixed_heads
from jufa.parsers.trees import check_length, gold_trees, usable
from jufa.segmenters.base import Segmenter
from jufa.segmenters.crf import CRFSegmenter
from jufa.segmenters.tagsets import TagSet
from jufa.state import State, require
from jufa.taggers.crf import CRFTagger
from jufa.text import Column, Sentence
from jufa.text.kernels.sentence_ends import sentence_ends

MAX_WORDS = 1000
TRUST = Trust(200.0, 200.0)
TRAINING_TRUST = Trust(60.0, 60.0)
"""Less, or the parser would learn to lean on them for sentences that it has by heart."""
OVERRULED = 0.4
"""The probability left to a decision of the segmenter's that the search reverses."""


class JointAnalyser(Segmenter, Annotator):
    task = "pipeline"
    algorithm = "joint"

    def __init__(
        self, segmenter: CRFSegmenter, tagger: CRFTagger, parser: BeamParser, trust: Trust
    ) -> None:
        self.segmenter, self.tagger, self.parser, self.trust = segmenter, tagger, parser, trust
        no_transitions = np.zeros((4, 4), np.float32)
        super().__init__(segmenter.folding, TagSet(4), self._score_units, no_transitions)

    @property
    def fills(self) -> tuple[Column, ...]:
        return "words", *self.tagger.fills, *self.parser.fills

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        training: Training,
        *,
        lexicons: Sequence[Iterable[Entry]] = (),
        beam: int = 16,
        epochs: int = 5,
        runs: int = 2,
        features: int = 500_000,
        skip_broken: bool = False,
    ) -> Self:
        """Keep `beam` hypotheses, average `runs` of `epochs` passes, store at most `features`."""
        options = BeamParser.checked_options(beam=beam, epochs=epochs, runs=runs, features=features)
        sentences = usable(sentences, skip_broken)
        trees = gold_trees(sentences, MAX_WORDS)
        lexicons = [list(entries) for entries in lexicons]

        def fit(some: Sequence[Sentence], how: Training) -> tuple[CRFSegmenter, CRFTagger]:
            tagger = CRFTagger.train(some, how, lexicons=lexicons)
            return CRFSegmenter.train(some, how, lexicons=lexicons), tagger

        parts = fit(sentences, training)
        examples, retagged = zip(*jackknifed(sentences, trees, parts, fit, training), strict=True)
        reader, labeller, _ = BeamParser.prepare(retagged, training)
        model = learn(examples, reader, TRAINING_TRUST, training, **options)
        return cls(*parts, BeamParser(reader, labeller, model, beam), TRUST)

    def annotate(self, sentence: Sentence, *, confidence: bool = False) -> None:
        """Choose the tags and the tree together."""
        if not sentence.words:
            return
        check_length(sentence, MAX_WORDS)
        lattice = Lattice.of_words(sentence, self.tagger)
        fixed = fixed_heads(sentence, self.parser.labeller.root)
        edges, heads = best_analysis(lattice, self.parser, self.trust, fixed)
        self.tagger.labels.fill(sentence, lattice.labels[edges].tolist())
        if confidence:
            self.tagger.labels.fill_confidence(sentence, self.tagger.label_probabilities(sentence))
        self.parser.finish(sentence, self.parser.reader(sentence), fixed, heads, confidence)

    def _score_units(self, units: Any) -> NDArray[np.float32]:
        """[units, 4]: the segmenter's odds of each cut, turned round where the search disagrees."""
        if not units.count:
            return np.zeros((0, 4), np.float32)
        cuts = Cuts(self.segmenter, units)
        chosen = np.isin(units.arrays()[1], self._word_starts(units.text, cuts))
        chances = cuts.chances.clip(1e-6, 1 - 1e-6)
        chances = np.where(chosen, chances.clip(1 - OVERRULED), chances.clip(0, OVERRULED))
        return np.outer(np.log(chances / (1 - chances)), self.tagset.begins).astype(np.float32)

    def _word_starts(self, text: str, cuts: Cuts) -> list[int]:
        starts, ends = cuts.best_words()
        words = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        found = []
        for first, last in pairwise([0, *sentence_ends(text, words, starts, ends)]):
            candidates = cuts.candidates(spans_of(starts[first:last], ends[first:last]))
            lattice = Lattice.of_text(text, candidates, self.tagger)
            edges, _ = best_analysis(lattice, self.parser, self.trust)
            found += [lattice.spans[edge].start for edge in edges]
        return found

    def to_state(self) -> State:
        return State(self.trust._asdict()).with_parts(
            segmenter=self.segmenter.to_state(),
            tagger=self.tagger.to_state(),
            parser=self.parser.to_state(),
        )

    @classmethod
    def from_state(cls, state: State) -> Self:
        trust = Trust(*(state.setting(name, float) for name in Trust._fields))
        require(all(0 <= share < 1e6 for share in trust), "a weight is out of range")
        return cls(
            CRFSegmenter.from_state(state.part("segmenter")),
            CRFTagger.from_state(state.part("tagger")),
            BeamParser.from_state(state.part("parser")),
            trust,
        )
