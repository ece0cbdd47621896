"""A log-linear model of trees that scores each arc alone."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jufa.component import Training
from jufa.decode.trees import Heads, Scores, spanning_marginals
from jufa.features.slots import Slots
from jufa.learn.logistic import sparse
from jufa.learn.weights import LinearWeights, dropout
from jufa.parsers.kernels.scorer import Scorer
from jufa.parsers.kernels.words import COLUMNS
from jufa.parsers.model import Model
from jufa.parsers.training import passes
from jufa.parsers.words import WordReader
from jufa.text import Sentence

# The head and the dependent; the same two in the order of the text; and which of them is the head.
SLOTS = Slots(["h", "d", "a", "b"], ["side"], COLUMNS)
RATE = 0.1
DROPOUT = 0.2


def sided(templates: str) -> str:
    """Each template, told which way the arc points."""
    return ", ".join(f"side {template.strip()}" for template in templates.split(","))


TEMPLATES = [
    sided(
        """a.word b.word, a.word b.tag, a.tag b.word, a.tag b.tag, a.upos b.upos a:b.position,
        a.tag b.tag a:b.position, a.word b.upos a:b.position, a.upos b.word a:b.position,
        a.last a.upos b.upos, a.upos b.last b.upos, a.last b.last, a.first a.upos b.upos,
        a.upos b.first b.upos, a.upos b.upos a:b.commas a:b.verbs,
        a.upos b.upos a:b.des a:b.joins, a.upos b.upos a:b.depth a:b.puncts,
        a.tag b.tag a.length b.length, a=b.tag a=b.last a=b.length a:b.joins b.upos,
        a.tag a+1.tag b-1.tag b.tag, a-1.upos a.upos b.upos b+1.upos,
        a.upos a+1.upos b.upos b+1.upos, a-1.upos a.upos b-1.upos b.upos, a.upos b.upos b.ahead,
        a.upos b.upos a.behind b.behind a:b.commas, a.upos b.upos b.rest a:b.commas,
        a.opener a.upos b.upos a:b.commas, b.opener a.upos b.upos a:b.commas,
        a.upos b.upos b+1.word, a-1.word a.upos b.upos"""
    ),
    sided(
        """h.word, d.word, h.tag h:d.position, d.tag h:d.position, h.word h:d.commas d.upos,
        d.word h:d.commas h:d.verbs, h.upos d.upos h.behind h.ahead, h.upos d.upos d.behind d.ahead,
        a.upos b.upos a.ahead a:b.verbs, a.upos b.upos b.behind a:b.verbs a:b.commas,
        a.upos a+1.word b.upos, a.upos b-1.word b.upos, a.word b.upos b+1.upos,
        a-1.upos a.upos b.word, a.upos b.upos b.closer, a.upos b.upos a.closer a:b.commas,
        a.upos a+1.upos b.upos a:b.position, a.upos b-1.upos b.upos a:b.position,
        a.upos b.upos b+1.upos b+2.upos, a-2.upos a-1.upos a.upos b.upos,
        a.tag a+1.tag b.upos a:b.commas, a.upos b.tag b+1.tag a:b.commas,
        d.word h.upos h.behind h.ahead, d.upos h.word d.ahead, d.upos d+1.word h.word"""
    ),
]


def arc_slots(heads: NDArray[np.integer], words: NDArray[np.integer]) -> NDArray[np.int32]:
    columns = heads, words, np.minimum(heads, words), np.maximum(heads, words), heads < words
    return np.stack(columns, axis=1, dtype=np.int32, casting="unsafe")


def arc_scores(scorer: Scorer, allowed: NDArray[np.bool_]) -> Scores:
    """Scores for the `allowed` cells of an [n + 1, n + 1] array, and -inf in the others."""
    scores = np.full(allowed.shape, -np.inf)
    scores[allowed] = scorer.score_all(arc_slots(*allowed.nonzero()))[:, 0]
    return scores


def every_arc(size: int) -> NDArray[np.bool_]:
    allowed = ~np.eye(size + 1, dtype=bool)
    allowed[:, 0] = False
    return allowed


def train_arcs(
    templates: Sequence[str],
    sentences: Sequence[Sentence],
    trees: Sequence[Heads],
    reader: WordReader,
    training: Training,
    epochs: int,
    features: int,
) -> Model:
    """AdaGrad on the likelihood of each tree among all trees, crossing ones included."""
    table = SLOTS.compile(templates)
    linear = LinearWeights.empty(1).linear(rate=RATE)
    random = np.random.default_rng(training.seed)
    for i in passes("arcs", len(sentences), epochs, training, random):
        size = len(sentences[i])
        scorer = Scorer(table, linear, reader(sentences[i]), dropout(random, DROPOUT))
        gradient = -spanning_marginals(arc_scores(scorer, every_arc(size)))
        gradient[trees[i][1:], np.arange(1, size + 1)] += 1
        arcs = sparse(gradient).nonzero()
        scorer.update_all(arc_slots(*arcs), gradient[arcs][:, None])
        linear.clock += 1
    return Model(SLOTS, templates, LinearWeights.of(linear, features))
