"""What every parser does around its search: limits, fixed cells, labels and confidence."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from jufa.component import Annotator, Training
from jufa.decode.trees import Heads
from jufa.parsers.fixed import fixed_heads, impose
from jufa.parsers.kernels.words import Words
from jufa.parsers.labeller import Labeller
from jufa.parsers.training import check_positive
from jufa.parsers.trees import check_length, gold_trees
from jufa.parsers.words import WordReader
from jufa.state import State
from jufa.text import Column, Sentence

COUNTS = "beam", "epochs", "runs", "features"


@dataclass(frozen=True, eq=False, repr=False)
class Parser(Annotator):
    """A subclass chooses heads. It adds its own fields, and its own parts to the state."""

    task = "parser"
    max_words: ClassVar[int] = 10_000

    reader: WordReader
    labeller: Labeller

    @property
    def fills(self) -> tuple[Column, ...]:
        return "heads", "deprels"

    @classmethod
    def checked_options(cls, **options: Any) -> dict[str, Any]:
        check_positive(**{name: options[name] for name in COUNTS if name in options})
        return options

    @abstractmethod
    def attach(self, sentence: Sentence, words: Words, fixed: Heads | None) -> Heads:
        """A single-rooted tree. Any fixed head that the search misses is imposed afterwards."""

    def head_probabilities(
        self, words: Words, fixed: Heads | None, heads: Heads
    ) -> NDArray[np.float64] | None:
        """[n]: the chance that each of `heads` is right, if this parser can tell."""
        return None

    def read(self, sentence: Sentence) -> tuple[Words, Heads | None]:
        """The table of words, and the fixed heads if there are any."""
        check_length(sentence, self.max_words)
        fixed = fixed_heads(sentence, self.labeller.root) if sentence.fixed else None
        return self.reader(sentence), fixed

    def annotate(self, sentence: Sentence, *, confidence: bool = False) -> None:
        sentence.confidence.pop("heads", None)
        if not sentence.words:
            return
        words, fixed = self.read(sentence)
        self.finish(sentence, words, fixed, self.attach(sentence, words, fixed), confidence)

    def finish(
        self, sentence: Sentence, words: Words, fixed: Heads | None, heads: Heads, confidence: bool
    ) -> None:
        """Write the tree that a search found, with the fixed heads in it and its labels."""
        if fixed is not None:
            heads = impose(heads, fixed)
        sentence.heads = heads[1:].tolist()
        sentence.extras.pop("notes", None)
        kept = sentence.fixed_cells("deprels")
        labels = self.labeller(words, heads)
        sentence.deprels = [kept.get(i) or label for i, label in enumerate(labels)]
        if confidence and (chances := self.head_probabilities(words, fixed, heads)) is not None:
            if fixed is not None:
                chances[fixed[1:] >= 0] = 1
            sentence.confidence["heads"] = chances.tolist()

    @classmethod
    def prepare(
        cls, sentences: Sequence[Sentence], training: Training, base: "Parser | None" = None
    ) -> tuple[WordReader, Labeller, list[Heads]]:
        """Check the treebank and train the shared parts. Also gives the gold trees."""
        trees = gold_trees(sentences, cls.max_words)
        reader = base.reader if base else WordReader.for_treebank(sentences)
        labeller = Labeller.train(
            sentences, trees, reader, training, base.labeller if base else None
        )
        return reader, labeller, trees

    def to_state(self) -> State:
        return State().with_parts(reader=self.reader.to_state(), labeller=self.labeller.to_state())

    @staticmethod
    def shared_parts(state: State) -> tuple[WordReader, Labeller]:
        reader = WordReader.from_state(state.part("reader"))
        return reader, Labeller.from_state(state.part("labeller"))
