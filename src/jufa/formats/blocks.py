"""Lines and paragraphs, with their line numbers, from the blocks that `read_blocks` gives."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from jufa.errors import DataError, Place

SAMPLE_CHARACTERS = 1 << 16
MAX_PARAGRAPH = 10_000_000
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


def peek(blocks: Iterable[str]) -> tuple[str, Iterator[str]]:
    """The first lines, the same however they were divided into blocks, and all the blocks.

    Only the start of a very long line is given.
    """
    rest = iter(blocks)
    taken, size = [], 0
    while size <= SAMPLE_CHARACTERS and (block := next(rest, "")):
        taken.append(block)
        size += len(block)
    text = "".join(taken)
    end = text.find("\n", SAMPLE_CHARACTERS, 2 * SAMPLE_CHARACTERS) + 1 or 2 * SAMPLE_CHARACTERS
    return text[:end], chain(taken, rest)


def lines(blocks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number."""
    every = chain.from_iterable(block[:-1].split("\n") for block in blocks)
    return ((number, line) for number, line in enumerate(every, 1) if line.strip())


def paragraphs(blocks: Iterable[str], name: str | None = None) -> Iterator[tuple[int, str]]:
    """Each run of lines between blank ones, with the number of its first line.

    Given the file's `name`, it refuses a run that is too long to be a sentence.
    """
    number = 0
    unfinished: list[str] = []
    for block in chain(blocks, ["\n"]):
        # Each block's last line end moves to the front of the next, where a blank line may follow.
        *finished, last = _BLANK_LINE.split("\n" + block)
        for part in finished:
            if unfinished:
                part = "".join([*unfinished, part])
                unfinished.clear()
            if part and not part[0].isspace():
                yield number, part
            elif part.strip():
                blank = part[: part.rfind("\n", 0, len(part) - len(part.lstrip())) + 1]
                yield number + blank.count("\n"), part[len(blank) :]
            number += part.count("\n") + 2
        if last:
            unfinished.append(last[:-1])
            if name and sum(map(len, unfinished)) > MAX_PARAGRAPH:
                problem = f"a sentence is past the limit of {MAX_PARAGRAPH:,} characters"
                remedy = "put a blank line after each"
                raise DataError(f"{problem}; {remedy}", Place(name, max(number, 1)))
        else:
            number -= 1
