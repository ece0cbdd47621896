"""A trained n-gram model: scoring, prediction, saving and loading."""

import math
import os
from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from jufa.errors import DataError, UsageError
from jufa.files import FilePath
from jufa.lm.arpa import read_arpa, write_arpa
from jufa.lm.ngrams import IMPOSSIBLE, Ngrams
from jufa.lm.packing import stored_text, text_array
from jufa.lm.vocabulary import BEGIN, END, UNKNOWN, Text, Unit, Vocabulary, as_line, batches
from jufa.model_file import read_model, stored_kind, write_state
from jufa.state import State, require

KIND = "language model"
NEGLIGIBLE = IMPOSSIBLE / 2
"""A score below this is ARPA's zero, whatever back-off weights were added to it."""


class Scores(NamedTuple):
    """[sentences] each. A sentence's end counts as a token."""

    log10: NDArray[np.float64]
    tokens: NDArray[np.int64]
    oov: NDArray[np.int64]

    @property
    def perplexities(self) -> NDArray[np.float64]:
        return 10 ** np.minimum(-self.log10 / self.tokens, -IMPOSSIBLE)


class Perplexity(NamedTuple):
    """A perplexity is infinite if the model gives some token no probability at all."""

    perplexity: float
    perplexity_without_oov: float
    oov: int
    tokens: int
    sentences: int


