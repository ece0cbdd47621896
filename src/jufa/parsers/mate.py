"""A second-order graph-based parser in the manner of MATE (Bohnet 2010).

A small first-order model keeps a few heads for each word. Arcs, siblings and grandchildren over
those are scored by hashed features, and trained by passive-aggressive updates.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

from jufa.component import Training
from jufa.decode.trees import Heads, Scores, eisner, mask_fixed, spanning_marginals
from jufa.learn.weights import LinearWeights, dropout
from jufa.parsers import arcs, second_order
from jufa.parsers.arcs import arc_scores, arc_slots, every_arc, train_arcs
from jufa.parsers.base import Parser
from jufa.parsers.kernels.parts import LinearParts, tree_parts
from jufa.parsers.kernels.scorer import Scorer
from jufa.parsers.kernels.words import Words
from jufa.parsers.model import Model
from jufa.parsers.training import passes
from jufa.parsers.trees import lifted, usable
from jufa.state import State
from jufa.text import Sentence

PARTS = {
    "arcs": (arcs.SLOTS, arcs.TEMPLATES),
    "siblings": (second_order.SLOTS, second_order.SIBLINGS),
    "grandchildren": (second_order.SLOTS, second_order.GRANDCHILDREN),
}
MAX_HEADS = 8
MIN_MARGINAL = 0.005
FIXED_ARC = 1e9
DROPOUT = 0.2
MARGIN = 1.0
BATCH = 8
"""Sentences parsed between updates. It is constant, so any number of threads gives one model."""


@dataclass(frozen=True, eq=False, repr=False)
class MateParser(Parser):
    algorithm = "mate"
    max_words = 500

    pruner: Model
    models: Sequence[Model]

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        training: Training,
        *,
        epochs: int = 6,
        features: int = 900_000,
        skip_broken: bool = False,
    ) -> Self:
        """Pass `epochs` times over the trees, and store at most `features`."""
        cls.checked_options(epochs=epochs, features=features)
        sentences = usable(sentences, skip_broken)
        reader, labeller, trees = cls.prepare(sentences, training)
        goals = [lifted(tree) for tree in trees]
        pruner = train_arcs(second_order.PRUNER, sentences, goals, reader, training, 2, 60_000)
        tables = [slots.compile(templates) for slots, templates in PARTS.values()]
        linears = [LinearWeights.empty(1).linear() for _ in PARTS]
        candidates: dict[int, NDArray[np.uint8]] = {}

        def rival(i: int, hidden: int) -> tuple[list[Scorer], Heads]:
            """The tree that most exceeds the gold one, counting its wrong arcs in its favour."""
            words = reader(sentences[i])
            gold = np.arange(words.size + 1)[:, None] == goals[i]
            if i not in candidates:
                candidates[i] = np.packbits(_likely_arcs(_first_order(pruner, words)) | gold)
            allowed = np.unpackbits(candidates[i], count=gold.size).reshape(gold.shape).view(bool)
            scorers = [
                Scorer(table, linear, words, hidden, remember=table is not tables[0])
                for table, linear in zip(tables, linears, strict=True)
            ]
            scores = arc_scores(scorers[0], allowed) - MARGIN * gold
            return scorers, eisner(scores, LinearParts(*scorers[1:]))

        random = np.random.default_rng(training.seed)
        order = passes("heads", len(sentences), epochs, training, random)
        with ThreadPoolExecutor(training.threads) as pool:
            while batch := list(islice(order, BATCH)):
                rivals = list(pool.map(rival, batch, [dropout(random, DROPOUT) for _ in batch]))
                for i, (scorers, heads) in zip(batch, rivals, strict=True):
                    _separate(scorers, goals[i], heads)
                for linear in linears:
                    linear.clock += 1
        models = [
            Model(*part, LinearWeights.of(linear, features // len(PARTS)))
            for part, linear in zip(PARTS.values(), linears, strict=True)
        ]
        return cls(reader, labeller, pruner, models)

    def attach(self, sentence: Sentence, words: Words, fixed: Heads | None) -> Heads:
        first_order = _first_order(self.pruner, words)
        allowed = _likely_arcs(mask_fixed(first_order, fixed))
        # The pruner's own tree makes sure that a projective one survives.
        allowed[eisner(mask_fixed(first_order, fixed, FIXED_ARC)), np.arange(len(allowed))] = True
        arc_model, *larger = self.models
        scores = mask_fixed(arc_scores(arc_model.scorer(words), allowed), fixed, FIXED_ARC)
        return eisner(scores, LinearParts(*(m.scorer(words, remember=True) for m in larger)))

    def to_state(self) -> State:
        parts = {name: model.to_state() for name, model in zip(PARTS, self.models, strict=True)}
        return super().to_state().with_parts(pruner=self.pruner.to_state(), **parts)

    @classmethod
    def from_state(cls, state: State) -> Self:
        pruner = Model.from_state(state.part("pruner"), arcs.SLOTS, 1)
        models = [Model.from_state(state.part(name), PARTS[name][0], 1) for name in PARTS]
        return cls(*cls.shared_parts(state), pruner, models)


def _first_order(pruner: Model, words: Words) -> Scores:
    return arc_scores(pruner.scorer(words), every_arc(words.size))


def _likely_arcs(scores: Scores) -> NDArray[np.bool_]:
    marginals = spanning_marginals(scores)
    likely = marginals >= MIN_MARGINAL
    np.put_along_axis(likely, np.argsort(-marginals, axis=0)[MAX_HEADS:], False, axis=0)
    return likely


def _separate(scorers: Sequence[Scorer], gold: Heads, rival: Heads) -> None:
    """Move the weights just far enough for `gold` to beat `rival` by its wrong arcs."""
    wrong = np.flatnonzero(gold != rival)
    if not len(wrong):
        return
    # For each scorer: the parts that only the gold tree has, then as many that only the rival has.
    differences = [arc_slots(np.concatenate([gold[wrong], rival[wrong]]), np.tile(wrong, 2))]
    for wanted, found in zip(tree_parts(gold.tolist()), tree_parts(rival.tolist()), strict=True):
        parts = [*sorted(wanted - found), *sorted(found - wanted)]
        differences.append(np.array(parts, np.int32).reshape(-1, 4))
    signs = [np.repeat([[1.0], [-1.0]], len(slots) // 2, axis=0) for slots in differences]
    moves = list(zip(scorers, differences, signs, strict=True))
    lead = sum((scorer.score_all(slots) * sign).sum() for scorer, slots, sign in moves)
    squared_norm = sum(len(slots) * scorer.templates.size for scorer, slots, _ in moves)
    step = max(0, MARGIN * len(wrong) - lead) / squared_norm
    for scorer, slots, sign in moves:
        scorer.update_all(slots, step * sign)
