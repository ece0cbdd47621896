"""User dictionaries: words that are always kept whole."""

import threading
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from typing import Any

from jufa.errors import UsageError
from jufa.features.kernels.matcher import Matcher
from jufa.formats.word_lists import Entry, WordList

UserWords = (
    str | PathLike[str] | Mapping[str, str | None] | Iterable[str | tuple[str, str | None] | Entry]
)
"""A word list's path, words with their tags, or any mix of words and (word, tag) pairs."""


class Dictionary(Mapping[str, str | None]):
    """Each word with its tag, or None. It can be edited at any time, from any thread."""

    def __init__(self, words: UserWords = ()) -> None:
        self.matcher = Matcher()
        """Holds the words, each with its tag's place in `_tags`."""
        self._tags: list[str | None] = [None]
        self._numbers: dict[str | None, int] = {None: 0}
        self._lock = threading.Lock()
        self.update(words)

    @property
    def tags(self) -> Mapping[str, str | None]:
        """The words with their tags, but empty until one has had a tag."""
        return self if len(self._tags) > 1 else {}

    def add(self, word: str, tag: str | None = None) -> None:
        if not isinstance(word, str) or not (word := word.removeprefix("\ufeff").strip()):
            raise UsageError(f"a user word must be text that is not all white space, not {word!r}")
        if tag is not None and (not isinstance(tag, str) or len(tag.split()) != 1):
            raise UsageError(f"the tag of {word!r} must be text without spaces, not {tag!r}")
        self.matcher.add(word, self._number(tag and tag.strip()))

    def add_list(self, listed: WordList) -> None:
        """As adding each entry in turn, where a frequency of 0 removes the word."""
        numbers = {tag: self._number(tag) for tag in set(listed.tags)}
        self.matcher.add_all(listed.words, map(numbers.__getitem__, listed.tags))
        for word in listed.removed():
            self.remove(word)

    def remove(self, word: str) -> None:
        """Forget a word, if it is there."""
        self.matcher.discard(word)

    def update(self, words: UserWords) -> None:
        if isinstance(words, str | PathLike):
            self.add_list(WordList.read(words))
            return
        for item in words.items() if isinstance(words, Mapping) else words:
            if isinstance(item, Entry):
                if item.frequency == 0:
                    self.remove(item.word)
                else:
                    self.add(item.word, item.tag)
            elif isinstance(item, tuple | list) and len(item) == 2:
                self.add(*item)
            else:
                self.add(item)

    def get(self, word: object, default: Any = None) -> Any:
        number = self.matcher.get(str(word)) if isinstance(word, str) else None
        return default if number is None else self._tags[number]

    def __getitem__(self, word: str) -> str | None:
        if (tag := self.get(word, self)) is self:
            raise KeyError(word)
        return tag

    def __iter__(self) -> Iterator[str]:
        return iter([word for word, _ in self.matcher.items()])

    def __len__(self) -> int:
        return len(self.matcher)

    def __reduce__(self) -> tuple[Any, ...]:
        return Dictionary, ({word: self._tags[number] for word, number in self.matcher.items()},)

    def _number(self, tag: str | None) -> int:
        if tag not in self._numbers:
            with self._lock:
                self._tags.append(tag)
                self._numbers[tag] = len(self._tags) - 1
        return self._numbers[tag]
