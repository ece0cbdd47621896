"""Typed pinyin as a graph of the syllables that it could be."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from jufa.errors import DataError

MAX_LETTERS = 2000
LONGEST_SYLLABLE = 6
NEUTRAL = 5
UNMARKED_VOWEL = -1.0
"""log10 for a syllable that starts with a vowel but has no apostrophe: xian as 西安."""
ERHUA = -1.0
# As parts of a longer run these would let slips such as "zhongm" pass.
INTERJECTIONS = frozenset(["m", "n", "ng", "hm", "hng"])
_TONE_MARKS = {"\u0304": 1, "\u0301": 2, "\u030c": 3, "\u0300": 4, "\u0306": 3}
_LETTER = "(?:[uU]:(?=[eE1-5])|(?<=[lnLN])[uU]:|[A-Za-zÀ-ÖØ-öø-ɏɑɡḿＡ-Ｚａ-ｚ][\u0300-\u036f]*)"
_CHUNK = re.compile(rf"({_LETTER}+)([0-5０-５](?!\d)|[⁰¹²³⁴⁵])?")
# Beside a space, a hyphen is a dash, and an apostrophe is a quotation mark unless a vowel follows.
_GAP = r"\s+|['’‘`ʼ＇-]|\s*['’‘`ʼ＇]\s*(?=[aāáǎàeēéěèoōóǒòAEO])"
_CLAUSE = re.compile(rf"{_CHUNK.pattern}(?:(?:{_GAP})?{_CHUNK.pattern})*")
_VARIANTS = str.maketrans("ɑɡ", "ag")


class Arc(NamedTuple):
    end: int
    syllable: str
    tone: int
    """1 to 5, or 0 if none was typed."""
    score: float


Graph = list[list[Arc]]
"""The arcs that leave the place before each letter. All lie on a path to the end."""


def read_pinyin(text: str, syllables: Collection[str]) -> Iterator[Graph | str]:
    """A graph for each run of pinyin, and the text between the runs as it stands."""
    done = 0
    for clause in _CLAUSE.finditer(text):
        yield text[done : clause.start()].strip()
        yield _graph(list(_CHUNK.finditer(text, clause.start(), clause.end())), syllables)
        done = clause.end()
    yield text[done:].strip()


def _graph(chunks: list[re.Match[str]], syllables: Collection[str]) -> Graph:
    if sum(len(chunk[1]) for chunk in chunks) > MAX_LETTERS:
        problem = f"over {MAX_LETTERS:,} letters without punctuation; break them up"
        raise DataError(f"column {chunks[0].start() + 1}: {problem}")
    spelt = [_letters(chunk) for chunk in chunks]
    # Someone who sets every syllable apart means xian as one.
    apart = len(spelt) > 1 and all(_standard(letters) in syllables for letters, _ in spelt)
    graph: Graph = []
    for chunk, (letters, tones) in zip(chunks, spelt, strict=True):
        arcs = _arcs(letters, tones, syllables, len(graph), after_another=bool(graph))
        if apart and (whole := [arc for arc in arcs[0] if arc.end == len(graph) + len(letters)]):
            arcs = [whole, *([] for _ in letters[1:])]
        graph += _on_paths(arcs, len(graph), chunk, letters)
    return graph


def _letters(chunk: re.Match[str]) -> tuple[str, list[int]]:
    """Plain letters with v for ü, and the tone marked on each. A digit adds one more tone."""
    typed = unicodedata.normalize("NFKD", chunk[1]).lower().translate(_VARIANTS)
    letters = ""
    tones: list[int] = []
    for character in re.sub("u([\u0300-\u0307\u030c]?)[\u0308:]", r"v\1", typed):
        if character in _TONE_MARKS and tones:
            tones[-1] = _TONE_MARKS[character]
        elif character != "\u0302":  # ê
            letters += character
            tones.append(0)
    return letters, [*tones, (unicodedata.digit(chunk[2]) or NEUTRAL) if chunk[2] else 0]


def _standard(letters: str) -> str:
    if letters in ("lue", "nue"):
        return f"{letters[0]}ve"
    return letters.replace("v", "u") if letters[0] in "jqxy" else letters


def _arcs(
    letters: str, tones: list[int], syllables: Collection[str], offset: int, after_another: bool
) -> Graph:
    arcs: Graph = [[] for _ in letters]
    for start, first in enumerate(letters):
        for end in range(start + 1, min(start + LONGEST_SYLLABLE, len(letters)) + 1):
            syllable = _standard(letters[start:end])
            score = UNMARKED_VOWEL if start and first in "aeo" else 0.0
            if syllable == "r" and (start or after_another):
                syllable, score = "er", ERHUA
            if syllable not in syllables or (syllable in INTERJECTIONS and syllable != letters):
                continue
            # In nar3 the digit is the tone of na.
            last = end == len(letters) or (letters[end:] == "r" and tones[-1] != NEUTRAL)
            marks = [tone for tone in [*tones[start:end], tones[-1] * last] if tone]
            if len(marks) < 2:
                tone = 0 if letters[start:end] == "r" else sum(marks)
                arcs[start].append(Arc(offset + end, syllable, tone, score))
    return arcs


def _on_paths(arcs: Graph, offset: int, chunk: re.Match[str], letters: str) -> Graph:
    reached = {offset}
    for start, leaving in enumerate(arcs, offset):
        if start in reached:
            reached.update(arc.end for arc in leaving)
    if (stuck := max(reached) - offset) < len(letters):
        where = f" at {letters[stuck : stuck + LONGEST_SYLLABLE]!r}" if stuck else ""
        raise DataError(
            f"column {chunk.start() + 1 + stuck}: {chunk[0][:40]!r} is not pinyin; no syllable "
            f"fits{where}, so check the spelling"
        )
    useful = {offset + len(letters)}
    for start in reversed(range(len(arcs))):
        arcs[start] = [a for a in arcs[start] if a.end in useful and offset + start in reached]
        if arcs[start]:
            useful.add(offset + start)
    return arcs
