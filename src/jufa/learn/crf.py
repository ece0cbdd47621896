"""A trained linear-chain conditional random field (Lafferty, McCallum and Pereira 2001)."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from jufa.decode.chain import MAX_LABELS, viterbi
from jufa.errors import DataError
from jufa.features.templates import Sequences, Templates, shards
from jufa.features.weights import Weights
from jufa.state import State, damaged, require

SHARD_TOKENS = 1 << 15
SHARD_CELLS = 1 << 21
_ONE_POSITION = Sequences(np.zeros((1, 0, 2), np.uint64), np.array([0, 1], np.int64))


@dataclass(frozen=True, eq=False)
class CRF:
    templates: Templates
    labels: tuple[str, ...]
    unigram: Weights
    """A weight for each label."""
    bigram: Weights
    """A weight for each `previous * len(labels) + label`."""

    @property
    def size(self) -> int:
        """The number of weights, which CRF++ calls features."""
        return self.unigram.values[:-1].size + self.bigram.values[:-1].size

    def scores(self, sequences: Sequences) -> NDArray[np.float32]:
        """[tokens, labels]"""
        return self.unigram.sum(self.templates.unigram.keys(sequences))

    def transitions(self, sequences: Sequences = _ONE_POSITION) -> NDArray[np.float32]:
        """[labels, labels], or [tokens, labels, labels] if a B template reads the data."""
        size = len(self.labels)
        sums = self.bigram.sum(bigram_keys(self.templates, sequences))
        return sums.reshape((-1, size, size) if self.templates.bigram.columns else (size, size))

    def predict(
        self,
        sequences: Sequences,
        base_scores: NDArray[np.float32] | None = None,
        base_transitions: NDArray[np.float32] | None = None,
    ) -> NDArray[np.int32]:
        """The index of each token's best label, with any base scores added to the model's."""
        path = np.zeros(len(sequences.cells), np.int32)
        for shard in chain_shards(self.templates, len(self.labels), sequences.offsets):
            part = sequences[shard]
            tokens = slice(sequences.offsets[shard.start], sequences.offsets[shard.stop])
            scores, transitions = self.scores(part), self.transitions(part)
            scores += 0 if base_scores is None else base_scores[tokens]
            transitions += 0 if base_transitions is None else base_transitions
            path[tokens] = viterbi(scores, transitions, part.offsets)
        return path

    def compacted(self, threshold: float) -> Self:
        """The form to store: unigram weights pruned at `threshold` and in int8."""
        return replace(self, unigram=self.unigram.compacted(threshold))

    def __add__(self, other: "CRF") -> Self:
        """The sum of two models with the same templates and labels."""
        return replace(
            self, unigram=self.unigram + other.unigram, bigram=self.bigram + other.bigram
        )

    def to_state(self) -> State:
        settings = {"templates": list(map(str, self.templates)), "labels": list(self.labels)}
        return State(settings).with_parts(
            unigram=self.unigram.to_state(), bigram=self.bigram.to_state()
        )

    @classmethod
    def from_state(cls, state: State) -> Self:
        labels, lines = tuple(state.strings("labels")), state.strings("templates")
        require(0 < len(labels) <= MAX_LABELS, "the number of labels is out of range")
        try:
            templates = Templates.parse(lines)
        except DataError as error:
            raise damaged(error.problem) from None
        unigram = Weights.from_state(state.part("unigram"), len(labels))
        bigram = Weights.from_state(state.part("bigram"), len(labels) ** 2)
        return cls(templates, labels, unigram, bigram)


def chain_shards(templates: Templates, labels: int, offsets: NDArray[np.int64]) -> list[slice]:
    """Runs of sequences whose scores stay small, even with a matrix of transitions a token."""
    width = labels**2 if templates.bigram.columns else labels
    return shards(offsets, min(SHARD_TOKENS, SHARD_CELLS // width))


def bigram_keys(templates: Templates, sequences: Sequences) -> NDArray[np.uint64]:
    """[tokens, B templates], or a single row for all tokens if no B template reads the data."""
    return templates.bigram.keys(sequences if templates.bigram.columns else _ONE_POSITION)
