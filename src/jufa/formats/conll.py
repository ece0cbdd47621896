"""Reading CoNLL-U and CoNLL-X.

A sentence keeps its lines in `extras["conll"]`, so that the writer can give back every column
that jufa does not hold, and its multiword tokens in `extras["multiword"]`.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple, NoReturn

from jufa.errors import DataError, Place
from jufa.formats.blocks import paragraphs, peek
from jufa.formats.kernels.columns import plain_columns
from jufa.formats.offsets import locate
from jufa.formats.tags import are_universal
from jufa.text import Sentence

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
WIDTH = 10
ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"}

_IDS = [str(number) for number in range(1, 1000)]
_HEADS = {"_": None, "0": 0, **{number: int(number) for number in _IDS}}
_COMMENTS = re.compile(r"(?:# ?text ?=(.*)\n|#.*\n)*")
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
_WORD_MISC = re.compile(r"^[0-9]+\t.*\t(.*)", re.MULTILINE)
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


def word_places(sentence: Sentence) -> list[Place | None]:
    """Where each word was read: its own row in CoNLL, and otherwise the sentence's place."""
    place, kept = sentence.place, sentence.extras.get("conll")
    if place and place.line and kept:
        rows = enumerate(kept.rows.split("\n"), place.line + kept.comments.count("\n"))
        lines = [line for line, row in rows if row.partition("\t")[0].isdigit()]
        if len(lines) == len(sentence):
            return [Place(place.file, line) for line in lines]
    return [place] * len(sentence)


def split_row(line: str) -> list[str]:
    """The cells of a row, also when an editor has padded them or turned tabs into spaces."""
    if "\t" not in line:
        return line.split()
    if " " not in line:
        return line.split("\t")
    return [cell.strip(" ") for cell in line.strip(" ").split("\t")]


def _read(blocks: Iterable[str], name: str, format: str) -> Iterator[Sentence]:
    held = ""
    for line, paragraph in paragraphs(blocks, name):
        if held:
            paragraph, line, held = held + paragraph, line - held.count("\n"), ""
        comments, text = match.group(0, 1) if (match := _COMMENTS.match(paragraph)) else ("", "")
        rows = paragraph[len(comments) :]
        if rows.startswith("#"):
            held = paragraph + "\n"  # comments set off by a blank line belong to what follows
            continue
        multiwords: dict[Multiword, str] = {}
        if not (columns := plain_columns(rows)):
            first_row = line + comments.count("\n")
            rows, cells, multiwords = _table(rows, format, name, first_row)
            upos, xpos, deprels = (_known(cells[i::WIDTH]) for i in (UPOS, XPOS, DEPREL))
            columns = cells[FORM::WIDTH], upos, xpos, _heads(cells, rows, name, first_row), deprels
        words, upos, xpos, heads, deprels = columns
        text, starts, ends = _place_words(words, rows, multiwords, text.strip() if text else "")
        extras: dict[str, object] = {"conll": ConllLines(format, comments, rows)}
        if multiwords:
            extras["multiword"] = tuple(multiwords)
        annotations = upos, xpos, heads, deprels
        place = Place(name, line)
        yield Sentence(text, words, starts, ends, *annotations, extras=extras, place=place)


def _known(cells: list[str]) -> list[str | None]:
    return [None if cell == "_" else cell for cell in cells]


def _full_cells(rows: str) -> list[str] | None:
    """Split all rows at once, if they are the usual kind: ten full cells without padding."""
    cells = rows.replace("\n", "\t").split("\t")
    if len(cells) != (rows.count("\n") + 1) * WIDTH or not all(cells):
        return None
    if " " in rows and ("\t " in rows or " \t" in rows or " \n" in rows or rows[-1] == " "):
        return None
    return cells


