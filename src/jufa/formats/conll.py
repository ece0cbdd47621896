"""Reading CoNLL-U and CoNLL-X.

A sentence keeps its lines in `extras["conll"]`, so that the writer can give back every column
that jufa does not hold, and its multiword tokens in `extras["multiword"]`.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from jufa.errors import DataError, Place
from jufa.formats.blocks import paragraphs, peek
from jufa.formats.offsets import locate
from jufa.formats.tags import are_universal
from jufa.text import Sentence

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
WIDTH = 10
ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"}

_IDS = [str(number) for number in range(1, 1000)]
_HEADS = {"_": None, "0": 0, **{number: int(number) for number in _IDS}}
_COMMENTS = re.compile(r"(?:#.*\n)*")
_TEXT = re.compile(r"\n# ?text ?=(.*)")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
_NUMBER = re.compile(r"-?[0-9]{1,9}")
_SPACES_AFTER = re.compile(r"(?:^|\|)SpacesAfter=([^|]*)")
_ESCAPE = re.compile(r"\\u[0-9A-Fa-f]{4}|\\[strnp\\]")
_UNESCAPED = {escape: character for character, escape in ESCAPES.items()}


class ConllLines(NamedTuple):
    """A sentence as its file had it."""

    format: str
    comments: str
    """Whole lines, each with its line end."""
    rows: str
    """Lines of ten cells, with no line end after the last."""


class Multiword(NamedTuple):
    """A token such as "don't" that stands for the words `first` to `stop - 1`, counted from 0."""

    first: int
    stop: int
    form: str


class _Table(NamedTuple):
    rows: str
    cells: list[str]
    """The cells of the word rows, row after row."""
    multiwords: dict[Multiword, str]
    """Each multiword token, with its MISC."""


def read_conllu(blocks: Iterable[str], name: str) -> Iterator[Sentence]:
    return _read(blocks, name, "conllu")


def read_conllx(blocks: Iterable[str], name: str) -> Iterator[Sentence]:
    sample, blocks = peek(blocks)
    rows = [row for line in sample.split("\n") if len(row := split_row(line)) > XPOS]
    coarse_is_upos = are_universal(row[UPOS] for row in rows)
    fine_is_upos = are_universal(row[XPOS] for row in rows)
    for sentence in _read(blocks, name, "conllx"):
        coarse, fine = sentence.upos, sentence.xpos
        if fine_is_upos and coarse_is_upos:
            sentence.upos = [tag or other for tag, other in zip(coarse, fine, strict=True)]
            sentence.xpos = [None] * len(sentence)
        elif not coarse_is_upos:
            sentence.upos = [None] * len(sentence)
            sentence.xpos = [tag or other for tag, other in zip(fine, coarse, strict=True)]
        yield sentence


def split_row(line: str) -> list[str]:
    """The cells of a row, also when an editor has padded them or turned tabs into spaces."""
    if "\t" not in line:
        return line.split()
    return [cell.strip(" ") for cell in line.strip(" ").split("\t")]


def _read(blocks: Iterable[str], name: str, format: str) -> Iterator[Sentence]:
    held = ""
    for line, paragraph in paragraphs(blocks):
        comments = match[0] if (match := _COMMENTS.match(paragraph)) else ""
        rows = paragraph[len(comments) :]
        if rows.startswith("#"):
            held += paragraph + "\n"  # comments set off by a blank line belong to what follows
            continue
        first_row = line + comments.count("\n")
        table = _plain_table(rows) or _checked_table(rows, name, first_row, format)
        comments, held = held + comments, ""
        cells = table.cells
        words = cells[FORM::WIDTH]
        text, starts, ends = _place_words(words, table, comments)
        extras: dict[str, object] = {"conll": ConllLines(format, comments, table.rows)}
        if table.multiwords:
            extras["multiword"] = tuple(table.multiwords)
        try:
            heads = list(map(_HEADS.__getitem__, cells[HEAD::WIDTH]))
        except KeyError:
            _checked_table(rows, name, first_row, format)
            heads = [None if head == "_" else int(head) for head in cells[HEAD::WIDTH]]
        upos, xpos = _known(cells[UPOS::WIDTH]), _known(cells[XPOS::WIDTH])
        columns = upos, xpos, heads, _known(cells[DEPREL::WIDTH])
        yield Sentence(text, words, starts, ends, *columns, extras=extras, place=Place(name, line))


def _known(cells: list[str]) -> list[str | None]:
    if "_" in cells:
        return [None if cell == "_" else cell for cell in cells]
    return cells  # type: ignore[return-value]


def _plain_table(rows: str) -> _Table | None:
    """Split all rows at once, if they are the usual kind: numbered words with ten full cells."""
    cells = rows.replace("\n", "\t").split("\t")
    size = rows.count("\n") + 1
    if len(cells) != size * WIDTH or cells[ID::WIDTH] != _IDS[:size] or not all(cells):
        return None
    if " " in rows and ("\t " in rows or " \t" in rows or " \n" in rows or rows[-1] == " "):
        return None
    return _Table(rows, cells, {})


def _checked_table(rows: str, name: str, first_line: int, format: str) -> _Table:
    lines, cells, multiwords = [], list[str](), {}
    covered = 0  # the words that multiword tokens have claimed so far
    for number, line in enumerate(rows.split("\n"), first_line):
        row = split_row(line)
        size = len(cells) // WIDTH
        if problem := _shape_fault(row, format):
            raise DataError(problem, Place(name, number))
        row = [cell or "_" for cell in row[:WIDTH]] + ["_"] * (WIDTH - len(row))
        if row[ID] == str(size + 1):
            if row[HEAD] not in _HEADS and not _NUMBER.fullmatch(row[HEAD]):
                problem = f"HEAD is {row[HEAD][:30]!r}; give a word's number, 0 for the root, or _"
            cells += row
        elif span := _RANGE.fullmatch(row[ID]):
            if not covered < int(span[1]) == size + 1 <= int(span[2]):
                problem = f"the range {row[ID]} is out of place; put it just before its first word"
            covered, range_line = int(span[2]), number
            multiwords[Multiword(size, covered, row[FORM])] = row[MISC]
        elif not _EMPTY_NODE.fullmatch(row[ID]):
            problem = (
                f"ID is {row[ID][:30]!r} where {size + 1} is due; number the words from 1, "
                "with a blank line between sentences"
            )
        if problem:
            raise DataError(problem, Place(name, number))
        lines.append("\t".join(row))
    if covered > len(cells) // WIDTH:
        problem = "the range runs past the last word; add its words or correct it"
        raise DataError(problem, Place(name, range_line))
    if not cells:
        raise DataError("a sentence has no words; add them or remove it", Place(name, first_line))
    return _Table("\n".join(lines), cells, multiwords)


def _shape_fault(row: list[str], format: str) -> str | None:
    if row[ID].startswith("#"):
        return "a comment inside a sentence; put a blank line before it"
    least = WIDTH if format == "conllu" else DEPREL + 1
    if len(row) < least or any(row[WIDTH:]):
        expected = "CoNLL-U has 10" if format == "conllu" else "CoNLL-X has 8 to 10"
        return f"{len(row)} columns, but {expected}; put a tab between cells and _ in empty ones"
    if not row[FORM].strip():
        return "the word is empty; fill in the second column"
    return None


def _place_words(
    words: list[str], table: _Table, comments: str
) -> tuple[str, list[int], list[int]]:
    """The raw text, and the offsets of the words in it."""
    tokens, miscs = words, table.cells[MISC::WIDTH]
    if table.multiwords:
        tokens = list(words)
        for (first, stop, form), misc in reversed(table.multiwords.items()):
            tokens[first:stop], miscs[first:stop] = [form], [misc]

    text = stated[1].strip() if (stated := _TEXT.search("\n" + comments)) else ""
    if not (offsets := locate(tokens, text)):
        # Where nothing records spacing, a space after each word would give the words away.
        spaced = any("SpaceAfter=" in misc or "SpacesAfter=" in misc for misc in miscs)
        gaps = [_gap(misc) if spaced else "" for misc in miscs[:-1]]
        pieces = [token + gap for token, gap in zip(tokens, [*gaps, ""], strict=True)]
        text, starts = "".join(pieces), [0, *accumulate(map(len, pieces[:-1]))]
        offsets = starts, [start + len(token) for start, token in zip(starts, tokens, strict=True)]

    starts, ends = offsets
    for first, stop, form in table.multiwords:
        size, start = stop - first, starts[first]
        inner = locate(words[first:stop], form) or ([0] * size, [len(form)] * size)
        starts[first : first + 1], ends[first : first + 1] = ([start + i for i in e] for e in inner)
    return text, starts, ends


def _gap(misc: str) -> str:
    if "SpaceAfter=No" in misc:
        return ""
    spaces = _SPACES_AFTER.search(misc)
    gap = _ESCAPE.sub(_unescape, spaces[1]) if spaces else " "
    return gap if gap.isspace() else " "


def _unescape(escape: re.Match[str]) -> str:
    return _UNESCAPED.get(escape[0]) or chr(int(escape[0][2:], 16))
