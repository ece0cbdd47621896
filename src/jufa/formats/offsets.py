"""Finding words in the text that they came from."""

from collections.abc import Sequence
from itertools import accumulate


def locate(words: Sequence[str], text: str) -> tuple[list[int], list[int]] | None:
    """The words' starts and ends, or None unless the text is just they and white space."""
    letters = "".join(words)
    if letters == text:
        ends = list(accumulate(map(len, words)))
        return [0, *ends][:-1], ends
    starts, ends, end = [], [], 0
    for word in words:
        start = text.find(word, end)
        if start < 0:
            return None
        end = start + len(word)
        starts.append(start)
        ends.append(end)
    return (starts, ends) if "".join(text.split()) == "".join(letters.split()) else None
