"""From text to what the encoder reads: one token for each unit, in windows that it can hold."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from jufa.state import State, require
from jufa.text import Sentence
from jufa.text.folding import Folding
from jufa.text.kernels.units import Scanner, Units

Indices = NDArray[np.int64]

SHAPES = "1234567axABCEU"
"""The scanner's stand-ins. They tell the network the case and the length that a token hides."""
LONGEST_PIECE = 16


class Tokens(NamedTuple):
    """Arrays of shape [units]. `starts` are offsets into the text."""

    ids: Indices
    shapes: Indices
    starts: NDArray[np.int32]

    def between(self, start: int, stop: int) -> "Tokens":
        return Tokens(self.ids[start:stop], self.shapes[start:stop], self.starts[start:stop])

    def word_edges(self, sentence: Sentence) -> Indices:
        """[words, 2]: the first and last unit of each word, if these are the sentence's tokens."""
        offsets = np.array([sentence.starts, sentence.ends]).T - [0, 1] - sentence.starts[0]
        return np.maximum(np.searchsorted(self.starts, offsets, "right") - 1, 0).astype(np.int64)


def text_of(units: Units) -> str:
    return units.text  # type: ignore[attr-defined]  # declared in units.pxd


class Window(NamedTuple):
    """The encoder reads `seen`; of its output, opening token included, `kept` is used."""

    seen: slice
    kept: slice


@dataclass(frozen=True)
class Vocabulary:
    folding: Folding
    pieces: dict[str, int]
    opening: int
    closing: int
    unknown: int
    window: int
    """The units that the encoder reads at once."""

    @classmethod
    def of(
        cls, pieces: Mapping[str, int], opening: int, closing: int, unknown: int, window: int
    ) -> Self:
        """Index an encoder's pieces by their folded form, so that both scripts read the same."""
        pairs = Folding.standard().pairs.copy()
        for pair in pairs:
            if (digit := unicodedata.decimal(chr(pair[0]), None)) is not None:
                pair[1] = ord(str(digit))
        folding = Folding(pairs)

        def preference(piece: str) -> tuple[bool, bool, int]:
            # Encoders for Chinese have mostly seen its full-width punctuation.
            wide_mark = not piece.isalnum() and unicodedata.east_asian_width(piece[0]) in "FW"
            return wide_mark, piece == folding(piece), -pieces[piece]

        ranked = sorted(filter(None, pieces), key=preference)
        folded = {folding(piece): pieces[piece] for piece in ranked}
        return cls(folding, folded, opening, closing, unknown, window)

    @cached_property
    def _scanner(self) -> Scanner:
        return Scanner(self.folding)

    def read(self, text: str) -> Tokens:
        return self.tokens(self._scanner.scan(text))

    def tokens(self, units: Units) -> Tokens:
        symbols, starts, ends, _ = units.arrays()
        folded = self.folding(text_of(units))
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        ids = [self._first_piece(folded[start:end]) for start, end in spans]
        shapes = [SHAPES.find(chr(symbol)) + 1 for symbol in symbols.tolist()]
        return Tokens(np.array(ids, np.int64), np.array(shapes, np.int64), starts)

    def _first_piece(self, unit: str) -> int:
        for end in range(min(len(unit), LONGEST_PIECE), 0, -1):
            if unit[:end] in self.pieces:
                return self.pieces[unit[:end]]
        return self.unknown

    def windows(self, count: int) -> Iterator[Window]:
        """Cover `count` units. Windows overlap, so that every unit has context on both sides."""
        margin, done = self.window // 8, 0
        while done < count:
            start = max(0, min(done - margin, count - self.window))
            stop = min(count, start + self.window)
            end = count if stop == count else stop - margin
            yield Window(slice(start, stop), slice(done - start + 1, end - start + 1))
            done = end

    def framed(self, tokens: Tokens, window: Window) -> Indices:
        """[2, units + 2]: the ids and shapes of a window, between the opening and closing token."""
        inside = np.array([tokens.ids[window.seen], tokens.shapes[window.seen]])
        return np.hstack([[[self.opening], [0]], inside, [[self.closing], [0]]]).astype(np.int64)

    def to_state(self) -> State:
        settings = {"pieces": list(self.pieces), "window": self.window}
        ids = np.array([self.opening, self.closing, self.unknown, *self.pieces.values()], np.int32)
        return State(settings, {"ids": ids}).with_parts(folding=self.folding.to_state())

    @classmethod
    def from_state(cls, state: State) -> Self:
        pieces, window = state.strings("pieces"), state.setting("window", int)
        require(window > 0, "the encoder's window is empty")
        opening, closing, unknown, *ids = state.array("ids", np.int32, len(pieces) + 3).tolist()
        folding = Folding.from_state(state.part("folding"))
        return cls(folding, dict(zip(pieces, ids, strict=True)), opening, closing, unknown, window)
