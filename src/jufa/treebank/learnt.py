"""A conversion between schemes, learnt from sentences that are annotated in both.

A spanning-tree parser sees the source tree as features, after Li, Liu and Che (2012), "Exploiting
Multiple Treebanks for Parsing with Quasi-synchronous Grammars". Classifiers then give each word
of the new tree its relation and tags.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from jufa.component import Progress, Training, no_progress
from jufa.decode.trees import MAX_WORDS, Heads, spanning_marginals, spanning_tree
from jufa.errors import DataError, ModelError, Place
from jufa.features.slots import Slots
from jufa.files import FilePath
from jufa.learn.logistic import logistic_gradient, sparse
from jufa.learn.weights import LinearWeights, dropout
from jufa.model_file import read_state, write_state
from jufa.parsers import arcs, labeller
from jufa.parsers.kernels.labels import tree_slots
from jufa.parsers.kernels.scorer import Scorer
from jufa.parsers.kernels.words import COLUMNS, Words
from jufa.parsers.model import Model
from jufa.parsers.training import passes
from jufa.parsers.trees import check_length
from jufa.parsers.words import WordReader
from jufa.state import State, require
from jufa.text import Column, Sentence
from jufa.text.tree import check_tree
from jufa.treebank.forms import fold
from jufa.treebank.guide import NUMBERS, Guide

ARC_SLOTS = Slots(arcs.SLOTS.words, [*arcs.SLOTS.numbers, *NUMBERS], COLUMNS)
CELL_SLOTS = Slots(labeller.SLOTS.words, [*labeller.SLOTS.numbers, *NUMBERS], COLUMNS)
_GUIDED_ARCS = [
    """path, path d_rel, path d_rel h_rel, path d_rel h_rel d_top h_top, path d_rel h_rel between,
    path d_rel h_rel gap, path d_rel gap h_gap, path d_rel h_rel d_rank h_rank,
    path d_rel d_rank d_side, path d_rel h_kids, path d_rel d_kids, path d_rel d_up,
    path d_rel h_rel h_up h_side, path d_rel gap higher faces, path d_rel h_rel higher,
    d_rel h_rel gap between, path d_rel d_edge h_edge h_rel, path d_rel d_left d_right,
    path d_rel h_left h_right, path d_rel d_top h_top between""",
    """path d_rel d.tag, path d_rel h.tag, path d_rel d.tag h.tag, path d_rel d.word,
    path d_rel h.word, path d_rel h_rel d.word, path d_rel h_rel d.tag h.tag,
    path d.word gap higher, path d.word h_rel between, path d_rel h_rel h:d.position,
    path d_rel h_rel a:b.commas, d.word h_rel a:b.commas a:b.puncts,
    d.word gap h_gap a:b.commas higher, path d.word h_rel h_rank h_edge,
    path d.word d+1.upos d-1.upos, path d_rel d.upos h.upos between,
    path d.word h.upos h_rel a:b.commas""",
]
ARC_TEMPLATES = [*map(arcs.sided, _GUIDED_ARCS), arcs.TEMPLATES[0]]
CELL_TEMPLATES = [
    """d_rel, d_rel path side, d_rel d.tag, d_rel d.word, d_rel h_rel path side, d_rel d_kids,
    d_rel path side d.tag h.tag, d_rel h.word, d_rel d_left side, d_rel d_right side, d_rel h_kids,
    d_rel dl.word, d_rel dr.word, d_rel h.upos side, d_rel d.upos h.upos, d_rel d.last,
    d_rel d_rank side, d_rel h:d.commas side, d_rel d_up path, d_rel h.last, d.tag h_rel side,
    d_rel d_kids h.upos side, d_rel h:d.position, d_rel d+1.word, d_rel d-1.word""",
    *labeller.TEMPLATES,
]
CELLS: tuple[Column, ...] = ("deprels", "upos", "xpos")
EPOCHS = 6
RATE = 0.2
DROPOUT = 0.2
FEATURES = 200_000
KIND = "conversion"
_COPY, _NONE = "\t=", "\t_"
"""A tag that is the source's, and an empty cell. No label holds a tab."""

Pair = tuple[Sentence, Sentence]


def pair_sentences(
    source: Iterable[Sentence],
    target: Iterable[Sentence],
    on_error: Callable[[DataError], object] | None = None,
) -> list[Pair]:
    """The sound trees whose words are the same on both sides, up to script and width.

    Without `on_error`, any other sentence of the source raises an error.
    """
    targets = {_key(sentence): sentence for sentence in target}
    pairs = []
    for sentence in source:
        try:
            if (twin := targets.get(_key(sentence))) is None:
                problem = "the target has no sentence with these words; cut both sides alike"
                raise DataError(problem, sentence.place)
            for side in sentence, twin:
                _check(side)
            pairs.append((sentence, twin))
        except DataError as error:
            if not on_error:
                raise
            on_error(error)
    return pairs


def _key(sentence: Sentence) -> str:
    return fold("\t".join(sentence.words))


def _check(sentence: Sentence) -> None:
    check_length(sentence, MAX_WORDS)
    check_tree(sentence)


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
        _check(source)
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
        state = read_state(path, KIND)
        try:
            return cls.from_state(state)
        except ModelError as error:
            raise ModelError(error.problem, Place(str(path))) from None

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
    random = np.random.default_rng(training.seed)
    for i in passes(column, len(pairs), EPOCHS, training, random):
        right = np.array(wanted[i])[:, None] == labels
        judged = right.any(axis=1)
        scorer = Scorer(table, linear, tables[i], dropout(random, DROPOUT))
        gradient = logistic_gradient(scorer.score_all(slots[i][judged]), right[judged])
        scorer.update_all(slots[i][judged], gradient)
        linear.clock += 1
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
