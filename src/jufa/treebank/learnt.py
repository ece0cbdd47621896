"""A conversion between schemes, learnt from sentences that are annotated in both.

A spanning-tree parser sees the source tree as features, after Li, Liu and Che (2012), "Exploiting
Multiple Treebanks for Parsing with Quasi-synchronous Grammars". Classifiers then give each word
of the new tree its relation and tags.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from jufa.component import Progress, Training, no_progress
from jufa.decode.trees import Heads, spanning_marginals, spanning_tree
from jufa.errors import DataError, Place, blaming
from jufa.files import FilePath
from jufa.learn.logistic import sparse
from jufa.learn.weights import LinearWeights, dropout
from jufa.model_file import read_state, write_state
from jufa.parsers import arcs
from jufa.parsers.kernels.labels import tree_slots
from jufa.parsers.kernels.scorer import Scorer
from jufa.parsers.kernels.words import Words
from jufa.parsers.model import Model
from jufa.parsers.training import Choices, learn_choices, passes
from jufa.parsers.words import WordReader
from jufa.state import State, require
from jufa.text import Column, Sentence
from jufa.treebank.guide import Guide
from jufa.treebank.guided_templates import ARC_SLOTS, ARC_TEMPLATES, CELL_SLOTS, CELL_TEMPLATES
from jufa.treebank.pairing import Pair, check_convertible

CELLS: tuple[Column, ...] = ("deprels", "upos", "xpos")
EPOCHS = 6
RATE = 0.2
DROPOUT = 0.2
FEATURES = 200_000
KIND = "conversion"
_COPY, _NONE = "\t=", "\t_"
"""A tag that is the source's, and an empty cell. No label holds a tab."""


class _Classifier(NamedTuple):
    labels: list[str]
    model: Model


@dataclass(frozen=True, eq=False, repr=False)
class Conversion:
    """Call it on a sentence in the source scheme, for a copy in the target scheme."""

    reader: WordReader
    arcs: Model
    cells: dict[Column, _Classifier]
    root: str

    @classmethod
    def learn(
        cls, pairs: Sequence[Pair], *, seed: int = 0, progress: Progress = no_progress
    ) -> Self:
        """From the (source, target) pairs that `pair_sentences` gives."""
        if not (pairs := [pair for pair in pairs if pair[0].words]):
            raise DataError("no sentence has a tree and the same words in both files; give some")
        training = Training(seed=seed, progress=progress)
        reader = WordReader.for_treebank([source for source, _ in pairs])
        trees = [np.array([0, *target.heads], np.int32) for _, target in pairs]
        tables = [reader(source) for source, _ in pairs]
        slots = [
            _cell_slots(Guide(source), words, tree)
            for (source, _), words, tree in zip(pairs, tables, trees, strict=True)
        ]
        cells = {column: _learn_cells(column, pairs, tables, slots, training) for column in CELLS}
        roots = [target.deprels[target.heads.index(0)] or _NONE for _, target in pairs]
        root = max(sorted(set(roots)), key=roots.count)
        return cls(reader, _learn_arcs(pairs, tables, trees, training), cells, root)

    def __call__(self, source: Sentence) -> Sentence:
        converted = source.copy()
        if not source.words:
            return converted
        check_convertible(source)
        words, guide = self.reader(source), Guide(source)
        heads = spanning_tree(_arc_scores(self.arcs.scorer(words), _arc_slots(guide)))
        converted.heads, converted.confidence = heads[1:].tolist(), {}
        slots = _cell_slots(guide, words, heads)
        for column, (labels, model) in self.cells.items():
            chosen = [labels[best] for best in model.score_all(words, slots).argmax(axis=1)]
            if column == "deprels":
                chosen[heads[1:].argmin()] = self.root
            cells = zip(chosen, source.column(column), strict=True)
            setattr(converted, column, [{_COPY: old, _NONE: None}.get(n, n) for n, old in cells])
        return converted

    def save(self, path: FilePath) -> None:
        write_state(path, KIND, self.to_state())

    @classmethod
    def load(cls, path: FilePath) -> Self:
        with blaming(Place(str(path))):
            return cls.from_state(read_state(path, KIND))

    def to_state(self) -> State:
        parts: dict[str, State] = {
            column: State({"labels": labels}).with_parts(model=model.to_state())
            for column, (labels, model) in self.cells.items()
        }
        parts |= {"reader": self.reader.to_state(), "arcs": self.arcs.to_state()}
        return State({"root": self.root}).with_parts(**parts)

    @classmethod
    def from_state(cls, state: State) -> Self:
        cells = {}
        for column in CELLS:
            part = state.part(column)
            require(bool(labels := part.strings("labels")), "a column has no labels")
            model = Model.from_state(part.part("model"), CELL_SLOTS, len(labels))
            cells[column] = _Classifier(labels, model)
        reader = WordReader.from_state(state.part("reader"))
        model = Model.from_state(state.part("arcs"), ARC_SLOTS, 1)
        return cls(reader, model, cells, state.setting("root", str))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_state, (self.to_state(),)


