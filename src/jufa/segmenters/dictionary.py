"""User dictionaries: words that are always kept whole."""

import threading
from array import array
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


class _Details(dict[tuple[str | None, int | None], int]):
    """Numbers each pair of a tag and a frequency when it is first met. Many words share each."""

    def __init__(self) -> None:
        super().__init__({(None, None): 0})
        self.tags: list[str | None] = [None]
        self.frequencies = array("d", [0])
        self.tagged = False
        self._lock = threading.Lock()

    def __missing__(self, details: tuple[str | None, int | None]) -> int:
        tag, frequency = details
        with self._lock:
            self.frequencies.append(frequency or 0)
            self.tags.append(tag)
            self.tagged |= tag is not None
            return self.setdefault(details, len(self.tags) - 1)


class Dictionary(Mapping[str, str | None]):
    """Each word with its tag, or None. It can be edited at any time, from any thread."""

    def __init__(self, words: UserWords = ()) -> None:
        self.matcher = Matcher()
        """Holds the words, each with its number in `_details`."""
        self._details = _Details()
        self.frequencies = self._details.frequencies
        """By those numbers, with 0 for none."""
        self.update(words)

    @property
    def tags(self) -> Mapping[str, str | None]:
        """The words with their tags, but empty until one has had a tag."""
        return self if self._details.tagged else {}

    def add(self, word: str, tag: str | None = None, frequency: int | None = None) -> None:
        if not isinstance(word, str) or not (word := word.removeprefix("\ufeff").strip()):
            raise UsageError(f"a user word must be text that is not all white space, not {word!r}")
        if tag is not None and (not isinstance(tag, str) or len(tag.split()) != 1):
            raise UsageError(f"the tag of {word!r} must be text without spaces, not {tag!r}")
        self.matcher.add(word, self._details[tag and tag.strip(), frequency])

    def add_list(self, listed: WordList) -> None:
        """As adding each entry in turn, where a frequency of 0 removes the word."""
        details = zip(listed.tags, listed.frequencies, strict=True)
        self.matcher.add_all(listed.words, [*map(self._details.__getitem__, details)])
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
                    self.add(item.word, item.tag, item.frequency)
            elif isinstance(item, tuple | list) and len(item) == 2:
                self.add(*item)
            else:
                self.add(item)

    def get(self, word: object, default: Any = None) -> Any:
        number = self.matcher.get(str(word)) if isinstance(word, str) else None
        return default if number is None else self._details.tags[number]

    def frequency(self, word: str) -> int | None:
        """The one that was given with the word. Only `jufa.jieba` heeds it."""
        return int(self.frequencies[self.matcher.get(word) or 0]) or None

    def __getitem__(self, word: str) -> str | None:
        if (tag := self.get(word, self)) is self:
            raise KeyError(word)
        return tag

    def __iter__(self) -> Iterator[str]:
        return iter([word for word, _ in self.matcher.items()])

    def __len__(self) -> int:
        return len(self.matcher)

    def __reduce__(self) -> tuple[Any, ...]:
        return Dictionary, ([Entry(word, self.frequency(word), self.get(word)) for word in self],)
