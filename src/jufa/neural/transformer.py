"""The transformer as a component: it only scores, and the shared decoders choose."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, starmap
from typing import Self

import numpy as np
from numpy.typing import NDArray

from jufa.component import Annotator, Training
from jufa.decode.trees import MAX_WORDS, mask_fixed, spanning_marginals, spanning_tree
from jufa.extras import needing_extra
from jufa.files import FilePath
from jufa.learn.logistic import softmax
from jufa.neural.graph import Graph
from jufa.neural.inputs import Tokens, Vocabulary, text_of
from jufa.neural.labels import Labels
from jufa.parsers.fixed import fixed_heads
from jufa.parsers.trees import check_length
from jufa.segmenters.base import Segmenter
from jufa.segmenters.tagsets import TagSet
from jufa.state import State, require
from jufa.text import Column, Sentence
from jufa.text.kernels.sentence_ends import sentence_ends
from jufa.text.kernels.units import Units
from jufa.text.sentence import ANNOTATIONS

Floats = NDArray[np.float32]

GRAPHS = "units", "words", "relations"
REMEMBERED_WINDOWS = 256
"""A text is cut and then annotated; within this many sentences, that takes one encoding."""


class Transformer(Segmenter, Annotator):
    task = "pipeline"
    algorithm = "transformer"

    def __init__(self, vocabulary: Vocabulary, labels: Labels, graphs: Sequence[Graph]) -> None:
        self.vocabulary, self.labels, self.graphs = vocabulary, labels, graphs
        self._units, self._words, self._relations = graphs
        self._encode_window = lru_cache(REMEMBERED_WINDOWS)(self._run_encoder)
        no_transitions = np.zeros((4, 4), np.float32)
        super().__init__(vocabulary.folding, TagSet(4), self._score_places, no_transitions)

    @property
    def fills(self) -> tuple[Column, ...]:
        return "words", *self.labels.tags, "heads", "deprels"

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        training: Training,
        *,
        encoder: str = "google-bert/bert-base-chinese",
        layers: int | None = None,
        frozen_layers: int = 0,
        epochs: int = 10,
        batch_size: int = 240,
        learning_rate: float = 1e-4,
        checkpoint: FilePath | None = None,
        late: Sequence[Sentence] = (),
    ) -> Self:
        """Fine-tune the lowest `layers` of `encoder`, all but its lowest `frozen_layers`.

        `batch_size` counts characters. The run is saved to `checkpoint` every few minutes, and
        resumes from it. The `late` sentences join only the later half of the passes.
        """
        with needing_extra("neural", "training a transformer"):
            from jufa.neural.export import export
            from jufa.neural.training import Recipe, fine_tune

        recipe = Recipe(encoder, layers, frozen_layers, epochs, batch_size, learning_rate)
        vocabulary, labels, network = fine_tune(recipe, sentences, late, training, checkpoint)
        return cls(vocabulary, labels, export(network))

    def annotate(self, sentence: Sentence, *, confidence: bool = False) -> None:
        for column in ANNOTATIONS:
            sentence.confidence.pop(column, None)
        if not sentence.words:
            return
        check_length(sentence, MAX_WORDS)
        tokens = self.vocabulary.read(sentence.text)
        edges = self._encode(tokens)[0][tokens.word_edges(sentence)]
        states, tags, arcs = self._words(edges.reshape(len(sentence), -1))
        chances = self._tag(sentence, tags)

        arcs_allowed = mask_fixed(arcs.T, fixed_heads(sentence, self.labels.root))
        heads = spanning_tree(arcs_allowed)[1:]
        sentence.heads = heads.tolist()
        relations = softmax(self._relations(states[heads], states[1:])[0])
        deprels = [self.labels.relations[best] for best in relations.argmax(axis=1)]
        deprels[heads.argmin()] = self.labels.root
        kept = sentence.fixed_cells("deprels")
        sentence.deprels = [kept.get(i) or deprel for i, deprel in enumerate(deprels)]

        if confidence:
            chances["heads"] = spanning_marginals(arcs_allowed)[heads, range(1, len(heads) + 1)]
            chances["deprels"] = np.where(heads, relations.max(axis=1), 1)
            for column, cells in chances.items():
                cells[list(sentence.fixed.get(column, ()))] = 1
                sentence.confidence[column] = cells.clip(0, 1).tolist()

    def _tag(self, sentence: Sentence, scores: Floats) -> dict[Column, NDArray[np.floating]]:
        """Fill the tag columns, and return the probability of each tag chosen."""
        upos, xpos = sentence.fixed_cells("upos"), sentence.fixed_cells("xpos")
        words = range(len(sentence))
        allowed = self.labels.allowed([*map(upos.get, words)], [*map(xpos.get, words)])
        pairs = softmax(np.where(allowed, scores, -np.inf))
        chances = {}
        for column, tags in self.labels.tags.items():
            chosen = tags[pairs.argmax(axis=1)]
            sentence.fill(column, [tag or None for tag in chosen.tolist()])
            chances[column] = (pairs * (chosen[:, None] == tags)).sum(axis=1)
        return chances

    def _score_places(self, units: Units) -> Floats:
        """The encoder was trained on single sentences, so it reads one at a time."""
        text, (_, starts, ends, _) = text_of(units), units.arrays()
        pieces = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        cuts = sentence_ends(text, pieces, starts.tolist(), ends.tolist())
        tokens = self.vocabulary.tokens(units)
        sentences = starmap(tokens.between, pairwise([0, *cuts]))
        return np.vstack([np.empty((0, 4), np.float32), *(self._encode(s)[1] for s in sentences)])

    def _encode(self, tokens: Tokens) -> tuple[Floats, Floats]:
        """Each unit's state, and its scores for the four places in a word."""
        states, places = [], []
        for window in self.vocabulary.windows(len(tokens.ids)):
            outputs = self._encode_window(self.vocabulary.framed(tokens, window).tobytes())
            states.append(outputs[0][window.kept])
            places.append(outputs[1][window.kept])
        return np.vstack(states), np.vstack(places)

    def _run_encoder(self, framed: bytes) -> list[Floats]:
        return self._units(*np.frombuffer(framed, np.int64).reshape(2, -1))

    def to_state(self) -> State:
        arrays = {name: graph.content for name, graph in zip(GRAPHS, self.graphs, strict=True)}
        parts = {"vocabulary": self.vocabulary.to_state(), "labels": self.labels.to_state()}
        return State(arrays=arrays).with_parts(**parts)

    @classmethod
    def from_state(cls, state: State) -> Self:
        labels = Labels.from_state(state.part("labels"))
        units, words, relations = graphs = [Graph(state.array(g, np.uint8, None)) for g in GRAPHS]
        widths = units.width(1), words.width(1), relations.width(0)
        require(widths == (4, len(labels.upos), len(labels.relations)), "its labels do not fit")
        return cls(Vocabulary.from_state(state.part("vocabulary")), labels, graphs)