def _arc_slots(guide: Guide) -> NDArray[np.int32]:
    ends = arcs.every_arc(len(guide.heads) - 1).nonzero()
    return np.hstack([arcs.arc_slots(*ends), guide.numbers(*ends)])


def _arc_scores(scorer: Scorer, slots: NDArray[np.int32]) -> NDArray[np.float64]:
    size = slots[:, 1].max() + 1
    scores = np.full((size, size), -np.inf)
    scores[slots[:, 0], slots[:, 1]] = scorer.score_all(slots)[:, 0]
    return scores


def _cell_slots(guide: Guide, words: Words, tree: Heads) -> NDArray[np.int32]:
    return np.hstack([tree_slots(words, tree), guide.numbers(tree[1:], np.arange(1, len(tree)))])


def _learn_arcs(
    pairs: Sequence[Pair], tables: list[Words], trees: list[Heads], training: Training
) -> Model:
    table = ARC_SLOTS.compile(ARC_TEMPLATES)
    linear = LinearWeights.empty(1).linear(rate=RATE)
    random = np.random.default_rng(training.seed)
    for i in passes("heads", len(pairs), EPOCHS, training, random):
        slots = _arc_slots(Guide(pairs[i][0]))
        scorer = Scorer(table, linear, tables[i], dropout(random, DROPOUT))
        heads, words = slots[:, 0], slots[:, 1]
        expected = spanning_marginals(_arc_scores(scorer, slots))[heads, words]
        scorer.update_all(slots, sparse((trees[i][words] == heads) - expected)[:, None])
        linear.clock += 1
    return Model(ARC_SLOTS, ARC_TEMPLATES, LinearWeights.of(linear, FEATURES))


def _learn_cells(
    column: Column,
    pairs: Sequence[Pair],
    tables: list[Words],
    slots: list[NDArray[np.int32]],
    training: Training,
) -> _Classifier:
    wanted = [_wanted(column, *pair) for pair in pairs]
    labels = sorted({label for row in wanted for label in row if label}) or [_NONE]
    table = CELL_SLOTS.compile(CELL_TEMPLATES)
    linear = LinearWeights.empty(len(labels)).linear(rate=RATE)

    def choices(i: int) -> Choices:
        return Choices(tables[i], slots[i], np.array(wanted[i])[:, None] == labels)

    learn_choices(column, table, linear, choices, len(pairs), EPOCHS, training)
    return _Classifier(
        labels, Model(CELL_SLOTS, CELL_TEMPLATES, LinearWeights.of(linear, FEATURES))
    )


def _wanted(column: Column, source: Sentence, target: Sentence) -> list[str]:
    """The class of each word; "" for the root's relation, which is not learnt."""
    cells = [cell or _NONE for cell in target.column(column)]
    if column == "deprels":
        return [cell if head else "" for cell, head in zip(cells, target.heads, strict=True)]
    olds = source.column(column)
    return [_COPY if cell == old else cell for cell, old in zip(cells, olds, strict=True)]
