"""One sentence a line: words apart by spaces, bare or as `word/tag`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from jufa.errors import DataError, Place
from jufa.formats.blocks import lines, peek
from jufa.formats.tags import are_universal
from jufa.text import Sentence

INNER_SPACE = "\xa0"
SHARED_WORDS = 1 << 15
"""Repeats of this many recent words share one string, which halves a corpus in memory."""
_SPACE = re.compile(r"\s")
_ITEM = re.compile(r"\S+(?:\xa0+\S+)*")
_LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}/m")
_OPENING_BRACKETS = re.compile(r"\[+(?=[^/])")
_CLOSING_BRACKETS = re.compile(r"(.+?/[A-Za-z]\w*)((?:\]/?[A-Za-z]\w*)+)", re.ASCII)


def protect_spaces(word: str) -> str:
    return _SPACE.sub(INNER_SPACE, word)


def join_words(words: Sequence[str]) -> str:
    """Words apart by spaces, with each word's own white space as U+00A0."""
    if _SPACE.search("".join(words)):
        words = list(map(protect_spaces, words))
    return " ".join(words)


def split_words(line: str) -> list[str]:
    if INNER_SPACE not in line:
        return line.split()
    return [item.replace(INNER_SPACE, " ") for item in _ITEM.findall(line)]


def read_words(blocks: Iterable[str], name: str) -> Iterator[Sentence]:
    shared = lru_cache(SHARED_WORDS)(str)
    for number, line in lines(blocks):
        yield Sentence.from_words(list(map(shared, split_words(line))), place=Place(name, number))


def format_words(sentence: Sentence, number: int) -> str:
    return join_words(sentence.words) + "\n"


def read_tagged(blocks: Iterable[str], name: str) -> Iterator[Sentence]:
    sample, blocks = peek(blocks)
    universal = are_universal(item.rpartition("/")[2] for item in split_words(sample))
    split = lru_cache(SHARED_WORDS)(_word_and_tag)
    for number, line in lines(blocks):
        items = split_words(line)
        if _LINE_ID.fullmatch(items[0]):
            del items[0]
        if "]" in line:
            _drop_brackets(items)
        place = Place(name, number)
        try:
            pairs = list(map(split, items))
        except DataError as error:
            raise DataError(error.problem, place) from None
        if pairs:
            words, tags = map(list, zip(*pairs, strict=True))
            yield Sentence.from_words(words, place=place, **{"upos" if universal else "xpos": tags})


def _word_and_tag(item: str) -> tuple[str, str | None]:
    slash = item.rfind("/", 1, -1)  # a word or a tag may itself be a slash
    if slash < 0:
        raise DataError(f"{item[:30]!r} has no tag; write each word as word/tag")
    tag = item[slash + 1 :]
    return item[:slash], None if tag == "_" else tag


def _drop_brackets(items: list[str]) -> None:
    """Leave the words of People's Daily's `[中央/n 电台/n]nt`, without the group."""
    opened = []
    for index, item in enumerate(items):
        if opening := _OPENING_BRACKETS.match(item):
            opened += [index] * len(opening[0])
        if opened and (closing := _CLOSING_BRACKETS.fullmatch(item)):
            items[index] = closing[1]
            for _ in range(min(closing[2].count("]"), len(opened))):
                first = opened.pop()
                items[first] = items[first][1:]


def format_tagged(sentence: Sentence, number: int) -> str:
    tags = sentence.upos if sentence.has("upos") else sentence.xpos
    pairs = zip(sentence.words, tags, strict=True)
    return join_words([f"{word}/{tag or '_'}" for word, tag in pairs]) + "\n"