def _tidy(rows: str, format: str, place: Place) -> str:
    """The rows with ten full cells each."""
    lines = []
    for number, line in enumerate(rows.split("\n"), place.line or 1):
        row = split_row(line)
        if problem := _shape_fault(row, format):
            raise DataError(problem, Place(place.file, number))
        if len(row) < WIDTH:  # Only MISC can end in a wide space, as in SpacesAfter.
            row[-1] = row[-1].rstrip()
        lines.append("\t".join([cell or "_" for cell in row[:WIDTH]] + ["_"] * (WIDTH - len(row))))
    return "\n".join(lines)


def _table(rows: str, format: str, name: str, first_line: int) -> _Table:
    if not (cells := _full_cells(rows)):
        rows = _tidy(rows, format, Place(name, first_line))
        cells = rows.replace("\n", "\t").split("\t")
    ids = cells[ID::WIDTH]
    if ids == _IDS[: len(ids)]:
        return _Table(rows, cells, {})

    def refuse(index: int, problem: str) -> NoReturn:
        _tidy(rows, format, Place(name, first_line))  # a short row also shifts the IDs after it
        raise DataError(problem, Place(name, first_line + index))

    multiwords = {}
    others = []
    size = covered = 0  # the words so far, and those that multiword tokens have claimed
    for index, row_id in enumerate(ids):
        if row_id == str(size + 1):
            size += 1
            continue
        others.append(index)
        if span := _RANGE.fullmatch(row_id):
            if not covered < int(span[1]) == size + 1 <= int(span[2]) or span[2] not in ids:
                refuse(index, f"the range {row_id} is out of place; put it just before its words")
            covered = int(span[2])
            row = cells[index * WIDTH : (index + 1) * WIDTH]
            multiwords[Multiword(size, covered, row[FORM])] = row[MISC]
        elif not _EMPTY_NODE.fullmatch(row_id):
            remedy = "number the words from 1, with a blank line between sentences"
            refuse(index, f"ID is {row_id[:30]!r} where {size + 1} is due; {remedy}")
    if not size:
        refuse(0, "a sentence has no words; add them or remove it")
    for index in reversed(others):
        del cells[index * WIDTH : (index + 1) * WIDTH]
    return _Table(rows, cells, multiwords)


def _heads(cells: list[str], rows: str, name: str, first_line: int) -> list[int | None]:
    with suppress(KeyError):
        return list(map(_HEADS.__getitem__, cells[HEAD::WIDTH]))
    heads = []
    for number, line in enumerate(rows.split("\n"), first_line):
        row = line.split("\t")
        if row[ID].isdigit():
            if row[HEAD] != "_" and not _NUMBER.fullmatch(row[HEAD]):
                problem = f"HEAD is {row[HEAD][:30]!r}; give a word's number, 0 for the root, or _"
                raise DataError(problem, Place(name, number))
            heads.append(None if row[HEAD] == "_" else int(row[HEAD]))
    return heads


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
    words: list[str], rows: str, multiwords: dict[Multiword, str], text: str
) -> tuple[str, list[int], list[int]]:
    """The raw text, which is `text` if the words spell it, and their offsets in it."""
    tokens = list(words) if multiwords else words
    for first, stop, form in reversed(multiwords):
        tokens[first:stop] = [form]

    if not (offsets := locate(tokens, text)):
        miscs = _WORD_MISC.findall(rows)
        for (first, stop, _), misc in reversed(multiwords.items()):
            miscs[first:stop] = [misc]
        # Where nothing records spacing, a space after each word would give the words away.
        spaced = any("SpaceAfter=" in misc or "SpacesAfter=" in misc for misc in miscs)
        gaps = [_gap(misc) if spaced else "" for misc in miscs[:-1]]
        pieces = [token + gap for token, gap in zip(tokens, [*gaps, ""], strict=True)]
        text, starts = "".join(pieces), [0, *accumulate(map(len, pieces[:-1]))]
        offsets = starts, [start + len(token) for start, token in zip(starts, tokens, strict=True)]

    starts, ends = offsets
    for first, stop, form in multiwords:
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
