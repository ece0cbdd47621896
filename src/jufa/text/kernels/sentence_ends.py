# cython: boundscheck=True, wraparound=True
"""Where sentences end, decided on words so that no word is ever cut in two."""

import re
from bisect import bisect_right

import cython

MAX_WORDS = 200
"""A longer sentence is split, after a comma if it has one."""
MAX_QUOTED_WORDS = 100
"""Quotes and brackets that span more words than this hold no sentence together."""

_QUOTES = dict(zip("“‘「『〝«＂'\"", "”’」』〞»＂'\"", strict=True))
_TITLES = dict(zip("《〈", "》〉", strict=True))
_PAIRS = _QUOTES | _TITLES | dict(zip("（(［[【〔〖｛{", "）)］]】〕〗｝}", strict=True))
_CLOSERS = frozenset(_PAIRS.values())
_STOPS = "。︒﹗﹖﹒！？!?｡‼⁉．."
_ELLIPSES = "…⋯"
_PAUSES = frozenset("，,；;、：:")
_LINE_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_LINE_BREAK = re.compile(f"[{_LINE_BREAKS}]")
_ABBREVIATION = re.compile(
    r"[A-Z]|[A-Za-z.]+\.[A-Za-z]|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|No|Co|Inc|Ltd|Fig|Vol|etc|vs"
)
_LIST_NUMBER = re.compile(r"\d{1,3}|[A-Za-z]|[ivxIVX]+|[一二三四五六七八九十]+")
_FACES = " :(", " :)", ":-(", ":-)"


STOP = cython.declare(cython.uchar, 1)
PAIRED = cython.declare(cython.uchar, 2)
BREAK = cython.declare(cython.uchar, 4)
KINDS = cython.declare(cython.uchar[0x10000])
for _kind, _marks in (
    (STOP, _STOPS + _ELLIPSES),
    (PAIRED, [*_PAIRS, *_CLOSERS]),
    (BREAK, _LINE_BREAKS),
):
    for _mark in _marks:
        KINDS[ord(_mark)] = _kind


@cython.cfunc
def _kinds(text: str, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.uchar:
    """A bit for each kind of mark in this part of the text."""
    found: cython.uchar = 0
    i: cython.Py_ssize_t
    for i in range(max(start, 0), min(end, len(text))):
        code: cython.uint = ord(text[i])
        found |= KINDS[min(code, 0xFFFF)]
    return found


def sentence_ends(text: str, words: list, starts: list, ends: list) -> list:
    """For each sentence, the index after its last word. A line break always ends a sentence."""
    size: cython.Py_ssize_t = len(words)
    if not size == len(starts) == len(ends):
        raise ValueError("each word needs a start and an end")
    if not size:
        return []
    cuts: list = [size]
    inside: cython.uchar = _kinds(text, 0, starts[size - 1])
    if inside & BREAK:
        cuts = _line_ends(text, starts, ends)
    if inside & STOP:
        lines, cuts, first = cuts, [], 0
        for last in lines:
            cuts += _Line(text, words, starts, ends, first, last).inner_ends()
            cuts.append(first := last)
    return cuts if size <= MAX_WORDS else _limited(words, cuts)


def _line_ends(text: str, starts: list, ends: list) -> list:
    breaks = {len(starts)}
    for found in _LINE_BREAK.finditer(text):
        index = bisect_right(starts, found.start())
        if index and ends[index - 1] <= found.start():  # and so not inside a user's word
            breaks.add(index)
    return sorted(breaks)


@cython.final
@cython.cclass
class _Line:
    words: list
    starts: list
    ends: list
    first: cython.Py_ssize_t
    last: cython.Py_ssize_t
    stops: list
    opener_of: dict
    closer_of: dict

    def __init__(self, text: str, words: list, starts: list, ends: list, first, last):
        self.words, self.starts, self.ends, self.first, self.last = words, starts, ends, first, last
        self.stops, self.opener_of, self.closer_of = [], {}, {}
        pending: list = []
        index: cython.Py_ssize_t
        for index in range(self.first, self.last):
            word: str = words[index]
            kind: cython.uchar = _kinds(word, len(word) - 1, len(word))
            if kind == STOP and not word.strip(_STOPS + _ELLIPSES):
                self.stops.append(index)
            elif kind == PAIRED and len(word) == 1 and not text.endswith(_FACES, 0, ends[index]):
                self._pair(index, pending)

    def _pair(self, index: int, pending: list[int]) -> None:
        mark = self.words[index]
        while pending and index - pending[0] > MAX_QUOTED_WORDS:
            del pending[0]
        for depth in reversed(range(len(pending) if mark in _CLOSERS else 0)):
            if _PAIRS[self.words[pending[depth]]] == mark:
                self.opener_of[index], self.closer_of[pending[depth]] = pending[depth], index
                del pending[depth:]
                return
        if mark in _PAIRS:
            pending.append(index)

    def inner_ends(self) -> list[int]:
        cuts = [self.first]
        openers = sorted(self.closer_of, reverse=True)
        enclosed_until = -1
        for position, stop in enumerate(self.stops, 1):
            while openers and openers[-1] < stop:
                enclosed_until = max(enclosed_until, self.closer_of[openers.pop()])
            end = stop + 1
            while end < self.last and self._closes(end):
                end += 1
            more_stops = position < len(self.stops) and self.stops[position] == end
            free = enclosed_until < end < self.last and not more_stops
            if free and self.words[end] not in _PAUSES and self._is_end(cuts[-1], stop, end):
                cuts.append(end)
        return cuts[1:]

    def _closes(self, index: int) -> bool:
        mark = self.words[index]
        return mark in _CLOSERS and (index in self.opener_of or mark not in _PAIRS)

    def _is_end(self, start: int, stop: int, end: int) -> bool:
        """Whether the sentence from `start` ends with the mark at `stop` and its closers."""
        mark, following = self.words[stop], self.words[end]
        opener = self.opener_of.get(end - 1)
        if opener is not None:
            if self.words[opener] not in _QUOTES:
                return opener == start and self.words[opener] not in _TITLES
            # “走吗？”他问。 and 他喊着“救命！”跑了。 go on; 他问：“走吗？” does not.
            introduced = opener > start and self.words[opener - 1] in _PAUSES
            return following != "的" and (mark in "。｡︒" or introduced or following in _QUOTES)
        if mark[-1] in _ELLIPSES or mark.endswith(".."):
            return self.ends[end - 1] < self.starts[end]
        return mark not in ".．﹒" or self._is_full_stop(start, stop, end)

    def _is_full_stop(self, start: int, stop: int, end: int) -> bool:
        before, following = self.words[stop - 1], self.words[end]
        numbering = stop - 1 == start or self.words[max(stop - 2, start)] in _PAUSES
        if (
            stop == start
            or (numbering and _LIST_NUMBER.fullmatch(before))
            or _ABBREVIATION.fullmatch(before)
        ):
            return False
        if following.isascii():
            return self.ends[end - 1] < self.starts[end] and not following[0].islower()
        return True


def _limited(words: list[str], cuts: list[int]) -> list[int]:
    limited = [0]
    for cut in cuts:
        while cut - limited[-1] > MAX_WORDS:
            latest = limited[-1] + MAX_WORDS
            candidates = range(latest, latest - MAX_WORDS // 2, -1)
            limited.append(next((end for end in candidates if words[end - 1] in _PAUSES), latest))
        limited.append(cut)
    return limited[1:]
