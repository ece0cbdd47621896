"""What word lists say of each word, kept in the model as a class for each list."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from jufa.errors import DataError
from jufa.features.kernels.hashing import hash_strings
from jufa.features.kernels.index import KeyIndex
from jufa.formats.word_lists import Entry
from jufa.state import State
from jufa.text import Sentence
from jufa.text.folding import Folding

MAX_CLASSES = 2**16 - 1
COMMON = 4


def corpus_entries(sentences: Iterable[Sentence]) -> list[Entry]:
    """The common words, each with its one or two usual tags.

    Rare words are left out, so that in training they look as unseen words will.
    """
    uses = Counter(use for s in sentences for use in zip(s.words, s.upos, s.xpos, strict=True))
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    for (word, upos, xpos), count in uses.items():
        tags[word][upos or xpos or ""] += count
    return [
        Entry(word, total, " ".join(tag for tag, n in counts.most_common(2) if 10 * n >= total))
        for word, counts in tags.items()
        if (total := counts.total()) >= COMMON
    ]


@dataclass(frozen=True, eq=False)
class Lexicon:
    index: KeyIndex
    """Folded words."""
    classes: NDArray[np.uint16]
    """[words + 1, lists]: a number for the word's tag in each list, or 0 where it is absent."""

    @classmethod
    def of(cls, lists: Sequence[Iterable[Entry]], folding: Folding) -> Self:
        index, columns = KeyIndex(), []
        for unsorted in lists:
            entries = sorted(unsorted, key=lambda entry: -(entry.frequency or 0))
            rows = index.add_all(hash_strings([folding(entry.word) for entry in entries]))
            tags, numbers = np.unique([entry.tag or "" for entry in entries], return_inverse=True)
            if len(tags) > MAX_CLASSES:
                raise DataError(f"a lexicon has over {MAX_CLASSES} tags; check its last column")
            # Of entries that fold alike, the most frequent speaks for all.
            rows, firsts = np.unique(rows, return_index=True)
            columns.append((rows, numbers[firsts] + 1))
        classes = np.zeros((len(index) + 1, len(columns)), np.uint16)
        for column, (rows, numbers) in enumerate(columns):
            classes[rows, column] = numbers
        return cls(KeyIndex(index.keys), classes)

    def to_state(self) -> State:
        return State(arrays={"keys": self.index.keys, "classes": self.classes})

    @classmethod
    def from_state(cls, state: State) -> Self:
        index = KeyIndex(state.array("keys", np.uint64, None))
        return cls(index, state.array("classes", np.uint16, len(index) + 1, None))
