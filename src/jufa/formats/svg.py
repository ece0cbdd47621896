"""Dependency trees drawn as SVG, with arcs above the words and tags below."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from unicodedata import combining, east_asian_width

from jufa.text import Sentence

WORD_SIZE, SMALL_SIZE = 18, 11
MARGIN, WORD_GAP, PORT_GAP = 16, 14, 7
LEVEL_HEIGHT, CORNER, WORDS_HEIGHT = 24, 8, 44
INK, ARC_INK, LABEL_INK, TAG_INK = "#1f2328", "#8691a0", "#1d5fb4", "#66707c"
FONTS = "'Noto Sans CJK SC', 'PingFang SC', 'Microsoft YaHei', sans-serif"
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass
class _Arc:
    """Words count from 0. The root's arc has the root at both ends."""

    head: int
    dependent: int
    label: str
    level: int = 0
    head_shift: float = 0
    dependent_shift: float = 0

    @property
    def span(self) -> tuple[int, int]:
        return min(self.head, self.dependent), max(self.head, self.dependent)


def format_svg(sentences: Sentence | Iterable[Sentence]) -> str:
    """One picture, with each sentence under the last. Unknown tags and heads are left out.

    It has no script, style sheet or id, so any number can be put straight into a page.
    """
    groups, width, height = [], 0.0, MARGIN
    for sentence in filter(len, [sentences] if isinstance(sentences, Sentence) else sentences):
        shapes, across, down = _draw(sentence)
        groups.append(f'<g transform="translate({MARGIN} {height})">\n{shapes}\n</g>\n')
        width, height = max(width, across), height + down + MARGIN
    width = round(width) + 2 * MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" lang="zh" font-family="{FONTS}" '
        f'font-size="{SMALL_SIZE}" text-anchor="middle">\n'
        f'<rect width="{width}" height="{height}" fill="#fff"/>\n{"".join(groups)}</svg>\n'
    )


def _draw(sentence: Sentence) -> tuple[str, float, int]:
    """The shapes, their width and their height."""
    tags = [token.upos or token.xpos or "" for token in sentence]
    arcs = [
        _Arc(token.head - 1 if token.head else token.index, token.index, token.deprel or "")
        for token in sentence
        if token.head is not None and 0 <= token.head <= len(sentence) and token.head != token.id
    ]
    floor = _stack(arcs, len(sentence)) * LEVEL_HEIGHT + (SMALL_SIZE if arcs else 0)
    widths = [
        max(_width(word, WORD_SIZE), _width(tag, SMALL_SIZE), ports) + WORD_GAP
        for word, tag, ports in zip(sentence.words, tags, _spread(arcs, len(tags)), strict=True)
    ]
    centres = _centres(widths, arcs)
    lines = [shape for arc in arcs for shape in _arrow(arc, centres, floor)]
    labels = [shape for arc in arcs if arc.label for shape in _label(arc, centres, floor)]
    for x, word, tag in zip(centres, sentence.words, tags, strict=True):
        labels.append(_text(word, x, floor + 22, f'class="word" font-size="{WORD_SIZE}"', INK))
        if tag:
            labels.append(_text(tag, x, floor + 40, 'class="tag"', TAG_INK))
    return "\n".join(lines + labels), centres[-1] + widths[-1] / 2, floor + WORDS_HEIGHT


def _stack(arcs: list[_Arc], size: int) -> int:
    """Lift each arc above the shorter ones under it, and the root above all. Gives the top."""
    over_gap = [0] * size
    for arc in sorted(arcs, key=lambda arc: abs(arc.head - arc.dependent) or size):
        left, right = arc.span
        arc.level = 1 + max(over_gap[left:right] or over_gap)
        over_gap[left:right] = [arc.level] * (right - left)
    return max((arc.level for arc in arcs), default=0)


def _spread(arcs: list[_Arc], size: int) -> list[float]:
    """Set the arcs' ends side by side over each word, so that nested arcs do not cross.

    Gives the width that they take there.
    """
    ports: list[list[tuple[bool, int, _Arc]]] = [[] for _ in range(size)]
    for arc in arcs:
        left, right = arc.span
        ports[right].append((False, arc.level, arc))
        if left != right:
            ports[left].append((True, -arc.level, arc))
    for word, ends in enumerate(ports):
        for place, (*_, arc) in enumerate(sorted(ends, key=lambda end: end[:2])):
            shift = (place - (len(ends) - 1) / 2) * PORT_GAP
            if arc.dependent == word:
                arc.dependent_shift = shift
            if arc.head == word:
                arc.head_shift = shift
    return [len(ends) * PORT_GAP for ends in ports]


def _centres(widths: list[float], arcs: list[_Arc]) -> list[float]:
    """Each word as far left as its neighbour, and the labels of the arcs that end on it, allow."""
    ending: list[list[_Arc]] = [[] for _ in widths]
    for arc in arcs:
        if arc.head != arc.dependent:
            ending[arc.span[1]].append(arc)
    centres: list[float] = []
    edge = 0.0
    for width, own in zip(widths, ending, strict=True):
        x = edge + width / 2
        for arc in own:
            inset = (arc.head_shift - arc.dependent_shift) * (1 if arc.head < arc.dependent else -1)
            x = max(
                x, centres[arc.span[0]] + inset + _width(arc.label, SMALL_SIZE) + 2 * CORNER + 6
            )
        centres.append(x)
        edge = x + width / 2
    return centres


def _ends(arc: _Arc, centres: list[float]) -> tuple[float, float]:
    return centres[arc.head] + arc.head_shift, centres[arc.dependent] + arc.dependent_shift


def _arrow(arc: _Arc, centres: list[float], floor: int) -> Iterator[str]:
    (start, end), top = _ends(arc, centres), floor - arc.level * LEVEL_HEIGHT
    if arc.head == arc.dependent:
        path = f"M{end:.1f} {top}"
    else:
        turn = CORNER if start < end else -CORNER
        path = (
            f"M{start:.1f} {floor}V{top + CORNER}q0 -{CORNER} {turn} -{CORNER}"
            f"H{end - turn:.1f}q{turn} 0 {turn} {CORNER}"
        )
    yield f'<path class="arc" d="{path}V{floor - 6}" fill="none" stroke="{ARC_INK}"/>'
    yield f'<path d="M{end:.1f} {floor}l-3.5 -7h7z" fill="{LABEL_INK}"/>'


def _label(arc: _Arc, centres: list[float], floor: int) -> Iterator[str]:
    x, y = sum(_ends(arc, centres)) / 2, floor - arc.level * LEVEL_HEIGHT
    width = _width(arc.label, SMALL_SIZE) + 6
    yield f'<rect x="{x - width / 2:.1f}" y="{y - 7}" width="{width:.1f}" height="14" fill="#fff"/>'
    yield _text(arc.label, x, y + 3.5, 'class="relation"', LABEL_INK)


def _text(text: str, x: float, y: float, attributes: str, ink: str) -> str:
    content = escape(_UNPRINTABLE.sub(_picture, text))
    return f'<text {attributes} x="{x:.1f}" y="{y}" fill="{ink}">{content}</text>'


def _picture(match: re.Match[str]) -> str:
    """XML cannot hold most control characters, even escaped, but Unicode has pictures of them."""
    return chr(0x2400 + ord(match[0])) if match[0] < " " else "\ufffd"


def _width(text: str, size: int) -> float:
    """An estimate, since the viewer chooses the font."""
    return size * sum(
        (0.72 if c.isupper() else 0.6) if east_asian_width(c) in ("Na", "H") else 1
        for c in text
        if not combining(c)
    )