class LanguageModel:
    """Probabilities are log10, as in ARPA files. Threads can share a model, and it pickles."""

    def __init__(
        self, vocabulary: Vocabulary, ngrams: Ngrams, card: dict[str, Any] | None = None
    ) -> None:
        self.vocabulary, self.ngrams = vocabulary, ngrams
        self.card = card or {}
        """How the model was made."""

    @property
    def order(self) -> int:
        return self.ngrams.order

    @property
    def unit(self) -> Unit:
        return self.vocabulary.unit

    @property
    def sizes(self) -> list[int]:
        """How many n-grams each order has."""
        return [level.stop - level.start for level in self.ngrams.levels]

    def __contains__(self, word: str) -> bool:
        return self._number(word) != UNKNOWN

    def score(self, sentence: Text, *, bos: bool = True, eos: bool = True) -> float:
        """The sentence's probability. Without `bos` or `eos`, it need not start or end there."""
        return float(self.token_scores(sentence, bos=bos, eos=eos).sum(dtype=np.float64))

    def token_scores(
        self, sentence: Text, *, bos: bool = True, eos: bool = True
    ) -> NDArray[np.float32]:
        """The probability of each token and, with `eos`, of the end."""
        tokens, _ = self.vocabulary.encode([as_line(sentence)])
        return self.ngrams.trie.score(tokens[not bos :])[bos : None if eos else -1]

    def score_all(self, sentences: Iterable[Text]) -> NDArray[np.float64]:
        """[sentences]: `score` of each, much faster."""
        totals = [np.empty(0)]
        for batch in batches(sentences):
            tokens, offsets = self.vocabulary.encode(batch)
            scores = self.ngrams.trie.score(tokens)
            totals.append(np.add.reduceat(scores, offsets[:-1], dtype=np.float64))
        return np.concatenate(totals)

    def measure(self, sentences: Iterable[Text]) -> Scores:
        """As `score_all`, with each sentence's number of tokens and of unknown words."""
        tokens, offsets = self.vocabulary.encode(list(chain.from_iterable(batches(sentences))))
        return Scores(
            np.add.reduceat(self.ngrams.trie.score(tokens), offsets[:-1], dtype=np.float64),
            np.diff(offsets) - 1,
            np.add.reduceat(tokens == UNKNOWN, offsets[:-1], dtype=np.int64),
        )

    def perplexity(self, sentences: Iterable[Text]) -> Perplexity:
        """Blank sentences are skipped."""
        total = known_total = 0.0
        count = oov = lines = 0
        for batch in batches(sentences):
            tokens = self.vocabulary.encode_nonblank(batch)
            scores = self.ngrams.trie.score(tokens).astype(np.float64)
            scores[scores < NEGLIGIBLE] = -math.inf
            total += scores.sum()
            known_total += scores[tokens != UNKNOWN].sum()
            count += int(np.sum(tokens != BEGIN))
            oov += int(np.sum(tokens == UNKNOWN))
            lines += int(np.sum(tokens == END))
        if not lines:
            raise DataError("there is no text to measure; give a sentence on each line")
        with_oov, without = 10 ** (-total / count), 10 ** (-known_total / (count - oov))
        return Perplexity(float(with_oov), float(without), oov, count, lines)

    def start(self, context: Text = (), *, bos: bool = True) -> int:
        """The state after the first words of a sentence or, without `bos`, after any words.

        Equal states score every continuation alike, so a search can merge its paths on them.
        """
        state, stepper = 0, self.ngrams.stepper
        for token in self.vocabulary.encode([as_line(context)])[0][not bos : -1].tolist():
            _, state = stepper.advance(state, token)
        return state

    def advance(self, state: int, word: str) -> tuple[float, int]:
        """The probability of one word in a state, and the next state. "</s>" ends a sentence."""
        if not 0 <= state < len(self.ngrams.backoffs):
            raise UsageError("this is not a state of this model; begin with its start()")
        return self.ngrams.stepper.advance(state, self._number(word))

    def predict(
        self, context: Text = (), n: int = 10, *, bos: bool = True
    ) -> list[tuple[str, float]]:
        """The `n` likeliest next words, with plain probabilities. "</s>" may be among them."""
        if n < 1:
            raise UsageError("ask for at least one word")
        words = np.arange(END, len(self.vocabulary), dtype=np.int32)
        states = np.full_like(words, self.start(context, bos=bos))
        scores, _ = self.ngrams.stepper.advance_all(states, words)
        least = np.partition(scores, -n)[-n] if n < len(words) else NEGLIGIBLE
        best = np.flatnonzero((scores >= least) & (scores > NEGLIGIBLE))
        best = best[np.argsort(-scores[best], kind="stable")[:n]]
        return [(self.vocabulary.names[words[row]], 10 ** float(scores[row])) for row in best]

    def _number(self, word: str) -> int:
        return self.vocabulary.numbers.get(word.replace(" ", "\xa0"), UNKNOWN)

    def save(self, path: FilePath) -> None:
        """As ARPA text if the name ends in .arpa or .arpa.gz, or else as a jufa model file."""
        if names_arpa(path):
            write_arpa(path, self.vocabulary, self.ngrams)
        else:
            write_state(path, KIND, self.to_state())

    @classmethod
    def load(cls, path: FilePath, encoding: str | None = None) -> Self:
        """A jufa model file or an ARPA file."""
        if stored_kind(path) or os.fspath(path).lower().endswith(".jufa"):
            return read_model(path, KIND, cls.from_state)
        return cls(*read_arpa(path, encoding))

    def to_state(self, packed: bool = False) -> State:
        arrays = {"vocabulary": text_array(self.vocabulary.text)}
        state = State({"unit": self.unit, "card": self.card}, arrays)
        return state.with_parts(ngrams=self.ngrams.to_state(packed))

    @classmethod
    def from_state(cls, state: State) -> Self:
        unit: Any = state.setting("unit", str)
        text = stored_text(state, "vocabulary")
        require(unit in ("words", "characters") and text.count("\n") >= END, "it has no words")
        vocabulary = Vocabulary(text, unit)
        require(len(vocabulary) == text.count("\n") + 1 and " " not in text, "a word is wrong")
        ngrams = Ngrams.from_state(state.part("ngrams"), len(vocabulary))
        return cls(vocabulary, ngrams, state.setting("card", dict))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_state, (self.to_state(),)


def names_arpa(path: FilePath) -> bool:
    """Whether a model saved under this name is ARPA text."""
    name = os.fspath(path).lower()
    if name.endswith((".arpa.bz2", ".arpa.xz", ".arpa.zst")):
        raise UsageError(f"{path} cannot be packed that way; name it .arpa or .arpa.gz")
    return name == "-" or name.endswith((".arpa", ".arpa.gz"))
