"""The matched spans of a text, and the stretch that shows most of them."""

from collections.abc import Iterable, Iterator

Span = tuple[int, int]
LEAD = 8
"""Characters shown before a snippet's first match."""


def merged(spans: Iterable[Span]) -> list[Span]:
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        else:
            result.append((start, end))
    return result


def snippet(text: str, highlights: list[Span], size: int = 60) -> Iterator[tuple[str, bool]]:
    """Pieces of about `size` characters in all, each with whether it is a match."""

    def worth(first: int) -> int:  # One long match tells more than several 的.
        edge = highlights[first][0] + size - LEAD
        return sum((b - a) ** 2 for a, b in highlights[first : first + size] if a < edge)

    best = highlights[max(range(len(highlights)), key=worth)][0] if highlights else 0
    at = max(0, min(best - LEAD, len(text) - size))
    stop = at + size
    yield "…" * (at > 0), False
    for start, end in highlights:
        if end > at and start < stop:
            yield text[at:start], False
            yield text[max(start, at) : min(end, stop)], True
            at = end
    yield text[at:stop] + "…" * (stop < len(text)), False
