"""A conditional probability estimated by counting, backing off from words to tags."""

from collections.abc import Iterable
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

from jufa.features.kernels.index import KeyIndex
from jufa.features.kernels.slots import SlotTable
from jufa.features.slots import Slots
from jufa.parsers.kernels.scorer import keys_of
from jufa.parsers.kernels.words import Words
from jufa.state import State, require

Events = NDArray[np.int32]
"""[events, slots]"""

CAUTION = 5.0
"""How many observations of a context each of its different outcomes must be backed by."""
BATCH = 500


class Distribution:
    """Written as `outcome | context | context ...` in slot templates, the fullest context first.

    Each context's relative frequencies are mixed with the estimate from the next, by the method of
    Witten and Bell (1991). After the last come the empty context and a uniform distribution.
    """

    def __init__(
        self, slots: Slots, formula: str, keys: NDArray[np.uint64], counts: NDArray[np.uint32]
    ) -> None:
        """`counts` is [keys, 2]: how often each occurred, and with how many outcomes."""
        self.formula, self.counts = formula, counts
        self._table, self._index = _compiled(slots, formula), KeyIndex(keys)
        self._seen, self._outcomes = np.pad(counts, ((0, 1), (0, 0))).T.astype(np.float32)

    @classmethod
    def count(
        cls, slots: Slots, formula: str, observed: Iterable[tuple[Words, Events]], least: int = 1
    ) -> Self:
        """Count the events of each sentence. Contexts seen under `least` times are dropped."""
        table, index = _compiled(slots, formula), KeyIndex()
        seen, contexts = np.zeros((2, 0), np.int64)
        keys = (keys_of(table, words, events) for words, events in observed)
        while batch := list(islice(keys, BATCH)):
            rows = index.add_all(np.concatenate(batch))
            seen, contexts = (np.pad(a, (0, len(index) - len(a))) for a in (seen, contexts))
            seen += np.bincount(rows.ravel(), minlength=len(index))
            contexts[rows[:, 0::2]] = contexts[rows[:, 1::2]] = rows[:, 0::2]
        outcomes = np.bincount(contexts, minlength=len(index)) - 1
        kept = seen[contexts] >= least
        return cls(
            slots, formula, index.keys[kept], np.c_[seen, outcomes.clip(0)][kept].astype("u4")
        )

    def __call__(self, words: Words, events: Events) -> NDArray[np.float64]:
        """The log-probability of each event's outcome."""
        rows = self._index.find_all(keys_of(self._table, words, events)).T
        chances = 1 / (self._outcomes[rows[0]].astype(np.float64) + 1)
        for context, outcome in zip(rows[0::2], rows[1::2], strict=True):
            prior = CAUTION * np.maximum(self._outcomes[context], 1)
            chances = (self._seen[outcome] + prior * chances) / (self._seen[context] + prior)
        return np.log(chances)

    def to_state(self) -> State:
        return State({"formula": self.formula}, {"keys": self._index.keys, "counts": self.counts})

    @classmethod
    def from_state(cls, state: State, slots: Slots) -> Self:
        keys = state.array("keys", np.uint64, None)
        require(len(np.unique(keys)) == len(keys), "a key is repeated")
        counts = state.array("counts", np.uint32, len(keys), 2)
        return cls(slots, state.setting("formula", str), keys, counts)


def _compiled(slots: Slots, formula: str) -> SlotTable:
    """For each context from the empty one up: its template, then the same with the outcome."""
    outcome, *contexts = formula.split("|")
    return slots.compile([", ".join(f"{c}, {outcome} {c}" for c in ["", *reversed(contexts)])])
