"""Words by their readings, as a sorted table that is searched a syllable at a time."""

import heapq
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from jufa.lm.ngrams import Numbers
from jufa.lm.packing import pack, unpack
from jufa.lm.pinyin.spelling import NEUTRAL, Graph
from jufa.state import State, require

STEP = 0.1
WRONG_TONE = -6.0
CHANGED_TONE = -0.5
CHANGING = [ord(character) for character in "一不"]


class Sound(NamedTuple):
    """A character under one of its readings."""

    syllable: str
    character: str
    tone: int


class Entry(NamedTuple):
    sounds: tuple[Sound, ...]
    reading: float
    """log10 P(these sounds | the word)."""
    prior: float
    """log10 P(the word)."""


class Matches(NamedTuple):
    """[matches] each."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    words: NDArray[np.str_]
    channel: NDArray[np.float64]
    priors: NDArray[np.float32]


class Sounds:
    """Every known sound, numbered from 1 in sorted order, with log10 P(sound | character)."""

    def __init__(self, syllables: list[str], table: Numbers) -> None:
        """`table` is [4, 1 + sounds]: syllable number, code point, tone, and score in steps."""
        self.table = table
        self.codes, self.tones = table[1], table[2]
        bounds = (1 + np.searchsorted(table[0, 1:], np.arange(len(syllables) + 1))).tolist()
        self.ranges = {name: (bounds[i], bounds[i + 1]) for i, name in enumerate(syllables)}

    @classmethod
    def of(cls, scores: Mapping[Sound, float]) -> Self:
        syllables = sorted({sound.syllable for sound in scores})
        rows = [
            (bisect_left(syllables, s.syllable), ord(s.character), s.tone, round(scores[s] / -STEP))
            for s in sorted(scores)
        ]
        return cls(syllables, np.array([(-1, 0, 0, 0), *rows], np.int32).T)

    @cached_property
    def numbers(self) -> dict[Sound, int]:
        syllables, rows = list(self.ranges), self.table.T[1:].tolist()
        return {Sound(syllables[s], chr(c), t): n for n, (s, c, t, _) in enumerate(rows, 1)}

    @cached_property
    def _by_character(self) -> dict[str, list[tuple[float, Sound]]]:
        found: dict[str, list[tuple[float, Sound]]] = {}
        for sound, steps in zip(self.numbers, self.table[3, 1:].tolist(), strict=True):
            found.setdefault(sound.character, []).append((-STEP * steps, sound))
        return found

    def spell(self, word: str, prior: float, most: int, least: float = -np.inf) -> list[Entry]:
        """The word's likeliest readings, from its characters'. None if one has no reading."""
        best: list[tuple[float, tuple[Sound, ...]]] = [(0.0, ())]
        for character in word:
            ways = self._by_character.get(character, [])
            longer = [(a + b, (*sounds, sound)) for a, sounds in best for b, sound in ways]
            best = heapq.nlargest(most, longer)
        return [
            Entry(sounds, score - best[0][0], prior)
            for score, sounds in best
            if word and score - best[0][0] >= least
        ]

    def to_state(self) -> State:
        return State({"syllables": list(self.ranges)}).with_parts(table=pack(self.table))

    @classmethod
    def from_state(cls, state: State) -> Self:
        syllables, flat = state.strings("syllables"), unpack(state.part("table"))
        require(len(flat) > 4 and len(flat) % 4 == 0, "its sounds are cut short")
        table = flat.reshape(4, -1)
        require(
            0 <= table[0, 1:].min() <= table[0].max() < len(syllables)
            and 0x3000 < table[1, 1:].min() <= table[1].max() < 0x110000
            and not table[1, 0],
            "a sound is out of range",
        )
        return cls(syllables, table)


class Lexicon:
    def __init__(self, sounds: Sounds, table: Numbers) -> None:
        """`table` is [2 + longest, entries]: reading and prior in steps, then the sounds, or 0.

        The entries are sorted by their syllables, so those that share a beginning are neighbours.
        """
        self.sounds, self.table = sounds, np.ascontiguousarray(table)
        self._columns = [row.data for row in self.table[2:]]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.sounds, self.table)

    @classmethod
    def of(cls, sounds: Sounds, entries: Iterable[Entry]) -> Self:
        rows = [
            [round(reading / -STEP), round(prior / -STEP), *map(sounds.numbers.__getitem__, word)]
            for word, reading, prior in entries
        ]
        width = max(map(len, rows), default=3)
        padded = np.array([row + [0] * (width - len(row)) for row in rows], np.int32)
        table = padded.reshape(-1, width).T
        backwards = table[:1:-1]
        return cls(sounds, table[:, np.lexsort([*backwards, *sounds.table[0][backwards]])])

    def words(self, rows: NDArray[np.int64] | slice = slice(None)) -> NDArray[np.str_]:
        codes = np.ascontiguousarray(self.sounds.codes[self.table[2:, rows]].T)
        return codes.view(f"U{codes.shape[1]}")[:, 0]

    def match(self, graph: Graph) -> Matches:
        """Every word that some stretch of the graph spells."""
        spans = [span for i, arcs in enumerate(graph) if arcs for span in self._spans(graph, i)]
        starts, ends, lows, highs = np.array([s[:4] for s in spans], np.int64).reshape(-1, 4).T
        span_of = np.repeat(np.arange(len(spans)), highs - lows)
        rows = np.arange(len(span_of)) + (highs - np.cumsum(highs - lows))[span_of]
        channel = np.array([span[4] for span in spans])[span_of] - STEP * self.table[0, rows]
        if any(any(span[5]) for span in spans):
            typed = np.zeros((len(self._columns), len(spans)), np.int32)
            for column, span in enumerate(spans):
                typed[: len(span[5]), column] = span[5]
            channel += self._tone_scores(typed[:, span_of], self.table[2:, rows])
        priors = np.float32(-STEP) * self.table[1, rows].astype(np.float32)
        return Matches(starts[span_of], ends[span_of], self.words(rows), channel, priors)

    def _spans(
        self, graph: Graph, start: int
    ) -> Iterator[tuple[int, int, int, int, float, tuple[int, ...]]]:
        """Start, end, the range of entries, the spelling's score and the typed tones."""
        columns, ranges = self._columns, self.sounds.ranges
        unfinished: list[tuple[int, int, int, float, tuple[int, ...]]]
        unfinished = [(start, 0, self.table.shape[1], 0.0, ())]
        while unfinished:
            place, low, high, score, tones = unfinished.pop()
            column, last = columns[len(tones)], len(tones) + 1 == len(columns)
            for end, syllable, tone, penalty in graph[place]:
                first = bisect_left(column, ranges[syllable][0], low, high)
                stop = bisect_left(column, ranges[syllable][1], first, high)
                longer = stop if last else bisect_left(columns[len(tones) + 1], 1, first, stop)
                if first < longer:
                    yield start, end, first, longer, score + penalty, (*tones, tone)
                if longer < stop and end < len(graph):
                    unfinished.append((end, longer, stop, score + penalty, (*tones, tone)))

    def _tone_scores(self, typed: Numbers, sounds: Numbers) -> NDArray[np.float64]:
        """Both are [longest, matches]. Speech changes some tones, and people type what they say."""
        listed = self.sounds.tones[sounds]
        changed = np.isin(self.sounds.codes[sounds], CHANGING)
        changed[1:] |= (listed[1:] == NEUTRAL) | (typed[1:] == NEUTRAL)
        changed[:-1] |= (listed[:-1] == 3) & (listed[1:] == 3) & (typed[:-1] == 2)
        differs = (typed != 0) & (typed != listed)
        return np.sum(differs * np.where(changed, CHANGED_TONE, WRONG_TONE), axis=0)

    def to_state(self) -> State:
        return State({"rows": len(self.table)}).with_parts(table=pack(self.table))

    @classmethod
    def from_state(cls, state: State, sounds: Sounds) -> Self:
        rows, flat = state.setting("rows", int), unpack(state.part("table"))
        require(2 < rows < 1000 and len(flat) % rows == 0, "a lexicon is cut short")
        table = flat.reshape(rows, -1)
        known = table[2:].min(initial=0) >= 0 and table[2:].max(initial=0) < len(sounds.codes)
        require(bool(known), "a sound is out of range")
        require(not np.any((table[2:-1] == 0) & (table[3:] != 0)), "a word has a gap")
        return cls(sounds, table)
