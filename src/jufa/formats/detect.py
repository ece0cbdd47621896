"""Telling a file's format from its first lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from jufa.errors import DataError, Place
from jufa.formats import brackets, sinica
from jufa.formats.columns import POSITION_LABELS
from jufa.formats.conll import UPOS, WIDTH, split_row
from jufa.formats.spaced import INNER_SPACE, split_words
from jufa.formats.tags import are_universal

# A row numbered from 1: with tabs, or with spaces and a HEAD in the seventh column.
_CONLL_ROW = re.compile(
    r" *(?:1|1-\d+|0\.1) *(?:(?:\t[^\t]*){5,}$|(?: +\S+){5} +(?:\d+|_)(?: +\S+){1,3} *$)"
)
# A table of raw text can begin with 1 too, but CoNLL's two tag columns are ASCII.
_TEXT_TABLE_ROW = re.compile(r"(?:[^\t]*\t){3,4}[^\t]*[^\0-\x7f]")
_CONLLU_COMMENT = re.compile(r"#\s*(?:(?:sent_id|text|global\.columns)\s*=|newdoc\b|newpar\b)")
_KEYED_COMMENT = re.compile(r"#\s*[\w.]+\s*=")
_ONLY_IN_CONLLU = re.compile(r"^#|^\d+[-.]\d+\s|Spaces?After=", re.MULTILINE)
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_JSON_SENTENCE = re.compile(r'[{,]\s*"(?:tokens|text)"\s*:')
_TAGGED = re.compile(r".+/[A-Za-z_][\w$+\]-]*", re.ASCII)
_ADDRESS = re.compile(r"\w+://[!-~]+")
# A cell and a label, as in a table that is not character columns.
_TABLE_ROW = re.compile(
    r'[^\s,;]+[\t,;]"?[A-Z][A-Z0-9-]*"?(?:[\t,;].*)?|[BMIES]\t.|. (?:O|[BMIES]-[A-Za-z]+)'
)
_UNBROKEN_TEXT = re.compile(
    r"[\u4e00-\u9fff]{2}[，。？！；,][\u4e00-\u9fff]|[\u4e00-\u9fff]{4}[。？！]"
)


def starts_as_conll(blocks: Iterable[str]) -> tuple[bool, Iterator[str]]:
    """Whether the blocks are CoNLL rather than raw text, and the blocks again.

    It reads no further than the first line that decides, so a terminal is answered at once.
    """
    rest = iter(blocks)
    taken = []
    for block in rest:
        taken.append(block)
        lines = [line for line in block.split("\n") if line.strip()]
        for line in lines:
            if _CONLLU_COMMENT.match(line):
                return True, chain(taken, rest)
            if not line.startswith("#"):
                is_row = _CONLL_ROW.match(line) and not _TEXT_TABLE_ROW.match(line)
                return bool(is_row), chain(taken, rest)
        if lines and not _KEYED_COMMENT.match(lines[-1]):
            break
    return False, chain(taken, rest)


def starts_annotated(blocks: Iterable[str]) -> tuple[bool, Iterator[str]]:
    """As `starts_as_conll`, for CoNLL or JSON Lines."""
    is_conll, rest = starts_as_conll(blocks)
    taken = []
    for block in rest:
        taken.append(block)
        if line := block.lstrip().partition("\n")[0]:
            is_json = _JSON.match(line) and _JSON_SENTENCE.search(line)
            return is_conll or bool(is_json), chain(taken, rest)
    return False, iter(taken)


def detect_format(sample: str, name: str) -> str:
    """The name of the format that these first lines of a file are in."""
    lines = [line for line in sample.split("\n") if line.strip()]
    if _JSON.match(sample) or any(map(_JSON.match, lines)):
        return "jsonl"
    # A later sentence's first row counts too, so that a damaged or added first line gets an error.
    if starts_as_conll([sample])[0] or any(map(_CONLL_ROW.match, lines)):
        rows = [split_row(line) for line in lines]
        full = [row for row in rows if len(row) >= WIDTH and row[WIDTH - 1]]
        universal = 2 * len(full) > len(rows) and are_universal(row[UPOS] for row in full)
        return "conllu" if universal or _ONLY_IN_CONLLU.search(sample) else "conllx"
    if _most([bool(sinica.TREE_START.match(line)) for line in lines]):
        return "sinica"
    if _most([line.lstrip()[0] in "()<" for line in lines]) and brackets.TREE_START.search(sample):
        return "brackets"
    if _most([_is_character_row(line) for line in lines]):
        return "chars"
    items = split_words(sample)
    if _most([bool(_TAGGED.fullmatch(item)) for item in items if not _ADDRESS.fullmatch(item)]):
        return "tagged"
    if problem := _why_not_words(lines, items, sample):
        raise DataError(problem, Place(name))
    return "words"


def _why_not_words(lines: list[str], items: list[str], sample: str) -> str | None:
    """Any text reads as spaced words, so the likely mistakes have to be caught here."""
    if _most([bool(_UNBROKEN_TEXT.search(line)) for line in lines]):
        return "this is raw text; give words apart by spaces, word/tag, CoNLL-U or CoNLL-X"
    if _most([bool(_TABLE_ROW.fullmatch(line)) for line in lines]):
        return "these columns are in no known format; write a character, a tab and B, M, E or S"
    if sample.count(INNER_SPACE) > len(items) + 5:
        return "no-break spaces (U+00A0) join words; put ordinary spaces between them"
    return None


def _is_character_row(line: str) -> bool:
    cells = line.split()
    return len(cells) > 1 and cells[-1].upper() in POSITION_LABELS


def _most(votes: list[bool]) -> bool:
    return 2 * sum(votes) > len(votes)
