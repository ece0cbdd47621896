"""The imported lines of a sentence, which hold what nobody edits here: comments, lemmas, notes."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from jufa.formats import format_sentence, sentences_from_blocks
from jufa.formats.conll import DEPS, FEATS, FORM, ID, LEMMA, MISC, ConllLines
from jufa.text import Sentence

Row = list[str]
Span = tuple[int, int]
_SPACING = ("SpaceAfter=", "SpacesAfter=")
_TEXT = re.compile(r"^# ?text ?=.*\n", re.MULTILINE)
_OF_A_START = re.compile(r"^#\s*(sent_id|text\s*=|newdoc|newpar).*\n", re.MULTILINE)


def lines_of(sentence: Sentence) -> ConllLines | None:
    """What to keep of a sentence that was just read."""
    lines: ConllLines | None = sentence.extras.get("conll")
    if not lines or lines.format == "conllu":
        return lines
    # CoNLL-U without comments or UD's tags reads as CoNLL-X, whose own last columns are an arc.
    rows = [line.split("\t") for line in lines.rows.split("\n")]
    rows = [[*row[:DEPS], "_", "_"] if row[DEPS].isdigit() else row for row in rows]
    return _lines(_with_text(lines.comments, sentence), rows)


def fitted(sentence: Sentence, sources: Sequence[ConllLines], skip: int = 0) -> ConllLines:
    """Lines for a sentence that begins `skip` letters into the text of `sources`.

    Each word and multiword token whose letters are still its own keeps its other columns.
    """
    old = [_read(lines) for lines in sources]
    if len(old) == 1 and old[0].words == sentence.words:
        return sources[0]
    words: dict[tuple[Span, str], list[Row]] = {}
    tokens: dict[Span, Row] = {}
    for source, start in zip(old, accumulate(map(letters, old), initial=-skip), strict=False):
        for span, row in _placed_rows(source, start):
            if "-" in row[ID]:
                tokens[span] = row
            else:
                words.setdefault((span, row[FORM]), []).append(row)

    spans = _spans(sentence, 0)
    plain = format_sentence(sentence).rstrip("\n").split("\n")[-len(sentence) :]
    rows = [line.split("\t") for line in plain]
    every = [row for same in words.values() for row in same]
    enhanced = any(row[DEPS] != "_" for row in every)
    spacings = [_spacing(row) for row in rows]
    # The text says nothing of what follows it, but the file did.
    for span, row in [*((span, same[-1]) for (span, _), same in words.items()), *tokens.items()]:
        spacings[-1] = _spacing(row) if span[1] == spans[-1][1] else spacings[-1]
    for token, span, row in zip(sentence, spans, rows, strict=True):
        kept = same.pop(0) if (same := words.get((span, token.text), [])) else ["_"] * len(row)
        row[FORM], row[LEMMA], row[FEATS] = token.text, kept[LEMMA], kept[FEATS]
        row[DEPS] = f"{token.head}:{token.deprel}" if enhanced else "_"
        row[MISC] = _respaced(kept, spacings[token.index])

    for (start, end), row in reversed(tokens.items()):
        inside = [i for i, (a, b) in enumerate(spans) if start <= a and b <= end]
        if len(inside) > 1 and (spans[inside[0]][0], spans[inside[-1]][1]) == (start, end):
            first, last = inside[0], inside[-1]
            for word in rows[first : last + 1]:
                word[MISC] = _respaced(word, [])
            misc = _respaced(row, spacings[last])
            rows.insert(first, [f"{first + 1}-{last + 1}", *row[FORM:MISC], misc])

    later = "".join(_OF_A_START.sub("", lines.comments) for lines in sources[1:])
    return _lines(_with_text("" if skip else sources[0].comments + later, sentence), rows)


def letters(sentence: Sentence) -> int:
    """The characters of its text other than white space, which no cut or join changes."""
    return sum(not character.isspace() for character in sentence.text)


def _read(lines: ConllLines) -> Sentence:
    return next(sentences_from_blocks([f"{lines.comments}{lines.rows}\n\n"], "", "conllu"))


def _lines(comments: str, rows: list[Row]) -> ConllLines:
    return ConllLines("conllu", comments, "\n".join(map("\t".join, rows)))


def _with_text(comments: str, sentence: Sentence) -> str:
    line = f"# text = {' '.join(sentence.text.splitlines())}\n"
    return _TEXT.sub(lambda _: line, comments) if _TEXT.search(comments) else comments + line


def _spans(sentence: Sentence, start: int) -> list[Span]:
    """Each word's place, counted in letters from `start`."""
    before = list(accumulate((not c.isspace() for c in sentence.text), initial=start))
    offset = sentence.starts[0]
    return [(before[token.start - offset], before[token.end - offset]) for token in sentence]


def _placed_rows(sentence: Sentence, start: int) -> Iterator[tuple[Span, Row]]:
    spans = _spans(sentence, start)
    for line in sentence.extras["conll"].rows.split("\n"):
        if "." not in (row := line.split("\t"))[ID]:
            numbers = row[ID].split("-")
            yield (spans[int(numbers[0]) - 1][0], spans[int(numbers[-1]) - 1][1]), row


def _spacing(row: Row) -> list[str]:
    return [item for item in row[MISC].split("|") if item.startswith(_SPACING)]


def _respaced(row: Row, spacing: list[str]) -> str:
    if _spacing(row) == spacing:
        return row[MISC]
    others = [item for item in row[MISC].split("|") if item not in ("_", *_spacing(row))]
    return "|".join(others + spacing) or "_"
