"""What the open lexicons and corpora say of words: which to join, their tags and their rarity."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from jufa.features.kernels.matcher import Matcher
from jufa.formats.word_lists import Entry
from jufa.segmenters.dictionary import Dictionary
from jufa.segmenters.kernels.joiner import ODDS_SCALE, ROLES, Joiner
from jufa.segmenters.kernels.rivals import DELETED, LOG_SCALE, Rivals
from jufa.state import State, require
from jufa.text.folding import Folding

JOINED, COMMON, NO_STEM, SUFFIX, NAME_DOT, ORDINARY = ROLES
COLUMNS = ("roles", "frequencies", "tags", "documents")
MAX_FREQUENCY = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The arrays in `COLUMNS` have a row for each word."""

    folding: Folding
    words: str
    """Folded, and each followed by a line break."""
    roles: NDArray[np.uint8]
    frequencies: NDArray[np.int32]
    """In jieba's dictionary, or 0 for a word that is not there."""
    tags: NDArray[np.uint16]
    """Indices into `tag_names`, whose first is empty."""
    tag_names: list[str]
    documents: NDArray[np.uint16]
    """How many of `document_count` passages hold the word."""
    document_count: int
    name_odds: NDArray[np.int8]
    """[0x10000, 2]: the log odds of each character as a surname, and in a given name."""
    name_endings: dict[str, str]
    """The characters that end the names of places or organisations, each with its tag."""
    card: dict[str, Any]

    @cached_property
    def joiner(self) -> Joiner:
        return Joiner(self.folding, self.words, self.roles, self.name_odds)

    @cached_property
    def matcher(self) -> Matcher:
        """From folded words to their rows."""
        matcher = Matcher()
        matcher.add_all(self.words.split("\n")[:-1], range(len(self.roles)))
        return matcher

    @cached_property
    def total(self) -> int:
        """The sum of the frequencies."""
        return int(self.frequencies.sum(dtype=np.int64)) or 1

    @cached_property
    def _rivals(self) -> tuple[Matcher, NDArray[np.uint8]]:
        """A long entry that is never joined is a phrase, for which no user word should be lost."""
        words = self.words.split("\n")[:-1]
        short = np.fromiter(map(len, words), int, len(words)) <= 2
        chosen = (short | (self.roles & JOINED > 0)) & (self.frequencies > 0)
        matcher, logs = Matcher(), np.log(self.frequencies[chosen]) * LOG_SCALE
        matcher.add_all(list(compress(words, chosen.tolist())), range(len(logs)))
        return matcher, logs.round().astype(np.uint8)

    def rivals(self, user_words: Dictionary, without: Iterable[str]) -> Rivals:
        """These words, less some, in competition with a user's."""
        matcher, logs = self._rivals
        logs, rows = logs.copy(), (matcher.get(self.folding(word)) for word in without)
        logs[[row for row in rows if row is not None]] = DELETED
        return Rivals(self.folding, matcher, logs, user_words.frequencies, self.total)

    def row(self, word: str) -> int | None:
        return self.matcher.get(self.folding(word))

    def tag(self, word: str) -> str:
        """jieba's tag, or "" for an unlisted word."""
        return "" if (row := self.row(word)) is None else self.tag_names[self.tags[row]]

    def frequency(self, word: str) -> int:
        return 0 if (row := self.row(word)) is None else int(self.frequencies[row])

    def has_role(self, word: str, role: int) -> bool:
        return (row := self.row(word)) is not None and bool(self.roles[row] & role)

    def given_name_odds(self, character: str) -> float:
        return int(self.name_odds[min(ord(self.folding(character)), 0xFFFF), 1]) / ODDS_SCALE

    def person_odds(self, word: str) -> float:
        """The log odds that a word is a person's name, with or without the surname."""
        surname, given = self.name_odds[
            [min(ord(c), 0xFFFF) for c in self.folding(word)]
        ].T.tolist()
        first = max(surname[0], given[0]) if word[1:] else surname[0]
        return (first + sum(given[1:])) / ODDS_SCALE

    def listed(self, text: str) -> list[tuple[int, int]]:
        """The start and end of every dictionary word in a text, shortest first."""
        found = self.matcher.find_all(self.folding(text))
        return [(start, end) for start, end, row in found if self.frequencies[row]]

    def with_words(self, new: list[str]) -> Self:
        """With rows of zeros for these folded words."""
        padded: dict[str, Any] = {
            name: np.pad(getattr(self, name), (0, len(new))) for name in COLUMNS
        }
        return replace(self, words=self.words + "".join(f"{word}\n" for word in new), **padded)

    def with_dictionary(self, entries: Iterable[Entry]) -> Self:
        """The same rules and passages, with these entries in place of jieba's dictionary.

        Every entry is joined, unless it is one of jieba's, unchanged, that is usually not a word.
        """
        given: dict[str, Entry] = {}
        for entry in sorted(entries, key=lambda entry: entry.frequency or 0):
            if entry.frequency != 0:  # Of entries that fold alike, the most frequent stays.
                given[self.folding(entry.word)] = entry
        new = [word for word in given if self.matcher.get(word) is None]
        new_rows = {word: row for row, word in enumerate(new, len(self.roles))}
        rows = np.array([new_rows.get(word) or self.matcher.get(word) for word in given], np.intp)
        longer = self.with_words(new)
        roles = longer.roles.copy()
        frequencies, tags = np.zeros(len(roles), np.int32), np.zeros(len(roles), np.uint16)
        frequencies[rows] = [min(entry.frequency or 1, MAX_FREQUENCY) for entry in given.values()]
        tag_names, numbers = np.unique(
            ["", *(entry.tag or "" for entry in given.values())], return_inverse=True
        )
        tags[rows] = numbers[1:]
        changed = frequencies != longer.frequencies
        roles[changed] = (roles[changed] | JOINED) ^ (frequencies[changed] == 0) * JOINED
        return replace(
            longer, roles=roles, frequencies=frequencies, tags=tags, tag_names=tag_names.tolist()
        )

    def to_state(self) -> State:
        names = ("tag_names", "document_count", "name_endings", "card")
        settings = {name: getattr(self, name) for name in names}
        arrays = {name: getattr(self, name) for name in (*COLUMNS, "name_odds")}
        arrays["words"] = np.frombuffer(self.words.encode(), np.uint8)
        return State(settings, arrays).with_parts(folding=self.folding.to_state())

    @classmethod
    def from_state(cls, state: State) -> Self:
        words = state.array("words", np.uint8, None).tobytes().decode(errors="replace")
        count, tag_names = words.count("\n"), state.strings("tag_names")
        require(words.endswith("\n") and "\n\n" not in f"\n{words}", "a word is empty")
        return cls(
            Folding.from_state(state.part("folding")),
            words,
            state.array("roles", np.uint8, count, below=2 * ORDINARY),
            state.array("frequencies", np.int32, count, below=MAX_FREQUENCY),
            state.array("tags", np.uint16, count, below=len(tag_names)),
            tag_names,
            state.array("documents", np.uint16, count),
            state.setting("document_count", int),
            state.array("name_odds", np.int8, 0x10000, 2),
            state.setting("name_endings", dict),
            state.setting("card", dict),
        )
