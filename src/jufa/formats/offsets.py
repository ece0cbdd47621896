"""Finding words in the text that they came from."""

from collections.abc import Sequence
from itertools import accumulate


def locate(words: Sequence[str], text: str) -> tuple[list[int], list[int]] | None:
    """The words' starts and ends, or None unless the text is just they and white space."""
    if "".join(words) == text:
        ends = list(accumulate(map(len, words)))
        return [0, *ends][:-1], ends
    starts, ends, end = [], [], 0
    for word in words:
        start = text.find(word, end)
        if start != end and (start < 0 or not text[end:start].isspace()):
            return None
        end = start + len(word)
        starts.append(start)
        ends.append(end)
    return None if text[end:].strip() else (starts, ends)
