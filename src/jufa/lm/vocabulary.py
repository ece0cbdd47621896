"""A model's words and their numbers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from jufa.errors import UsageError
from jufa.features.kernels.hashing import hash_strings
from jufa.features.kernels.index import KeyIndex
from jufa.formats.spaced import join_words
from jufa.lm.kernels.tokens import encode
from jufa.lm.kernels.trie import MARKERS

Unit = Literal["words", "characters"]
Text = str | Sequence[str]
"""A sentence: its tokens, or a string with spaces between them. Characters need no spaces."""

UNKNOWN, BEGIN, END = MARKERS
MARKER_NAMES = ("<unk>", "<s>", "</s>")
BATCH_SENTENCES = 512
# Text that reads `<s>` is an ordinary word, named `\<s>`; text that reads `\<s>` is named `\\<s>`.
_LIKE_A_MARKER = re.compile(r"^(?=\\*<(?:unk|/?s)>$)", re.MULTILINE)
_ESCAPE = re.compile(r"^\\(?=\\*<(?:unk|/?s)>$)", re.MULTILINE)


class Vocabulary:
    """The three markers, then the words, the frequent ones first."""

    def __init__(self, text: str, unit: Unit) -> None:
        """`text` has each word's name on a line."""
        if unit not in get_args(Unit):
            raise UsageError(f"unknown unit {unit!r}; choose words or characters")
        self.text, self.unit = text, unit
        keys = hash_strings((_ESCAPE.sub("", text) if "\\" in text else text).split("\n"))
        keys[: len(MARKERS)] = hash_strings([f" {name}" for name in MARKER_NAMES])
        self._index = KeyIndex(keys)

    @classmethod
    def of_names(cls, names: Iterable[str], unit: Unit) -> "Vocabulary":
        return cls("\n".join([*MARKER_NAMES, *names]), unit)

    @classmethod
    def of_words(cls, words: Sequence[str], unit: Unit) -> "Vocabulary":
        """From words as they stood in a text."""
        text = "\n".join(words)
        names = _LIKE_A_MARKER.sub(r"\\", text) if "<" in text else text
        return cls.of_names([names] if words else [], unit)

    def __len__(self) -> int:
        return len(self._index)

    @cached_property
    def names(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    def encode(
        self, lines: list[str], new_words: list[str] | None = None
    ) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The tokens, with each line between BEGIN and END, and the [lines + 1] offsets.

        Given `new_words`, it numbers unknown words and lists them there, for a trainer.
        """
        return encode(lines, self._index, self.unit == "characters", new_words)

    def encode_nonblank(
        self, lines: list[str], new_words: list[str] | None = None
    ) -> NDArray[np.int32]:
        """The tokens of the lines that have any."""
        tokens, offsets = self.encode(lines, new_words)
        lengths = np.diff(offsets)
        return tokens[np.repeat(lengths > 2, lengths)] if 2 in lengths else tokens.copy()


def batches(sentences: Iterable[Text]) -> Iterator[list[str]]:
    if isinstance(sentences, str):
        raise UsageError("this takes many sentences; put the one in a list")
    rest = iter(sentences)
    while batch := list(islice(rest, BATCH_SENTENCES)):
        yield batch if set(map(type, batch)) == {str} else list(map(as_line, batch))  # type: ignore[misc]


def as_line(sentence: Text) -> str:
    return str(sentence) if isinstance(sentence, str) else join_words(sentence)
