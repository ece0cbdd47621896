"""Searching a lattice with a parser's weights, and learning those weights on lattices."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from jufa.component import Training
from jufa.decode.trees import FREE, Heads
from jufa.joint.kernels.search import LatticeSearch
from jufa.joint.lattice import Lattice
from jufa.joint.words import Span
from jufa.learn.weights import LinearWeights
from jufa.parsers.beam import MARGIN, BeamParser
from jufa.parsers.kernels.scorer import Scorer
from jufa.parsers.kernels.stack import ACTIONS, LinearPolicy
from jufa.parsers.model import Model
from jufa.parsers.stack import SLOTS, TEMPLATES
from jufa.parsers.training import passes
from jufa.parsers.words import WordReader

FIXED_ARC = 1e9
WRONG_WORD, WRONG_TAG = 2.0, 0.5
"""In training, what each costs beside a wrong arc."""


class Trust(NamedTuple):
    """What the segmenter's and the tagger's log-probabilities weigh in the parser's scores."""

    words: float
    tags: float


@dataclass(frozen=True)
class Example:
    """A lattice with the edges of its right path, their tree by place, and each edge's cost."""

    lattice: Lattice
    edges: NDArray[np.int32]
    heads: Heads
    costs: NDArray[np.float64]

    @classmethod
    def of(
        cls, lattice: Lattice, words: Sequence[Span], labels: Sequence[int], tree: Heads
    ) -> Self:
        """Where the lattice lacks a word's right label, its likeliest one counts as right."""
        wanted = dict(zip(words, labels, strict=True))
        right: dict[Span, int] = {}
        costs = np.zeros(len(lattice.starts))
        for edge, (span, label) in enumerate(zip(lattice.spans, lattice.labels, strict=True)):
            costs[edge] = WRONG_TAG if span in wanted else WRONG_WORD
            if span in wanted and (span not in right or label == wanted[span]):
                right[span] = edge
        edges = np.array([*right.values(), len(lattice.spans)], np.int32)
        costs[edges] = 0
        places = np.array([0, *lattice.starts[edges[:-1]]], np.int64)
        heads = np.full(lattice.starts[-1], FREE, np.int32)
        heads[places] = places[tree]
        return cls(lattice, edges, heads, costs)


def best_analysis(
    lattice: Lattice, parser: BeamParser, trust: Trust, fixed: Heads | None = None
) -> tuple[list[int], Heads]:
    """The best edges, and the head of each place, holding the `fixed` heads where it can."""
    rows = lattice.rows(parser.reader, parser.beam)
    policy = LinearPolicy(parser.model.scorer(rows.words, remember=True))
    scores = lattice.chances @ trust
    search = LatticeSearch(policy, rows, lattice.starts, lattice.ends, scores, parser.beam)
    return search.best(fixed, FIXED_ARC)


def learn(
    examples: Sequence[Example],
    reader: WordReader,
    trust: Trust,
    training: Training,
    *,
    beam: int,
    epochs: int,
    runs: int,
    features: int,
) -> Model:
    """The beam parser's perceptron, whose rivals may now differ in words and tags too."""
    table = SLOTS.compile(TEMPLATES)
    random = np.random.default_rng(training.seed)

    def run(stage: str) -> LinearWeights:
        linear = LinearWeights.empty(ACTIONS).linear()
        for i in passes(stage, len(examples), epochs, training, random):
            example, lattice = examples[i], examples[i].lattice
            rows = lattice.rows(reader, beam)
            policy = LinearPolicy(Scorer(table, linear, rows.words, remember=True))
            scores = lattice.chances @ trust
            search = LatticeSearch(policy, rows, lattice.starts, lattice.ends, scores, beam)
            search.learn(example.edges, example.heads, example.costs, MARGIN)
            linear.clock += 1
        return LinearWeights.of(linear, 4 * features)

    weights = [run(f"joint search {number + 1}/{runs}") for number in range(runs)]
    return Model(SLOTS, TEMPLATES, LinearWeights.mean(weights, features))
