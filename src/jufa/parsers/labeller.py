"""The labeller that all parsers share. It runs on the finished tree, so it sees every neighbour."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from jufa.component import Training
from jufa.decode.trees import Heads
from jufa.features.slots import Slots
from jufa.learn.weights import LinearWeights
from jufa.parsers.kernels import labels as kernel
from jufa.parsers.kernels.words import COLUMNS, Words
from jufa.parsers.model import Model
from jufa.parsers.training import Choices, learn_choices
from jufa.parsers.words import WordReader
from jufa.state import State, require
from jufa.text import Sentence

SLOTS = Slots(kernel.WORD_SLOTS, kernel.NUMBER_SLOTS, COLUMNS)
TEMPLATES = [
    """side d.tag, side h.tag, side d.upos h.upos, side d.tag h.tag, h:d.position d.tag h.upos,
    d.word, side d.word h.upos, side h.word d.upos, side h.word d.word, side d.word d.tag,
    side d.last d.tag, side d.first d.tag, side h.last h.tag d.upos, side h.first h.tag d.upos,
    d.length h.length d.tag h.tag h:d.position, side d.last h.last,
    side h:d.commas d.upos h.upos, side h:d.verbs h:d.des d.upos h.upos,
    side h:d.joins h:d.depth d.upos h.upos, side h=d.tag h=d.last h=d.first h=d.length,
    side d-1.tag d.upos d+1.tag, side d-1.word d.upos, side d+1.word d.upos,
    side h-1.word d.upos h.upos, side h+1.word d.upos h.upos, side h=d.pattern h:d.commas d.upos""",
    """side g.upos h.upos d.upos g:h.position, side g.word d.upos h.upos,
    side dl.word d.upos h.upos, side dl2.word d.upos, side dr.word d.upos h.upos,
    side dl.tag dr.tag d.upos h.upos, side dl_tags d.upos, side dr_tags d.upos,
    side before.tag d.upos h.upos, side after.tag d.upos h.upos, side after.word d.upos,
    side before.word d.upos, side before.upos after.upos d.upos h.upos,
    side hl.word d.upos, side hr.word d.upos, side hl_tags d.upos, side hr_tags d.upos h.upos,
    side dl.word h.word, side dl.word d.last, side hl=d.position hr=d.position d.upos h.upos""",
]
MAX_EPOCHS = 6
ENOUGH_SENTENCES = 100_000
RATE = 0.15
MIN_FEATURES = 25_000


@dataclass(frozen=True)
class Labeller:
    root: str
    labels: list[str]
    """Every label but the root's. An unlabelled treebank gives the one label `dep`."""
    model: Model

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        trees: Sequence[Heads],
        reader: WordReader,
        training: Training,
        base: "Labeller | None" = None,
    ) -> Self:
        """A few new labels join those of `base`. If most arcs have a new one, they replace them."""
        arcs = Counter(
            (label, head == 0)
            for sentence in sentences
            for head, label in zip(sentence.heads, sentence.deprels, strict=True)
            if label is not None
        ).most_common()
        known = {base.root, *base.labels} if base else set()
        if 2 * sum(n for (label, _), n in arcs if label not in known) > sum(n for _, n in arcs):
            base = None
        usual_root = base.root if base else "root"
        root = next((label for (label, at_root), _ in arcs if at_root), usual_root)
        found = [label for (label, at_root), _ in arcs if not at_root and label != root]
        labels = list(dict.fromkeys([*(base.labels if base else []), *found])) or ["dep"]
        numbers: dict[str | None, int] = {label: number for number, label in enumerate(labels)}

        start = base.model if base else Model(SLOTS, TEMPLATES, LinearWeights.empty(len(labels)))
        linear = start.weights.linear(outputs=len(labels), rate=RATE)

        def choices(i: int) -> Choices:
            gold = np.array([numbers.get(label, -1) for label in sentences[i].deprels], np.int32)
            gold[trees[i][1:] == 0] = -1
            words = reader(sentences[i])
            return Choices(
                words, kernel.tree_slots(words, trees[i]), gold[:, None] == np.arange(len(labels))
            )

        epochs = min(MAX_EPOCHS, 1 + ENOUGH_SENTENCES // len(sentences))
        learn_choices("labels", start.table, linear, choices, len(sentences), epochs, training)
        limit = max(MIN_FEATURES, len(start.weights.keys)) + len(sentences)
        return cls(root, labels, Model(SLOTS, start.templates, LinearWeights.of(linear, limit)))

    def __call__(self, words: Words, heads: Heads) -> list[str]:
        scores = self.model.score_all(words, kernel.tree_slots(words, heads))
        labels: list[str] = [self.labels[best] for best in scores.argmax(axis=1).tolist()]
        labels[heads[1:].argmin()] = self.root
        return labels

    def to_state(self) -> State:
        settings = {"root": self.root, "labels": self.labels}
        return State(settings).with_parts(model=self.model.to_state())

    @classmethod
    def from_state(cls, state: State) -> Self:
        labels = state.strings("labels")
        require(bool(labels), "the parser has no labels")
        model = Model.from_state(state.part("model"), SLOTS, len(labels))
        return cls(state.setting("root", str), labels, model)
