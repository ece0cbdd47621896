"""jieba's `Tokenizer`. Its names and arguments are jieba's, so that callers need no change."""

import math
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from os import PathLike
from typing import IO, Any, cast

from jufa.errors import UsageError
from jufa.files import FilePath, read_open
from jufa.formats.word_lists import WordList
from jufa.models import Model
from jufa.models.vocabulary import default_vocabulary
from jufa.pipeline import Pipeline
from jufa.segmenters.dictionary import Dictionary
from jufa.segmenters.kernels.rivals import Rivals
from jufa.segmenters.vocabulary import Vocabulary

Text = str | bytes | bytearray
Span = tuple[str, int, int]
REMEMBERED_WORDS = 1 << 15
"""For search mode, which would otherwise spend most of its time inside the same few words."""


class Tokenizer:
    """Each has its own dictionary and user words. Nothing is loaded before the first use."""

    def __init__(self, dictionary: FilePath | None = None) -> None:
        self.dictionary = dictionary
        self.initialized = False
        self._lock = threading.RLock()
        self._rivals: Rivals | None
        self._forget_words()

    def initialize(self, dictionary: FilePath | None = None) -> None:
        with self._lock:
            if dictionary is not None and dictionary != self.dictionary:
                self.set_dictionary(dictionary)
            elif not self.initialized:
                self._load(self.dictionary)

    check_initialized = initialize

    def set_dictionary(self, dictionary_path: FilePath) -> None:
        """Replace the words that are joined, with their tags. User words are forgotten."""
        with self._lock:
            self._load(dictionary_path)
            self._forget_words()

    @property
    def vocabulary(self) -> Vocabulary:
        if not self.initialized:
            self.initialize()
        return self._vocabulary

    def lcut(
        self, sentence: Text, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> list[str]:
        """Words and white space, which join to give the sentence. `cut_all` lets words overlap."""
        if not self._ready:
            self._prepare()
        if type(sentence) is not str:
            sentence = as_text(sentence)
        if cut_all:
            return self._all_words(sentence)
        words: list[str] = self._cutter.pieces(sentence, self._matcher, self._joiner, self._rivals)
        if self._splits:
            return [part for word in words for part in self._parts(word)]
        return words

    def cut(
        self, sentence: Text, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> Iterator[str]:
        yield from self.lcut(sentence, cut_all)

    def lcut_for_search(self, sentence: Text, HMM: bool = True) -> list[str]:
        found = []
        for word in self.lcut(sentence):
            if len(word) > 2:
                for start, end in self._inside(word):
                    found.append(word[start:end])
            found.append(word)
        return found

    def cut_for_search(self, sentence: Text, HMM: bool = True) -> Iterator[str]:
        yield from self.lcut_for_search(sentence)

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[Span]:
        """(word, start, end) as `cut` gives the words or, in any other mode, `cut_for_search`."""
        if not isinstance(unicode_sentence, str):
            raise ValueError("tokenize takes a str, since its offsets count characters")
        start = 0
        for word in self.lcut(unicode_sentence):
            if mode != "default" and len(word) > 2:
                yield from ((word[a:b], start + a, start + b) for a, b in self._inside(word))
            yield word, start, (start := start + len(word))

    def load_userdict(self, f: FilePath | IO[Any] | Iterable[Text]) -> None:
        """Add the words of a path, an open file, or any collection of lines."""
        name = str(getattr(f, "name", "<dictionary>"))
        if isinstance(f, str | bytes | PathLike):
            self._add(WordList.read(os.fsdecode(f)))
        elif hasattr(f, "read"):
            self._add(WordList.parse(read_open(cast(IO[Any], f), name), name))
        else:
            self._add(WordList.parse("".join(f"{_trimmed(line)}\n" for line in f), name))

    def add_word(self, word: Text, freq: int | str | None = None, tag: str | None = None) -> None:
        """Keep a word whole or, with a frequency of 0, never."""
        if word := _trimmed(word):  # jieba passes over "" too
            self._add(WordList([word], [_checked_frequency(freq)], [tag or None]))

    def del_word(self, word: Text) -> None:
        self.add_word(word, 0)

    def suggest_freq(self, segment: Text | Sequence[Text], tune: bool = False) -> int:
        """The frequency that jieba would need to join a string, or to split a sequence's join.

        With `tune`, the word is joined, or split in just that way, from now on.
        """
        joining = isinstance(segment, Text)
        parts = self.lcut(segment) if isinstance(segment, Text) else [*map(as_text, segment)]
        word, total = "".join(parts), self.total
        chance = math.prod((self.get_FREQ(part) or 1) / total for part in parts)
        known = self.get_FREQ(word) or 0
        frequency = (
            max(int(chance * total) + 1, known) if joining else min(int(chance * total), known)
        )
        if tune and joining:
            self.add_word(word, frequency)
        elif tune:
            self._add(WordList([word], [0], [None]), [*filter(None, parts)])
        return frequency

    def get_FREQ(self, k: str, d: int | None = None) -> int | None:
        """The frequency of the word `k`, or else `d`."""
        if k in self._splits:
            return 0
        known = self.user_words.frequency(k) or self.vocabulary.frequency(k)
        return known or (1 if k in self.user_words else d)

    @property
    def total(self) -> int:
        """The sum of the dictionary's frequencies."""
        return self.vocabulary.total

    def _load(self, dictionary: FilePath | None) -> None:
        vocabulary = default_vocabulary()
        if dictionary is not None:
            vocabulary = vocabulary.with_dictionary(WordList.read(dictionary).entries())
        self._cutter, self._joiner = Pipeline(Model.load()).cutter, vocabulary.joiner
        self._vocabulary, self.dictionary, self.initialized = vocabulary, dictionary, True

    def _prepare(self) -> None:
        """A program that adds no words does not wait for the index that their rivals need."""
        with self._lock:
            vocabulary, words = self.vocabulary, self.user_words
            self._rivals = vocabulary.rivals(words, self._splits) if words else None
            self._forget_insides()
            self._ready = True

    def _forget_words(self) -> None:
        self.user_words = Dictionary()
        self._matcher = self.user_words.matcher
        self._rivals = None
        self._ready = False
        self._splits: dict[str, list[str]] = {}
        """Words that must not come out whole, each with its parts, or none if it was deleted."""

    def _forget_insides(self) -> None:
        """A new cache, since another thread may yet put an outdated result in the old one."""
        self._inside = lru_cache(REMEMBERED_WORDS)(self._find_inside)

    def _add(self, listed: WordList, parts: Sequence[str] = ()) -> None:
        """`parts` are those of the words that the list removes."""
        with self._lock:
            # Adding a word again without a tag keeps the one that it has.
            if known := self.user_words.tags:
                entries = zip(listed.words, listed.tags, strict=True)
                listed = listed._replace(tags=[tag or known.get(word) for word, tag in entries])
            restored = self._splits.keys() & listed.words if self._splits else set()
            removed = {word: list(parts) for word in listed.removed() if len(word) > 1}
            if restored or removed or not self._rivals:
                self._ready = False
            for word in restored:
                del self._splits[word]
            self._splits.update(removed)
            self.user_words.add_list(listed)
            self._forget_insides()

    def _parts(self, word: str) -> list[str]:
        if (parts := self._splits.get(word)) is None:
            return [word]
        if not parts:
            parts = self._cutter.pieces(word, self._matcher, None, self._rivals)
            # A Latin word or a number is never cut inside.
            parts = parts if len(parts) > 1 else [word[a:b] for a, b in self._units(word)]
        return [piece for part in parts for piece in self._parts(part)] if parts[1:] else [word]

    def _units(self, text: str) -> list[tuple[int, int]]:
        """The spans that are never cut inside, and each character of white space."""
        _, starts, ends, _ = self._cutter.units(text, None).arrays()
        spaces = (at for at, character in enumerate(text) if character.isspace())
        return list(pairwise(sorted({*starts.tolist(), *ends.tolist(), *spaces, len(text)})))

    def _listed(self, text: str) -> set[tuple[int, int]]:
        """The spans of the dictionary's and the user's words, of two or more characters."""
        found = self.vocabulary.listed(text) + [m[:2] for m in self._matcher.find_all(text)]
        return {(a, b) for a, b in found if b - a > 1 and self._splits.get(text[a:b]) != []}

    def _all_words(self, text: str) -> list[str]:
        units = self._units(text)
        edges = {edge for unit in units for edge in unit}
        spans = {span for span in self._listed(text) if edges.issuperset(span)}
        covered = {at for start, end in spans for at in range(start, end)}
        spans.update(unit for unit in units if unit[0] not in covered)
        return [text[start:end] for start, end in sorted(spans)]

    def _find_inside(self, word: str) -> list[tuple[int, int]]:
        """For search mode: a word's listed 2-grams and 3-grams, and any other fine words in it."""
        if word.isascii():
            return []
        spans = {(end - start, start) for start, end in self._listed(word) if end - start <= 3}
        start = 0
        for fine in self._cutter.pieces(word, self._matcher, None, self._rivals):
            if len(fine) > 1 and self._splits.get(fine) != []:
                spans.add((len(fine), start))
            start += len(fine)
        return [(start, start + size) for size, start in sorted(spans) if size < len(word)]

    def __getstate__(self) -> tuple[Any, ...]:
        return self.dictionary, self.user_words, self._splits

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        Tokenizer.__init__(self)
        self.dictionary, self.user_words, self._splits = state
        self._matcher = self.user_words.matcher

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"


def as_text(sentence: Text) -> str:
    """Bytes are UTF-8 or else GBK, as for jieba: a sentence is too short to detect more."""
    if isinstance(sentence, str):
        return str.__str__(sentence)
    if not isinstance(sentence, bytes | bytearray):
        raise UsageError(f"expected text, not {type(sentence).__name__}")
    try:
        return sentence.decode()
    except UnicodeDecodeError:
        return sentence.decode("gb18030", "replace")


def _trimmed(line: Text) -> str:
    return as_text(line).removeprefix("\ufeff").strip()


def _checked_frequency(freq: int | str | None) -> int | None:
    try:
        if freq is None or 0 <= float(freq) < math.inf:
            return None if freq is None else math.ceil(float(freq))
    except (TypeError, ValueError):
        pass
    raise UsageError(f"a frequency is a number, 0 or more, not {freq!r}; give a tag as tag=")
