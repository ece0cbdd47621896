"""From a sentence to the table of words that templates read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from jufa.parsers.kernels.words import Words
from jufa.state import State
from jufa.text import Sentence
from jufa.text.folding import Folding


@dataclass(frozen=True)
class WordReader:
    """A tag column that the treebank lacked is never read: the other one stands in for it."""

    folding: Folding
    upos: bool
    xpos: bool

    @classmethod
    def for_treebank(cls, sentences: Sequence[Sentence]) -> Self:
        upos, xpos = (any(s.has(name) for s in sentences) for name in ("upos", "xpos"))
        return cls(Folding.standard(), upos, xpos)

    def __call__(self, sentence: Sentence) -> Words:
        return self.table(sentence.words, sentence.upos, sentence.xpos)

    def table(self, words: list[str], upos: list[str | None], xpos: list[str | None]) -> Words:
        coarse = upos if self.upos else xpos
        return Words(words, coarse, xpos if self.xpos else coarse, self.folding.table)

    def to_state(self) -> State:
        settings = {"upos": self.upos, "xpos": self.xpos}
        return State(settings).with_parts(folding=self.folding.to_state())

    @classmethod
    def from_state(cls, state: State) -> Self:
        folding = Folding.from_state(state.part("folding"))
        return cls(folding, state.setting("upos", bool), state.setting("xpos", bool))
