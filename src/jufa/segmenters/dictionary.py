"""User dictionaries: words that are always kept whole."""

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
        self._words: dict[str, str | None] = {}
        self.tags: Mapping[str, str | None] = {}
        """The words with their tags, but empty until one has a tag."""
        self.update(words)

    def add(self, word: str, tag: str | None = None) -> None:
        if not isinstance(word, str) or not (word := word.removeprefix("\ufeff").strip()):
            raise UsageError(f"a user word must be text that is not all white space, not {word!r}")
        if tag is not None:
            if not isinstance(tag, str) or len(tag.split()) != 1:
                raise UsageError(f"the tag of {word!r} must be text without spaces, not {tag!r}")
            tag, self.tags = tag.strip(), self._words
        self._words[word] = tag
        self.matcher.add(word)

    def add_list(self, listed: WordList) -> None:
        """As adding each entry in turn, where a frequency of 0 removes the word."""
        self._words.update(zip(listed.words, listed.tags, strict=True))
        if any(listed.tags):
            self.tags = self._words
        self.matcher.add_all(listed.words)
        for word in listed.removed():
            self.remove(word)

    def remove(self, word: str) -> None:
        """Forget a word, if it is there."""
        self.matcher.discard(word)
        self._words.pop(word, None)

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

    def __getitem__(self, word: str) -> str | None:
        return self._words[word]

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._words))

    def __len__(self) -> int:
        return len(self._words)

    def __reduce__(self) -> tuple[Any, ...]:
        return Dictionary, (dict(self._words),)
